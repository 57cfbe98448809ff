import asyncio

import pytest

from scrape_assets_tests.loopback_web import (  # noqa: F401
    authority,
    closed_port,
    configured,
    dns,
    http,
    quick_retries,
    web,
)


@pytest.fixture
def with_client(http, quick_retries):  # noqa: F811
    """Runs an async function of a client. Keyword arguments change the HTTP settings."""

    def run(work, **settings):
        with configured(http, **settings).for_sites() as client:
            return asyncio.run(work(client))

    return run
