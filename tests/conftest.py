import os
from pathlib import Path

import pytest

from tests.live_server import LiveServer


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with LiveServer(tmp_path_factory.mktemp("store")) as running:
        yield running


@pytest.fixture(scope="session")
def api(server):
    return server.api


@pytest.fixture(scope="session")
def outside_data():
    """Test files that may not be committed."""
    if not (folder := os.environ.get("CONVSCOPE_TEST_DATA")):
        pytest.skip("needs outside test files; set CONVSCOPE_TEST_DATA to their folder")
    return Path(folder)
