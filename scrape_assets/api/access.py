"""Checks every request's host, login and size before any route, so a new route is closed too."""

import hmac
import secrets
import time
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from scrape_assets.api.problems import problem

SESSION_SECONDS = 30 * 24 * 3600
PREFIX = "/api"
LOGIN_PATH = f"{PREFIX}/login"
LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
    " form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": CONTENT_POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_POLICY_VIOLATION = 1008
MAX_JSON_MB = 1


class Credentials:
    """The three ways to authenticate: the token, the login link and the cookie."""

    def __init__(self, token: str) -> None:
        self._token = token
        # The link is printed, and so may land in a service's journal: it dies with this process.
        self.login_key = secrets.token_urlsafe(24)
        # Browsers share cookies between a host's ports, where other data folders may be served.
        self.cookie_name = f"scrape_assets_{self._signed('cookie name')[:8]}"

    def is_bearer(self, authorization: str) -> bool:
        scheme, _, token = authorization.partition(" ")
        # Headers are read as Latin-1, so this gives back the bytes that were sent.
        sent = token.strip().encode("latin-1")
        return scheme.lower() == "bearer" and hmac.compare_digest(sent, self._token.encode())

    def is_login_key(self, key: str) -> bool:
        return _same(key, self.login_key)

    def new_session(self) -> str:
        """A cookie's value. It does not hold the token, and a new token ends it."""
        expires = str(int(time.time()) + SESSION_SECONDS)
        return f"{expires}.{self._signed(f'session until {expires}')}"

    def is_session(self, cookie: str) -> bool:
        expires, _, signature = cookie.partition(".")
        is_ours = _same(signature, self._signed(f"session until {expires}"))
        return is_ours and int(expires) > time.time()

    def _signed(self, text: str) -> str:
        return hmac.new(self._token.encode(), text.encode(), "sha256").hexdigest()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


class AccessCheck:
    def __init__(self, app: ASGIApp, credentials: Credentials, hosts: Collection[str]) -> None:
        self._app, self._credentials = app, credentials
        self._hosts = {*LOOPBACK_NAMES, *(_host_name(host) or host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_api = f"{scope['path']}/".startswith(f"{PREFIX}/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Cache-Control"] = "no-store" if is_api else "no-cache"
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal: ASGIApp | None = self._refusal(HTTPConnection(scope), is_api=is_api)
        if refusal and scope["type"] == "websocket":
            refusal = WebSocketClose(_POLICY_VIOLATION)
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, request: HTTPConnection, *, is_api: bool) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        # Against DNS rebinding, which would make another site's pages count as ours.
        if _host_name(host) not in self._hosts:
            return problem(400, "this host name is not in SCRAPE_ASSETS_ALLOWED_HOSTS")
        # SameSite alone would trust every other port of this host.
        if origin is not None and origin.lower().partition("://")[2] != host.lower():
            return problem(403, "requests from another origin's pages are refused")
        if not is_api or self._is_admitted(request):
            return None
        if request.scope["path"] == LOGIN_PATH:
            detail = "this link is out of date: use the one that `scrape-assets ui` printed last"
        else:
            detail = "send the token as `Authorization: Bearer TOKEN`, or log in"
        return problem(401, detail, headers={"WWW-Authenticate": "Bearer"})

    def _is_admitted(self, request: HTTPConnection) -> bool:
        path, credentials = request.scope["path"], self._credentials
        if path == f"{PREFIX}/health":
            return True
        if path == LOGIN_PATH and credentials.is_login_key(request.query_params.get("key", "")):
            return True
        if credentials.is_bearer(request.headers.get("authorization", "")):
            return True
        return credentials.is_session(request.cookies.get(credentials.cookie_name, ""))


def _host_name(host: str) -> str | None:
    try:
        return None if "@" in host else urlsplit(f"//{host}").hostname
    except ValueError:
        return None


class BodyLimit:
    """Starlette's own limit answers in plain text, without the figure."""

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
