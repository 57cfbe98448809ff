"""Controlling runs, and following them."""

import asyncio
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect
from starlette.concurrency import run_in_threadpool

from scrape_assets.api.context import Slug, TheStore
from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import StoreError
from scrape_assets.core.models import Section
from scrape_assets.service import controls, status
from scrape_assets.service.status import CampaignState, Progress, Run, RunDetail

router = APIRouter(tags=["runs"])
_POLL_SECONDS = 0.5


class StartRequest(Section):
    offline: bool = False
    refresh: bool = False
    replace: bool = False


@router.post("/campaigns/{name}/start", status_code=202)
def start_campaign(store: TheStore, name: Slug, given: StartRequest | None = None) -> CampaignState:
    """Queue a run. It starts at once unless MAX_RUNS are going."""
    controls.start(store, name, RunOptions(**dict(given or {})))
    return status.campaign_state(store, name)


@router.post("/campaigns/{name}/pause", status_code=202)
def pause_campaign(store: TheStore, name: Slug) -> CampaignState:
    """Stop its run, keeping the finished work, and hold its schedule."""
    controls.pause(store, name)
    return status.campaign_state(store, name)


@router.post("/campaigns/{name}/resume", status_code=202)
def resume_campaign(store: TheStore, name: Slug) -> CampaignState:
    """Free its schedule, and go on with its last run if that did not finish."""
    controls.resume(store, name)
    return status.campaign_state(store, name)


@router.post("/campaigns/{name}/cancel", status_code=202)
def cancel_campaign(store: TheStore, name: Slug) -> CampaignState:
    """End its run, keeping the finished work. Its schedule carries on."""
    controls.cancel(store, name)
    return status.campaign_state(store, name)


@router.get("/campaigns/{name}/runs")
def list_runs(
    store: TheStore, name: Slug, limit: Annotated[int, Query(ge=1, le=1000)] = 50
) -> list[Run]:
    """Newest first."""
    return status.list_runs(store, name, limit)


@router.get("/runs/{run_id}")
def get_run(store: TheStore, run_id: str) -> RunDetail:
    """A run with its messages."""
    return status.run_detail(store, run_id)


@router.get("/progress")
def get_progress(store: TheStore) -> Progress:
    """Where every campaign stands. A WebSocket on this path is sent the same as it changes."""
    return status.progress(store)


@router.websocket("/progress")
async def follow_progress(store: TheStore, socket: WebSocket) -> None:
    await socket.accept()
    closed, sent = asyncio.create_task(_until_closed(socket)), None
    try:
        while not closed.done():
            with suppress(StoreError, WebSocketDisconnect):
                latest = await run_in_threadpool(status.progress, store)
                if latest != sent and not closed.done():
                    await socket.send_text(latest.model_dump_json())
                    sent = latest
            await asyncio.wait([closed], timeout=_POLL_SECONDS)
    finally:
        closed.cancel()


async def _until_closed(socket: WebSocket) -> None:
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass
