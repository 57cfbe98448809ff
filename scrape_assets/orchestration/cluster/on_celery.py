"""Steps on Celery workers, which are already running."""

import warnings
from typing import Any

from dagster_celery import celery_executor
from kombu.transport.redis import Channel

from scrape_assets.core.settings import Settings
from scrape_assets.orchestration.cluster.job import REDIS_URL, shards_on
from scrape_assets.pipeline.cluster.registry import Registry

QUEUE = "dagster"
# Redis has no priorities, so Celery keeps a list for each.
_QUEUE_KEYS = [QUEUE, *(f"{QUEUE}{Channel.sep}{step}" for step in Channel.priority_steps)]

# dagster-celery defines its task anew for each step, and Celery would tell the user each time.
warnings.filterwarnings("ignore", "Task name 'execute_plan' is already registered")

shards = shards_on(celery_executor.configured({"broker": REDIS_URL, "backend": REDIS_URL}))


class Celery:
    def __init__(self, settings: Settings) -> None:
        self._registry = Registry(settings)

    def instance_config(self) -> dict[str, Any]:
        return {}

    def run_config(self) -> dict[str, Any]:
        return {}

    def waiting_for(self) -> str | None:
        is_queued = self._registry.holds_any(_QUEUE_KEYS)
        return "a free worker. `scrape-assets worker` starts one" if is_queued else None

    def withdraw_steps(self) -> None:
        """A queued step of a closed round costs a worker only a moment."""

    def explain(self, error: str) -> str:
        return error
