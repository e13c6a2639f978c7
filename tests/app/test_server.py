"""The command, the guards, and the body reader."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.app.calls import ok, refused
from tests.live_server import LiveServer

CONV = {"input": [1], "kernel": [1]}


def run_command(*arguments):
    command = [sys.executable, "-m", "convscope", "serve", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("host", ["localhost:1", "127.0.0.1", "[::1]:80"])
def test_localhost_and_ip_hosts_are_served(api, host):
    ok(api.get("/models", headers={"Host": host}))


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "[bad"])
def test_a_foreign_host_is_refused(api, host):
    assert "CONVSCOPE_PUBLIC_URL" in refused(api.get("/models", headers={"Host": host}), 400)


@pytest.mark.parametrize("origin", ["http://other.example", "http://127.0.0.1:1", "null"])
def test_a_foreign_origin_cannot_post(api, server, origin):
    answer = api.post("/ops/conv", json=CONV, headers={"Origin": origin})
    assert "CONVSCOPE_PUBLIC_URL" in refused(answer, 403)
    ok(api.post("/ops/conv", json=CONV, headers={"Origin": server.url}))


def test_the_public_url_admits_its_host_and_gives_the_prefix(tmp_path):
    with LiveServer(tmp_path, env={"CONVSCOPE_PUBLIC_URL": "https://uni.example/cnn/"}) as server:
        headers = {"Host": "uni.example", "Origin": "https://uni.example"}
        ok(server.api.post(f"{server.url}/cnn/api/v1/ops/conv", json=CONV, headers=headers))
        assert 'src="/cnn/static/' in server.api.get(f"{server.url}/cnn/").text
        for prefix in ("/cnn", ""):  # a proxy may keep the prefix or strip it
            assert server.api.get(f"{server.url}{prefix}/static/css/base.css").is_success


@pytest.mark.parametrize("path", ["/", "/docs"])
def test_pages_send_a_strict_policy(api, server, path):
    policy = api.get(server.url + path).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('{"input": [NaN], "kernel": [1]}', "input: the array must hold finite numbers"),
        ('{"input": [1], "kernel": [1e999]}', "kernel: the array must hold finite numbers"),
        ('{"input": [1], "kernel": [1], "pad_value": NaN}', "pad_value: Input should be a finite"),
        ('{"input": [1], "kernel": [1], "\\ud800": 1}', "unicode"),
        ('{"input": [1' + "0" * 400 + '], "kernel": [1]}', "input: the array must hold"),
        ('{"input": [1],', "the body must be JSON"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_json_is_explained(api, body, message):
    assert message in refused(api.post("/ops/conv", content=body))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_read_as_curl_and_windows_send_it(api, encoding):
    body = '{"sample": {"dataset": "mnist", "index": 0}}\r\n'.encode(encoding)
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    assert ok(api.post("/models/digits/trace", content=body, headers=headers))["label"] == "7"


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_over_the_limit_is_refused(api, chunked):
    pieces = [b" " * 2**20] * 33
    answer = api.post("/ops/conv", content=iter(pieces) if chunked else b"".join(pieces))
    assert "33,554,432 bytes" in refused(answer, 413)


def test_a_body_of_too_many_lists_is_refused(api):
    assert "lists and objects" in refused(api.post("/ops/conv", content="[[]," * 600_000), 413)


def test_sigterm_is_a_clean_stop(tmp_path):
    with LiveServer(tmp_path) as server:
        pass
    assert server.process.returncode == 0


def test_a_busy_port_gets_advice(server, tmp_path):
    result = run_command("--port", server.port, "--data-dir", tmp_path)
    assert result.returncode == 1
    assert f"port {server.port} is already in use" in result.stderr
    assert "--port" in result.stderr


def test_a_store_from_a_newer_release_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "convscope.sqlite")) as store:
        store.execute("PRAGMA user_version = 999")
    assert "newer convscope" in run_command("--port", 0, "--data-dir", tmp_path).stderr
