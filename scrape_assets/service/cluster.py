"""Running this machine as a cluster's worker."""

from pathlib import Path

from scrape_assets.core.errors import InputError
from scrape_assets.core.settings import load_settings


def serve_as_worker(alive_file: Path | None) -> None:
    settings = load_settings()
    if settings.cluster != "celery":
        raise InputError("a worker needs SCRAPE_ASSETS_CLUSTER=celery: see docs/cluster.md")
    if alive_file and not alive_file.parent.is_dir():
        raise InputError(f"{alive_file.parent} is not a folder")
    from scrape_assets.orchestration.cluster.worker import serve

    serve(settings, alive_file)
