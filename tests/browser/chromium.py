"""Find a Chrome or Chromium. Run as a module, this installs one if there is none."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import Error, sync_playwright

COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]
ADVICE = "install Chrome or Chromium, or run: python -m playwright install --with-deps chromium"


def launch(playwright):
    """A running browser, or None."""
    on_path = [{"executable_path": path} for path in map(shutil.which, COMMANDS) if path]
    for where in [*on_path, {"channel": "chrome"}, {}]:
        try:
            return playwright.chromium.launch(
                **where, args=["--host-resolver-rules=MAP *.test 127.0.0.1"]
            )
        except Error:
            continue
    return None


def is_present():
    with sync_playwright() as playwright:
        return launch(playwright) is not None


def install():
    print("No Chrome or Chromium was found, so one is being installed for the browser tests.")
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run("apt-get update -qq && apt-get install -y -qq chromium", shell=True)
    if not is_present():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"])
    if not is_present():
        print(f"That did not work, so the browser tests cannot run. To get them, {ADVICE}")


if __name__ == "__main__" and not is_present():
    install()
