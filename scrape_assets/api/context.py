"""The FastAPI dependencies that routes share."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path
from starlette.requests import HTTPConnection

from scrape_assets.api.access import Credentials
from scrape_assets.core.campaign.model import SLUG
from scrape_assets.operations.store import Store
from scrape_assets.service.system import NO_DAGSTER, Dagster


@dataclass
class Context:
    store: Store
    credentials: Credentials
    dagster: Dagster = NO_DAGSTER
    """Kept up to date by whoever runs Dagster beside the API."""


async def _context(connection: HTTPConnection) -> Context:
    context: Context = connection.app.state.context
    return context


async def _store(connection: HTTPConnection) -> Store:
    return (await _context(connection)).store


TheContext = Annotated[Context, Depends(_context)]
TheStore = Annotated[Store, Depends(_store)]
Slug = Annotated[str, Path(pattern=f"^{SLUG.pattern}$", description="The campaign's name.")]
