"""The polite fetcher: robots.txt, the address guard and the pace hold on every hop."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import httpx

from scrape_assets.core.status import SiteStatus
from scrape_assets.net.bodies import too_large
from scrape_assets.net.client import Client
from scrape_assets.net.deadline import Deadline
from scrape_assets.net.exchange import ATTEMPTS, PageRequest, Reply, SiteConnection, origin_of
from scrape_assets.net.guard import web_url
from scrape_assets.net.pacing import Host, pace_key
from scrape_assets.net.replies import FetchError
from scrape_assets.net.robots import MAX_ROBOTS_BYTES, MAX_ROBOTS_REDIRECTS, Robots

MAX_BYTES = 5_000_000
MAX_REDIRECTS = 10
_MAX_ISSUER_BYTES = 32 * 1024
_MAX_ISSUER_REDIRECTS = 3
_PERMANENT = frozenset({301, 308})
_REDIRECTS = _PERMANENT | {302, 303, 307}


@dataclass(frozen=True, slots=True)
class Validators:
    """What lets a server answer that our copy of `url`, where redirects ended, is current."""

    url: str
    etag: str | None = None
    last_modified: str | None = None

    def headers_for(self, url: str) -> dict[str, str]:
        if url != self.url:
            return {}
        pairs = (("if-none-match", self.etag), ("if-modified-since", self.last_modified))
        return {name: value for name, value in pairs if value and value.isprintable()}


@dataclass(frozen=True, slots=True, kw_only=True)
class Fetched:
    url: str
    """Where redirects led, or where the failure happened."""
    error: FetchError | None = None
    http_status: int | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    """Names are in lower case."""
    body: bytes = b""
    is_detour: bool = False
    """Whether a temporary redirect led here."""

    @property
    def is_unchanged(self) -> bool:
        """Whether the copy that the validators describe still holds. There is no body then."""
        return self.http_status == 304 and self.error is None


class HttpSession:
    """A visit to one site, with cookies and a proxy of its own. Requests go one at a time.

    All requests share `deadline`; without one, each `get` has the configured site deadline to
    itself. `veto` is asked about every URL before it is fetched.
    """

    def __init__(
        self,
        client: Client,
        site: str,
        *,
        deadline: Deadline | None = None,
        veto: Callable[[str], FetchError | None] = lambda url: None,
    ) -> None:
        self._client = client
        self._deadline = deadline
        self._veto = veto
        self._connection = SiteConnection(client, site)
        self._one_at_a_time = asyncio.Lock()
        self._hosts: dict[str, Host] = {}
        self._robots: dict[str, Robots] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    async def get(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        validators: Validators | None = None,
        max_bytes: int = MAX_BYTES,
        pages_only: bool = False,
        attempts: int = ATTEMPTS,
    ) -> Fetched:
        """Fetch `url`. Whatever the site does is a result; only a fault of ours is raised.

        `headers` go to the URL's own origin alone. `pages_only` leaves other types unread.
        """
        deadline = self._deadline or Deadline(self._client.config.site_deadline)
        async with self._one_at_a_time:
            try:
                request = PageRequest(
                    url=web_url(url),
                    headers={name.lower(): value for name, value in (headers or {}).items()},
                    max_bytes=max_bytes,
                    pages_only=pages_only,
                    attempts=attempts,
                )
            except FetchError as error:
                return _failure(url, error)
            while True:
                fetched = await self._follow(request, validators, deadline)
                # A visit whose own requests opened the circuit has nothing to wait for.
                is_to_blame = self._deadline is not None and self._connection.has_failed
                rest = fetched.error.retry_in if fetched.error and not is_to_blame else 0
                if not 0 < rest < deadline.left:
                    return fetched
                await deadline.sleep(rest)

    async def _follow(
        self, first: PageRequest, validators: Validators | None, deadline: Deadline
    ) -> Fetched:
        hop, is_detour = first.url, False
        try:
            for _ in range(MAX_REDIRECTS + 1):
                url = str(hop)
                await self._check_permission(hop, url, deadline, first.attempts)
                conditions = validators.headers_for(url) if validators else {}
                own = first.headers if origin_of(hop) == origin_of(first.url) else {}
                request = first._replace(url=hop, headers={**own, **conditions})
                reply = await self._send(request, deadline)
                if not _is_redirect(reply):
                    result = _result(url, reply, request.max_bytes, is_conditional=bool(conditions))
                    return replace(result, is_detour=True) if is_detour else result
                is_detour = is_detour or reply.code not in _PERMANENT
                hop = web_url(reply.headers["location"], hop)
            reason = f"more than {MAX_REDIRECTS} redirects"
            raise FetchError(SiteStatus.HTTP_ERROR, "redirects", reason, http_status=reply.code)
        except FetchError as error:
            return _failure(url, error)

    async def _send(self, request: PageRequest, deadline: Deadline) -> Reply:
        connection, host = self._connection, self.host(request.url)
        try:
            return await connection.send(request, host, deadline)
        except FetchError as error:
            download = partial(self._issuer, deadline=deadline)
            if error.kind != "tls_issuer" or not await connection.complete_chain(
                request.url, deadline, download
            ):
                raise
        return await connection.send(request, host, deadline)

    async def _issuer(self, url: str, deadline: Deadline) -> bytes:
        """A certificate is part of the handshake, and no page that robots.txt speaks for."""
        hop = web_url(url)
        async with self.host(hop).reading_issuer:
            for _ in range(_MAX_ISSUER_REDIRECTS + 1):
                if url in self._client.issuers:
                    break
                request = PageRequest(url=hop, headers={}, max_bytes=_MAX_ISSUER_BYTES)
                reply = await self._connection.send(request, self.host(hop), deadline)
                if _is_redirect(reply):
                    hop = web_url(reply.headers["location"], hop)
                else:
                    self._client.keep_issuer(url, reply.body)
        return self._client.issuers.get(url, b"")

    def met_our_load(self, *, is_congested: bool) -> bool:
        return self._connection.met_our_load(is_congested=is_congested)

    def host(self, url: httpx.URL) -> Host:
        origin = origin_of(url)
        if origin not in self._hosts:
            self._hosts[origin] = self._client.host(url)
        return self._hosts[origin]

    def sitemaps(self, url: str) -> list[str]:
        """The sitemaps that robots.txt announces, for an origin that has been fetched from."""
        robots = self._robots.get(origin_of(web_url(url)))
        return robots.sitemaps if robots else []

    async def _check_permission(
        self, url: httpx.URL, text: str, deadline: Deadline, attempts: int
    ) -> None:
        if error := self._veto(text):
            raise error
        origin = origin_of(url)
        host, robots = self.host(url), self._robots.get(origin)
        if robots is None or robots.is_stale:
            async with host.reading_robots:
                cached = self._client.robots.get(origin)
                robots = cached or await self._fetch_robots(origin, deadline, attempts)
            self._robots[origin] = robots
        host.crawl_delay = max(host.crawl_delay, robots.crawl_delay)
        if not robots.allows(text):
            raise FetchError(SiteStatus.ROBOTS_DENIED, "robots", "robots.txt forbids it")

    async def _fetch_robots(self, origin: str, deadline: Deadline, attempts: int) -> Robots:
        first = hop = web_url(f"{origin}/robots.txt")
        origins, body = [origin], b""
        try:
            for _ in range(MAX_ROBOTS_REDIRECTS + 1):
                request = PageRequest(
                    url=hop, headers={}, max_bytes=MAX_ROBOTS_BYTES, attempts=attempts
                )
                reply = await self._send(request, deadline)
                if not _is_redirect(reply):
                    body = reply.body if reply.code < 300 else b""
                    break
                hop = web_url(reply.headers["location"], hop)
                if self._veto(str(hop)):
                    origins = [origin]
                    break
                # After a move to www or https, the file found is the new origin's too.
                if hop.raw_path == b"/robots.txt":
                    origins.append(origin_of(hop))
            else:
                origins = [origin]
        except FetchError as error:
            _raise_if_unreachable(error if hop == first else _after_redirect(error, first, hop))
        robots = Robots(body)
        for each in origins:
            self._robots[each] = robots
            self._client.robots.put(each, robots)
        return robots


def _after_redirect(error: FetchError, first: httpx.URL, hop: httpx.URL) -> FetchError:
    """The site itself has answered, so the fault is that its robots.txt cannot be read."""
    is_own = pace_key(hop) == pace_key(first) and error.status != SiteStatus.DEAD
    if is_own or error.http_status:
        return error
    is_unsafe = error.status == SiteStatus.UNSAFE_ADDRESS
    return FetchError(
        error.status if is_unsafe else SiteStatus.ROBOTS_DENIED,
        error.kind,
        f"robots.txt redirects to {origin_of(hop)}, which cannot be read: {error.reason}",
        temporary=error.temporary,
        retry_in=error.retry_in,
        led_to=str(hop),
    )


def _raise_if_unreachable(error: FetchError) -> None:
    """A robots.txt that is absent or withheld (4xx) allows everything; any other fault, nothing."""
    code = error.http_status
    if code is None or code == 429 or error.kind == "challenge":
        raise error
    if 500 <= code < 600:
        reason = f"robots.txt answers HTTP {code}"
        raise FetchError(
            SiteStatus.ROBOTS_DENIED, "robots", reason, temporary=True, http_status=code
        )


def _failure(url: str, error: FetchError) -> Fetched:
    # The traceback would keep every frame's body alive.
    error.__traceback__ = error.__context__ = None
    return Fetched(url=url, error=error, http_status=error.http_status)


def _is_redirect(reply: Reply) -> bool:
    return reply.code in _REDIRECTS and "location" in reply.headers


def _result(url: str, reply: Reply, max_bytes: int, *, is_conditional: bool) -> Fetched:
    code = reply.code
    if len(reply.body) > max_bytes:
        return Fetched(url=url, error=too_large(max_bytes), http_status=code)
    if code >= 300 and not (code == 304 and is_conditional):
        raise FetchError(SiteStatus.HTTP_ERROR, f"http_{code}", f"HTTP {code}", http_status=code)
    return Fetched(url=url, http_status=code, headers=reply.headers, body=reply.body)
