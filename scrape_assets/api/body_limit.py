"""Bounds a request's body. Starlette's own limit answers in plain text, without the figure."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scrape_assets.api.access import PREFIX
from scrape_assets.api.problems import problem

MAX_JSON_MB = 1


class BodyLimit:
    def __init__(self, app: ASGIApp, max_upload_mb: int) -> None:
        self._app, self._max_upload_mb = app, max_upload_mb

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        megabytes = self._max_upload_mb if scope["path"] == f"{PREFIX}/uploads" else MAX_JSON_MB
        room, refusal = megabytes * 1_000_000, f"the request is over the limit of {megabytes:,} MB"

        async def receive_within_limit() -> Message:
            nonlocal room
            message = await receive()
            room -= len(message.get("body", b""))
            if room < 0:
                raise HTTPException(413, refusal)
            return message

        # The server has checked that it is a number.
        declared = int(Headers(scope=scope).get("content-length", 0))
        app = problem(413, refusal) if declared > room else self._app
        await app(scope, receive_within_limit, send)
