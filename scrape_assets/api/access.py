"""Checks every request's host, login and size before any route, so a new route is closed too."""

import hmac
import secrets
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import URL, Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from scrape_assets.api.problems import problem
from scrape_assets.core.home import Home
from scrape_assets.operations.sessions import Sessions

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

    def __init__(self, token: str, home: Home) -> None:
        self._token, self._sessions = token, Sessions(home)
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
        cookie = secrets.token_urlsafe(32)
        self._sessions.add(self._signed(f"session {cookie}"), SESSION_SECONDS)
        return cookie

    def end_session(self, request: HTTPConnection) -> None:
        self._sessions.end(self._session_of(request))

    def admit(self, request: HTTPConnection) -> bool:
        """By the token or the cookie."""
        if self.is_bearer(request.headers.get("authorization", "")):
            return True
        is_sent = self.cookie_name in request.cookies
        return is_sent and self._sessions.is_open(self._session_of(request))

    def _session_of(self, request: HTTPConnection) -> str:
        return self._signed(f"session {request.cookies.get(self.cookie_name)}")

    def _signed(self, text: str) -> str:
        return hmac.new(self._token.encode(), text.encode(errors="replace"), "sha256").hexdigest()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


class _Access:
    """The checks that the dashboard and Dagster's UI share."""

    def __init__(self, app: ASGIApp, credentials: Credentials, hosts: Collection[str]) -> None:
        self._app, self._credentials = app, credentials
        self._hosts = {*LOOPBACK_NAMES, *(_host_name(host) or host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._add_headers(request, MutableHeaders(scope=message))
            await send(message)

        refusal = self._foreign(request) or self._without_login(request)
        if scope["type"] != "websocket":
            await (refusal or self._app)(scope, receive, send_with_headers)
        elif refusal:
            await WebSocketClose(_POLICY_VIOLATION)(scope, receive, send)
        else:
            await self._until_logout(request, receive, send)

    async def _until_logout(self, request: HTTPConnection, receive: Receive, send: Send) -> None:
        is_closed = False

        async def while_admitted() -> bool:
            nonlocal is_closed
            if not is_closed and not self._credentials.admit(request):
                is_closed = True
                await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
            return not is_closed

        async def checked_receive() -> Message:
            message = await receive()
            if message["type"] != "websocket.receive" or await while_admitted():
                return message
            return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}

        async def checked_send(message: Message) -> None:
            if await while_admitted():
                await send(message)

        await self._app(request.scope, checked_receive, checked_send)

    def _foreign(self, request: HTTPConnection) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        # Against DNS rebinding, which would make another site's pages count as ours.
        if _host_name(host) not in self._hosts:
            return problem(400, "this host name is not in SCRAPE_ASSETS_ALLOWED_HOSTS")
        # SameSite alone would trust every other port of this host.
        if origin is not None and origin.lower().partition("://")[2] != host.lower():
            return problem(403, "requests from another origin's pages are refused")
        return None

    def _without_login(self, request: HTTPConnection) -> Response | None:
        return None if self._credentials.admit(request) else _unknown()

    def _add_headers(self, request: HTTPConnection, headers: MutableHeaders) -> None:
        headers.setdefault("X-Frame-Options", "DENY")


class AccessCheck(_Access):
    """For the API, and the dashboard's files, which are open."""

    def _without_login(self, request: HTTPConnection) -> Response | None:
        path, credentials = request.scope["path"], self._credentials
        if not _is_api(request) or path == f"{PREFIX}/health":
            return None
        if path == LOGIN_PATH:
            is_current = credentials.is_login_key(request.query_params.get("key", ""))
            return None if is_current else RedirectResponse("/?link=stale", 303)
        # A cookie that could get the next would never expire.
        if path == f"{PREFIX}/session" and request.scope["method"] == "POST":
            is_known = credentials.is_bearer(request.headers.get("authorization", ""))
            return None if is_known else _unknown()
        return super()._without_login(request)

    def _add_headers(self, request: HTTPConnection, headers: MutableHeaders) -> None:
        headers["Cache-Control"] = "no-store" if _is_api(request) else "no-cache"
        for name, value in _HEADERS.items():
            headers.setdefault(name, value)


class DagsterAccess(_Access):
    """Nothing is open. A browser is sent to the dashboard to log in."""

    def __init__(
        self, app: ASGIApp, credentials: Credentials, hosts: Collection[str], login_url: str
    ) -> None:
        super().__init__(app, credentials, hosts)
        self._login_url = URL(login_url)

    def _without_login(self, request: HTTPConnection) -> Response | None:
        refusal = super()._without_login(request)
        if not refusal or "text/html" not in request.headers.get("accept", ""):
            return refusal
        # A cookie holds only for the name by which it was got.
        login = self._login_url.replace(hostname=request.url.hostname, path="/")
        back = request.url.replace(scheme="", netloc="")
        return RedirectResponse(login.include_query_params(dagster=back), 303)


def _is_api(request: HTTPConnection) -> bool:
    return f"{request.scope['path']}/".startswith(f"{PREFIX}/")


def _unknown() -> Response:
    detail = "send the token as `Authorization: Bearer TOKEN`, or log in"
    return problem(401, detail, headers={"WWW-Authenticate": "Bearer"})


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
