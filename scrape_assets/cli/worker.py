"""`scrape-assets worker`."""

from pathlib import Path
from typing import Annotated

import typer

from scrape_assets.service.cluster import serve_as_worker


def worker(
    alive_file: Annotated[
        Path | None,
        typer.Option(help="A file to touch every few seconds while connected, for health checks."),
    ] = None,
) -> None:
    """Crawl and extract for a cluster's campaigns, until Ctrl-C."""
    serve_as_worker(alive_file)
