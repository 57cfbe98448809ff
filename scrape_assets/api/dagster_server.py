"""The process that serves Dagster's UI behind our login. It is given a port and the login page."""

import signal
import sys
from functools import partial

from scrape_assets.api.access import Credentials, DagsterAccess
from scrape_assets.operations.store import Store
from scrape_assets.service.dagster_ui import serve_dagster

if __name__ == "__main__":
    # A shell starts background jobs with this signal ignored, and children inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    store, (port, login_url) = Store(), sys.argv[1:]
    guard = partial(
        DagsterAccess,
        credentials=Credentials(store.token, store.home),
        hosts=store.settings.allowed_hosts,
        login_url=login_url,
    )
    serve_dagster(store, int(port), guard)
