import asyncio
from dataclasses import replace

import pytest

from scrape_assets.net.client import Client
from scrape_assets.net.pace_store import SqlitePace
from scrape_assets_tests.loopback_web import (  # noqa: F401
    authority,
    closed_port,
    dns,
    http,
    quick_retries,
    web,
)


@pytest.fixture
def with_client(http, quick_retries, tmp_path):  # noqa: F811
    """Runs an async function of a client. Keyword arguments change the HTTP settings."""

    def run(work, **settings):
        with SqlitePace(tmp_path / "pace.sqlite") as pace:
            return asyncio.run(work(Client(replace(http, **settings), pace)))

    return run
