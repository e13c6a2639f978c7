"""Behind real nginx, over HTTPS and under a path prefix, set up as the class guide says."""

import json
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.app.calls import Mine
from tests.browser.actions import FOUR, draw, press
from tests.browser.test_classroom import free_port
from tests.live_server import LiveServer

GUIDE = Path(__file__).parents[2] / "docs" / "class.md"
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off; client_body_temp_path .; proxy_temp_path .;
  fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; {location} }}
}}
"""


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    if not (shutil.which("nginx") and shutil.which("openssl")):
        pytest.skip("needs nginx and openssl")
    folder, port = tmp_path_factory.mktemp("proxy"), free_port()
    certify = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=uni.test -keyout key.pem -out cert.pem"
    )
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    with LiveServer(folder, env={"CONVSCOPE_PUBLIC_URL": f"https://uni.test:{port}/cnn"}) as server:
        location = re.search(r"```nginx\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.S)[1]
        text = CONFIGURATION.format(port=port, location=location.replace("8000", str(server.port)))
        (folder / "nginx.conf").write_text(text)
        with subprocess.Popen(
            ["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"], cwd=folder
        ) as nginx:
            for _ in range(100):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield port
            nginx.terminate()


def test_the_page_draws_trains_and_shares(visit, proxied):
    page = visit("/cnn/", at=f"https://uni.test:{proxied}", ignore_https_errors=True)
    expect(page.get_by_test_id("prediction")).to_have_text("7")
    draw(page, FOUR)
    press(page, "Step")
    expect(page.get_by_label("At step")).to_have_value("1")
    press(page, "Share")
    link = page.locator("#share pre").inner_text()
    assert link.startswith(f"https://uni.test:{proxied}/cnn/s/")
    page.goto(link)
    expect(page.get_by_test_id("prediction")).to_have_text("4")
    page.get_by_role("link", name="API").click()
    expect(page.get_by_text("/api/v1/ops/conv")).to_be_visible()


def test_streams_are_not_buffered(proxied):
    with httpx.Client(
        base_url=f"https://127.0.0.1:{proxied}/cnn/api/v1",
        verify=False,
        trust_env=False,
        timeout=60,
    ) as api:
        model = Mine(api)
        body = {"steps": 100_000, "report_every": 300, "held_out": 0}
        with api.stream("POST", f"{model.path}/train", json=body, headers=model.headers) as answer:
            assert json.loads(next(answer.iter_lines()))["step"] == 300
            # A buffer of 4 kB would have held back at least ten reports.
            assert api.get(model.path).json()["step"] < 3000
