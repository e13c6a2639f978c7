"""Nothing that was reported is ever lost, and the store stays bounded."""

import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

from cnncore import Checkpoint
from convscope.built_in import built_in_models
from convscope.library import Library
from convscope.settings import Settings
from convscope.store.database import Database
from convscope.store.timeline import Stretch, Timeline
from convscope.training.plan import Plan
from tests.app.calls import Mine, ok, refused
from tests.live_server import LiveServer

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes through /proc")


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def operate(data_dir, *arguments):
    command = [sys.executable, "-m", "convscope", *arguments, "--data-dir", data_dir]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@on_linux
def test_a_kill_in_mid_training_keeps_the_last_reported_step_and_leaves_no_worker(tmp_path):
    first = LiveServer(tmp_path)
    model = Mine(first.api)
    with model.endless_training() as reports:
        reported = [json.loads(next(reports))["step"] for _ in range(30)][-1]
        workers = first.workers()
        first.process.kill()
    first.stop()
    with LiveServer(tmp_path) as second:
        model.api, twin = second.api, Mine(second.api)
        step = model.train(steps=10, evaluate=False)[-1]["step"]
        assert step >= reported + 10
        twin.train(steps=step, evaluate=False)
        assert_array_equal(model.weights(), twin.weights())
    assert workers
    assert not any(map(is_running, workers))


@on_linux
def test_training_outlives_a_crashed_worker(server):
    model, twin = Mine(server.api), Mine(server.api)
    body = {"steps": 400, "evaluate": False}
    with server.api.stream(
        "POST", f"{model.path}/train", json=body, headers=model.headers
    ) as answer:
        reports = answer.iter_lines()
        next(reports)
        for worker in server.workers():
            os.kill(worker, signal.SIGKILL)
        assert json.loads(list(reports)[-1]) == {"done": True, "step": 400}
    twin.train(**body)
    assert_array_equal(model.weights(), twin.weights())


@on_linux
def test_a_full_disk_stops_training_with_a_reason_and_loses_nothing(tmp_path):
    import resource

    with LiveServer(tmp_path) as server:
        model, unlimited = Mine(server.api), resource.RLIM_INFINITY
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (600_000, unlimited))
        *reports, last = model.train(steps=100_000, report_every=1)
        assert "disk may be full" in last["error"]
        assert last["step"] == reports[-1]["step"] == ok(server.api.get(model.path))["step"]
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, unlimited))
        assert "disk may be full" in refused(
            server.api.post("/models", json={"from": "digits"}), 503
        )
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        assert model.train(steps=5, evaluate=False)[-1] == {"done": True, "step": last["step"] + 5}


def test_quotas_refuse_new_work_and_delete_nothing(tmp_path):
    quotas = {"CONVSCOPE_OWNER_QUOTA_MB": "0.06", "CONVSCOPE_TOTAL_QUOTA_MB": "0.09"}
    with LiveServer(tmp_path, env=quotas) as server:
        api, body = server.api, {"from": "digits"}
        first = Mine(api)
        second = Mine(api, token=first.token)
        assert "your quota" in refused(api.post("/models", json=body, headers=first.headers), 413)
        assert "your quota" in first.train(steps=5)[-1]["error"]
        Mine(api)
        assert "CONVSCOPE_TOTAL_QUOTA_MB" in refused(api.post("/models", json=body), 413)
        assert api.delete(second.path, headers=first.headers).status_code == 204
        Mine(api, token=first.token)


def test_an_owner_lists_renames_and_merges(api):
    here, there = Mine(api), Mine(api)
    renamed = ok(api.patch(here.path, json={"name": '<b>"x"\n'}, headers=here.headers))
    assert renamed["classes"] == list("0123456789")
    assert [each["name"] for each in ok(api.get("/me", headers=here.headers))["models"]] == [
        '<b>"x"\n'
    ]
    ok(api.post("/me/merge", json={"key": there.token}, headers=here.headers))
    for owner in (here, there):
        assert {each["id"] for each in ok(api.get("/me", headers=owner.headers))["models"]} == {
            here.id,
            there.id,
        }


def test_the_operator_lists_reissues_and_prunes(tmp_path):
    with LiveServer(tmp_path) as server:
        model = Mine(server.api, {"from": "digits", "name": "mine\x1b[2J"})
        listing = operate(tmp_path, "models")
        assert model.id in listing
        assert "\x1b" not in listing
        headers = {
            "Authorization": f"Bearer {operate(tmp_path, 'models', '--reissue', model.id).strip()}"
        }
        ok(server.api.patch(model.path, json={"name": "found again"}, headers=headers))
        assert "1 models" in operate(tmp_path, "disk")
        assert "Deleted 0 models" in operate(tmp_path, "prune", "--days", "1", "--delete")
        assert "1 models, 0 shared links and 0 data sets would be" in operate(
            tmp_path, "prune", "--days", "0"
        )
        ok(server.api.get(model.path))
        operate(tmp_path, "prune", "--days", "0", "--delete")
        refused(server.api.get(model.path), 404)
    assert model.token.encode() not in b"".join(f.read_bytes() for f in tmp_path.glob("*.sqlite*"))


def test_the_timeline_stays_bounded_over_100_000_steps(tmp_path):
    digits = built_in_models()["digits"]
    with closing(Database(tmp_path)) as database:
        models, checkpoint = Library(database, Settings()).models, Checkpoint(digits.network)
        model = models.find(models.add("owner", digits.card, checkpoint, {}, Plan()))
        for start in range(0, 100_000, 250):
            reports = [{"step": start + n, "loss": 1} for n in range(10, 251, 10)]
            after = replace(checkpoint, step=start + 250)
            assert models.advance(model, start, after, Plan(), Stretch("{}", None), reports)
        timeline = Timeline(database, model.id)
        steps = timeline.stored_steps()
        assert (steps[0], steps[-1]) == (0, 100_000)
        assert len(steps) <= 64
        assert max(after - before for before, after in pairwise(steps)) < 10_000
        assert 200 < len(timeline.curves()["training"]) <= 400
        assert models.find(model.id).bytes < 2_000_000
