"""The wheel holds everything, and runs away from the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from tests.app.calls import SEVEN, trace
from tests.live_server import LiveServer

CHECKOUT = Path(__file__).parents[2]
INSTALLED_AS = {
    "app": "convscope",
    "cnncore": "cnncore",
    "static": "convscope/static",
    "templates": "convscope/templates",
}


def test_the_wheel_is_complete_and_runs(tmp_path):
    source, site, expected = tmp_path / "source", tmp_path / "site", set()
    for folder, target in INSTALLED_AS.items():
        shutil.copytree(
            CHECKOUT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*")
        )
        files = (file for file in (source / folder).rglob("*") if file.is_file())
        expected |= {f"{target}/{file.relative_to(source / folder).as_posix()}" for file in files}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, source)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, source], check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected
        archive.extractall(site)

    (site / "convscope/static/installed.txt").touch()
    with LiveServer(tmp_path / "store", cwd=site) as server:
        assert server.api.get(f"{server.url}/static/installed.txt").is_success
        assert "Drawing pad" in server.api.get(server.url).text
        assert trace(server.api, **SEVEN)["prediction"]["label"] == "7"
