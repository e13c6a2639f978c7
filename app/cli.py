"""The `convscope` command."""

import argparse
import errno
import logging
import os
import signal
import socket
import sys
import webbrowser
from contextlib import suppress
from importlib.metadata import version
from threading import Thread

import uvicorn
from pydantic import ValidationError

from cnncore import InputError

from . import housekeeping
from .server import create_app
from .settings import Settings
from .store.database import StoreError

SCREEN_VARIABLES = {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}


def main() -> None:
    options = vars(_parser().parse_args())
    command = options.pop("command")
    settings = {name: options.pop(name) for name in Settings.model_fields if name in options}
    try:
        if command in (None, "serve"):
            serve(Settings(**settings), open_browser=command is None)
        else:
            housekeeping.run(command, Settings(**settings), **options)
    except ValidationError as error:
        problem = error.errors()[0]
        sys.exit(
            f"convscope: the setting CONVSCOPE_{str(problem['loc'][0]).upper()} is wrong: {problem['msg']}"
        )
    except (InputError, StoreError) as error:
        sys.exit(f"convscope: {error}")


def _parser() -> argparse.ArgumentParser:
    storing = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    storing.add_argument("--data-dir", help="where users' models are kept")
    serving = argparse.ArgumentParser(
        add_help=False, argument_default=argparse.SUPPRESS, parents=[storing]
    )
    serving.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    serving.add_argument("--port", type=int, help="the port (default: 8000; 0 picks a free one)")
    serving.add_argument(
        "--model", metavar="FILE", help="an ONNX file to serve as the default model"
    )
    parser = argparse.ArgumentParser(
        "convscope",
        description="See inside a convolutional neural network. With no command, serve and open it.",
        epilog="Options also come from variables such as CONVSCOPE_PORT.",
        parents=[serving],
    )
    parser.add_argument("--version", action="version", version=f"convscope {version('convscope')}")
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("serve", parents=[serving], help="serve without opening a browser")
    models = commands.add_parser("models", parents=[storing], help="list users' models")
    models.add_argument("--reissue", metavar="ID", help="print a new key for this model's owner")
    commands.add_parser("disk", parents=[storing], help="show how much room the store takes")
    prune = commands.add_parser("prune", parents=[storing], help="remove old models and data sets")
    prune.add_argument("--days", type=int, required=True, help="unchanged for at least this long")
    prune.add_argument("--delete", action="store_true", help="really delete; otherwise only list")
    return parser


def serve(settings: Settings, open_browser: bool) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("convscope").setLevel(settings.log_level.upper())
    listener = _listen(settings.host, settings.port)
    config = uvicorn.Config(
        create_app(settings),
        log_level="warning",
        access_log=False,
        timeout_graceful_shutdown=2,
        timeout_keep_alive=75,
    )
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
    public = f", and to others at {settings.public_url}" if settings.public_url else ""
    print(f"convscope is at {address}{public} (Ctrl-C stops it)", flush=True)
    logging.getLogger("convscope").info(
        "%d workers; the store is %s", settings.workers, settings.data_dir
    )
    # Without a screen, Python would start a text browser inside this terminal.
    has_screen = sys.platform != "linux" or os.environ.keys() & SCREEN_VARIABLES
    if open_browser and has_screen:
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    # Uvicorn stops in good order and then raises the signal again, which would look like a crash.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(
                f"convscope: port {port} is already in use, perhaps by another convscope. "
                f"Stop that program, or choose another port: convscope --port {port + 1}"
            )
        sys.exit(
            f"convscope: cannot listen on {host}, port {port} ({error}); check --host and --port"
        )
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or small answers wait 40 ms
    return listener
