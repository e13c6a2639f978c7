"""A stand-in for Hugging Face on this computer, which serves ResNet-18 with random weights."""

import time
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from cnncore import Network
from convscope.gallery import resnet
from convscope.weights import dump_arrays
from tests.live_server import LiveServer

PIECES = 4


@cache
def random_resnet():
    return Network.build(resnet.card().architecture, initialisation="xavier")


def random_weights():
    parameters = random_resnet().parameters
    return dump_arrays({name: parameters[layer["name"]] for layer, name in resnet.parts() if name})


@contextmanager
def serving(content, folder):
    """A convscope server that takes the stand-in for Hugging Face, and the stand-in."""
    with Hub(content) as hub:
        address = f"http://127.0.0.1:{hub.server_port}"
        settings = {"HF_ENDPOINT": address, "HF_HUB_OFFLINE": "0", "no_proxy": "*"}
        with LiveServer(folder, env=offline(folder) | settings) as server:
            yield server, hub


def offline(tmp_path):
    return {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hf")}


class Hub(ThreadingHTTPServer):
    def __init__(self, content):
        super().__init__(("127.0.0.1", 0), Answer)
        self.content, self.downloads = content, 0
        Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)


class Answer(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200 if self.path.endswith(resnet.FILE) else 404)
        self.send_header("X-Repo-Commit", resnet.REVISION)
        self.send_header("ETag", sha256(self.server.content).hexdigest())
        self.send_header("Content-Length", str(len(self.server.content)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        if not self.path.endswith(resnet.FILE):
            return
        self.server.downloads += 1
        content = self.server.content
        for piece in range(PIECES):
            self.wfile.write(
                content[piece * len(content) // PIECES : (piece + 1) * len(content) // PIECES]
            )
            time.sleep(0.25)

    def log_message(self, *arguments):
        pass
