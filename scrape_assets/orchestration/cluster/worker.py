"""A Celery worker that takes dagster-celery's steps."""

from pathlib import Path

from celery.signals import heartbeat_sent
from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_task

from scrape_assets.core.settings import Settings, revealed
from scrape_assets.orchestration.cluster import job
from scrape_assets.orchestration.cluster.on_celery import QUEUE


def serve(settings: Settings, alive_file: Path | None) -> None:
    """Work steps until SIGTERM or Ctrl-C, which lets those under way finish."""
    job.export_urls(settings)
    url = revealed(settings.redis_url)
    app = make_app({"broker": url, "backend": url})  # type: ignore[no-untyped-call]
    app.conf.update(
        # Together these keep a busy process from taking a step that an idle one could work.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        broker_connection_max_retries=None,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_prefetch_count_reduction=False,
        worker_enable_remote_control=False,
    )
    create_task(app)  # type: ignore[no-untyped-call]
    if alive_file:
        heartbeat_sent.connect(lambda **_: alive_file.touch(), weak=False)
    app.Worker(
        queues=[QUEUE],
        concurrency=settings.workers,
        loglevel="WARNING",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
    ).start()
