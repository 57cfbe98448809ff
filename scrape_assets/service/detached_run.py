"""The process of a run that no daemon launches. It stays small while it waits for a slot."""

import signal
import sys
import time

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings, load_settings
from scrape_assets.operations.activity import Activity
from scrape_assets.operations.run_queue import QueuedRun, QueueState

_POLL_SECONDS = 0.5


def run_when_due(settings: Settings, run_id: str) -> None:
    home = Home(settings.home)
    activity = Activity(home)
    # Whoever started this process holds the queue's lock until the entry is there.
    while not activity.take_slot(run_id, settings.max_runs):
        entry = activity.queue.get(run_id)
        if entry is None or entry.state == QueueState.WITHDRAWN:
            return
        time.sleep(_POLL_SECONDS)
    if entry := activity.queue.get(run_id):
        _launch(settings, entry)


def _launch(settings: Settings, entry: QueuedRun) -> None:
    from scrape_assets.operations.alerts.reporting import report_unstarted
    from scrape_assets.orchestration.launcher import launch

    home = Home(settings.home)
    try:
        launch(home, Campaigns(home).load(entry.campaign), entry.options, entry.run_id)
    except Exception as error:
        expected = isinstance(error, ScrapeAssetsError)
        cause = str(error) if expected else f"unexpected {type(error).__name__}: {error}"
        report_unstarted(settings, entry, cause)


if __name__ == "__main__":
    # A run is stopped by this signal, which a shell's background job passes on as ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    run_when_due(load_settings(), sys.argv[1])
