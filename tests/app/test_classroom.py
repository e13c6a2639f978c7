"""Sharing, the class code, and fairness."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import current_thread

import httpx
import pytest
from fastapi import HTTPException
from numpy.testing import assert_array_equal
from PIL import Image

from convscope.cores import usable_cores
from convscope.fairness import Lane, visitor
from convscope.hurry import hurried
from convscope.inputs.images import open_picture
from tests.app.calls import SEVEN, Mine, create, ok, refused, saved, trace
from tests.live_server import LiveServer


def test_a_share_is_a_frozen_snapshot_that_only_its_owner_deletes(api):
    original = Mine(api)
    original.train(steps=5, evaluate=False)
    at_step_3 = original.weights(step=3)
    link = ok(
        api.post(
            "/shares", json={"model": original.id, "step": 3, **SEVEN}, headers=original.headers
        )
    )
    path = f"/shares/{link['id']}"
    shared = api.get(path)
    frozen = shared.json()["content"]["model"]
    assert original.token not in link["url"] + shared.text
    assert original.id not in shared.text + api.get(f"/models/{frozen}").text

    api.delete(original.path, headers=original.headers)
    assert "never changes" in refused(
        api.delete(f"/models/{frozen}", headers=original.headers), 403
    )
    recipient = Mine(api, {"from": frozen})
    assert_array_equal(recipient.weights(), at_step_3)
    refused(api.delete(path, headers=recipient.headers), 403)
    assert api.delete(path, headers=original.headers).status_code == 204
    for gone in (path, f"/models/{frozen}"):
        refused(api.get(gone), 404)
    assert_array_equal(recipient.weights(), at_step_3)


def test_a_link_says_whether_others_can_reach_it(api):
    assert not ok(api.get("/invitation"))["reachable"]
    link = ok(api.get("/invitation", headers={"Host": "192.0.2.7:8000"}))
    assert (link["url"], link["reachable"]) == ("http://192.0.2.7:8000/", True)


def test_a_shared_page_can_only_be_a_lesson(api, server):
    link = ok(api.post("/shares", json={"page": "/lessons/pooling?mode=avg"}))
    assert api.get(link["url"]).headers["location"] == "/lessons/pooling?mode=avg"
    assert "page" in refused(api.post("/shares", json={"page": "//other.example/lessons"}))


def test_the_class_code_guards_pages_and_api_and_stays_out_of_the_log(tmp_path):
    environment = {"CONVSCOPE_CLASS_CODE": "Blue Whale 7", "CONVSCOPE_LOG_LEVEL": "debug"}
    with (tmp_path / "log").open("w+") as log:
        with LiveServer(tmp_path, env=environment, stderr=log) as server:
            api = server.api
            assert "X-Class-Code" in refused(api.get("/models"), 401)
            assert "for one class" in api.get(f"{server.url}/docs").text
            link = ok(api.get("/invitation", headers={"X-Class-Code": "blue whale 7"}))
            assert link["url"].endswith("/#code=Blue%20Whale%207")
            refused(api.post(f"{server.url}/join", json={"code": "guess"}), 403)
            api.post(f"{server.url}/join", json={"code": " BLUE whale 7"}).raise_for_status()
            model = Mine(api)
            ok(model.post("activations", samples={"dataset": "mnist", "count": 1}))
        log.seek(0)
        logged = log.read()
    assert "/models/{id}/activations" in logged
    assert not any(secret in logged for secret in (model.id, model.token, "Whale"))


def test_pages_may_be_framed_only_where_the_operator_says(server, tmp_path):
    assert "frame-ancestors 'none'" in server.api.get(server.url).headers["Content-Security-Policy"]
    with LiveServer(
        tmp_path, env={"CONVSCOPE_EMBED_ORIGINS": "https://a.example/, https://b.example"}
    ) as other:
        policy = other.api.get(other.url).headers["Content-Security-Policy"]
    assert policy.endswith("frame-ancestors https://a.example https://b.example")


@pytest.mark.parametrize(
    ("files", "limited"),
    [
        ({"cpu.max": "50000 100000\n"}, True),
        ({"cpu.max": "max 100000\n"}, False),
        ({"cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "100000\n"}, True),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, False),
    ],
)
def test_a_containers_cpu_limit_is_respected(tmp_path, files, limited):
    unlimited = usable_cores(tmp_path)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert usable_cores(tmp_path) == (1 if limited else unlimited)


def run_apart(coroutine):
    with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's event loop
        return thread.submit(asyncio.run, coroutine).result()


def test_a_flood_waits_behind_itself_and_its_excess_is_refused():
    async def scenario():
        lane, served = Lane(places=1, per_visitor=1, most_waiting=10, patience=5), []

        async def request(name):
            visitor.set(name)
            async with lane.turn():
                await asyncio.sleep(0.001)
                served.append(name)

        results = await asyncio.gather(
            *map(request, ["greedy"] * 30 + ["modest"]), return_exceptions=True
        )
        return served, [each.status_code for each in results if isinstance(each, HTTPException)]

    served, refusals = run_apart(scenario())
    assert (served.index("modest"), len(served), refusals) == (1, 11, [503] * 20)


def test_slow_work_lets_the_next_in_line_start_beside_it():
    async def scenario():
        lane = Lane(places=1, per_visitor=1, most_waiting=10, patience=5, longest_turn=0.001)
        both_inside = asyncio.Barrier(2)

        async def request(name):
            visitor.set(name)
            async with lane.turn(), asyncio.timeout(5):
                return await both_inside.wait()

        return await asyncio.gather(request("slow"), request("next"))

    assert sorted(run_apart(scenario())) == [0, 1]


def test_a_hurried_route_starts_over_in_a_thread_only_if_it_meets_slow_work():
    def route(file):
        threads.append(current_thread())
        return open_picture(file).size

    for side, attempts in [(112, 1), (1000, 2)]:
        threads = []
        assert run_apart(hurried(route)(saved(Image.new("L", (side, side))))) == (side, side)
        assert len(threads) == len(set(threads)) == attempts


def test_beyond_capacity_it_says_busy_keeps_drawing_and_recovers(api, server):
    layers = [{"type": "conv", "filters": 200, "kernel": 3, "padding": 1}] * 3
    path = f"{server.url}/api/v1/models/{ok(create(api, [1, 28, 28], *layers))['id']}/trace"
    with ThreadPoolExecutor(60) as pool, httpx.Client(trust_env=False, timeout=60) as greedy:
        answers = [pool.submit(greedy.post, path, json={**SEVEN, "layers": []}) for _ in range(60)]
        assert trace(api, **SEVEN)["label"] == "7"
        answers = [answer.result() for answer in answers]
        assert {answer.status_code for answer in answers} == {200, 503}
        assert all("Retry-After" in each.headers for each in answers if each.status_code == 503)
        ok(greedy.post(path, json={**SEVEN, "layers": []}))
