"""A real `convscope serve` process on a free port."""

import os
import re
import subprocess
import sys
from pathlib import Path

import httpx


class LiveServer:
    def __init__(self, data_dir, *, port=0, command=(sys.executable, "-m", "convscope"), **popen):
        arguments = [*command, "serve", "--port", str(port), "--data-dir", str(data_dir)]
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("CONVSCOPE_")}
        popen["env"] = inherited | popen.get("env", {})
        self.process = subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **popen)
        self.port = int(re.search(r":(\d+)/", self.process.stdout.readline())[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.api = httpx.Client(base_url=f"{self.url}/api/v1", timeout=120, trust_env=False)
        self.api.get(f"{self.url}/healthz").raise_for_status()

    def workers(self):
        """Their process ids. Linux only."""
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(pid) for task in tasks for pid in task.read_text().split()]

    def stop(self, *, kill=False):
        self.api.close()
        self.process.kill() if kill else self.process.terminate()
        self.process.wait(10)
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
