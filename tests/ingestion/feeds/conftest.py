import pytest

from tests.support.feed_server import start_feed_server


@pytest.fixture
def server():
    with start_feed_server() as server:
        yield server
