"""One request and its reply: guarded, paced, bounded, and retried after a temporary fault."""

import string
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import quote

import httpx
import tenacity

from scrape_assets.core.status import SiteStatus
from scrape_assets.net.addresses import OVERLOADS, Address
from scrape_assets.net.bodies import ShortBodyError, read_body, too_large
from scrape_assets.net.client import Client
from scrape_assets.net.connection import Connection
from scrape_assets.net.deadline import Deadline
from scrape_assets.net.pacing import Host, Turn
from scrape_assets.net.proxies import Proxy, ProxyDownError
from scrape_assets.net.replies import FetchError, is_page_type, reply_error, retry_after
from scrape_assets.net.resolver import RESOLVER_FAULTS

ATTEMPTS = 3
_BACKOFF = tenacity.wait_exponential(multiplier=1) + tenacity.wait_random(0, 0.5)
_FIRST_BYTE_SECONDS = 20
_ERROR_BODY_BYTES = 64 * 1024
_MAX_COOKIES = 50
_BYTE_FOR_BYTE = "iso-8859-1"
# Faults that are our own decision not to ask, which a retry would only repeat.
_NOT_ASKED = frozenset({"circuit_open", "crawl_delay", "retry_after"})
_LINK_FAULTS = frozenset({"timeout", "no_connection", "dropped", "dns_timeout"})


class PageRequest(NamedTuple):
    url: httpx.URL
    headers: Mapping[str, str]
    max_bytes: int
    pages_only: bool = False
    attempts: int = ATTEMPTS


@dataclass(frozen=True, slots=True)
class Reply:
    code: int
    headers: Mapping[str, str]
    """Names are in lower case."""
    body: bytes
    """One byte longer than was asked for, if there was more."""

    def raise_if_failed(self) -> None:
        if error := reply_error(self.code, self.headers, self.body):
            raise error


def origin_of(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


class SiteConnection:
    """One site's connection, cookies and proxy. It carries one request at a time."""

    def __init__(self, client: Client, site: str) -> None:
        self._client = client
        self._site = site
        self._cookies: httpx.Cookies | None = None
        self._proxy: Proxy | None = None
        self._connection: Connection | None = None
        self._origin = ""
        self._failed_connections = 0
        self._address: Address | None = None
        self._short_body: bytes | None = None
        self._failures: set[tuple[str, Address | None]] = set()
        self.has_failed = False

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection.forget_reply()
            self._connection = None

    async def send(self, request: PageRequest, host: Host, deadline: Deadline) -> Reply:
        """A success or a redirect. Anything else is a `FetchError`."""
        try:
            return await self._attempt(request, host, deadline)
        except FetchError as error:
            first = error
        try:
            return await self._retry(first, request, host, deadline)
        except FetchError as error:
            self._failures.add((error.kind, self._address))
            raise

    def met_our_load(self, *, is_congested: bool) -> bool:
        """Whether a request failed in a way that our own load on something shared explains."""
        resolver = self._client.dialer.address_cache.resolver
        return any(
            (kind in _LINK_FAULTS and is_congested)
            or (kind in RESOLVER_FAULTS and resolver.rate.is_limited)
            or (kind in OVERLOADS and address and address.rate.is_limited)
            for kind, address in self._failures
        )

    async def complete_chain(
        self, url: httpx.URL, deadline: Deadline, download: Callable[[str], Awaitable[bytes]]
    ) -> bool:
        with suppress(FetchError, ProxyDownError, TimeoutError, httpx.TransportError):
            return await self._client.dialer.complete_chain(url, self._proxy, deadline, download)
        return False

    async def _retry(
        self, first: FetchError, request: PageRequest, host: Host, deadline: Deadline
    ) -> Reply:
        """Separate from the first attempt, since tenacity costs as much as a request does."""
        traffic = self._client.traffic

        def should_stop(state: tenacity.RetryCallState) -> bool:
            wait = max(state.upcoming_sleep, host.pause_left)
            return state.attempt_number >= request.attempts or wait >= deadline.left

        async for attempt in tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(_is_retryable),
            wait=_BACKOFF,
            stop=should_stop,
            sleep=deadline.sleep,
            reraise=True,
        ):
            with attempt:
                number = attempt.retry_state.attempt_number
                if number == 1:
                    raise first
                traffic.retried += number == 2
                reply = await self._attempt(request, host, deadline)
        traffic.recovered += 1
        return reply

    async def _attempt(self, request: PageRequest, host: Host, deadline: Deadline) -> Reply:
        try:
            addresses = await self._client.dialer.addresses(request.url, deadline)
            address = addresses[self._failed_connections % len(addresses)]
            self._address = await self._client.address(address)
            async with host.turn(deadline) as turn:
                try:
                    async with self._address.turn(host):
                        reply = await self._by_working_proxy(request, address, turn, deadline)
                        if reply.code >= 300:
                            reply.raise_if_failed()
                    if reply.code < 300:
                        await self._client.backlog.turn()
                        reply.raise_if_failed()
                except FetchError as error:
                    self.has_failed |= error.temporary
                    host.record(error)
                    raise
                host.record(None)
                return reply
        except FetchError as error:
            # A site need not have a robots.txt.
            if not (error.http_status in (404, 410) and request.url.raw_path == b"/robots.txt"):
                self._client.traffic.errors[error.kind] += 1
            raise

    async def _by_working_proxy(
        self, request: PageRequest, address: str, turn: Turn, deadline: Deadline
    ) -> Reply:
        while True:
            self._proxy = self._proxy or await self._client.proxies.pick(self._site)
            try:
                return await self._exchange(request, address, turn, deadline)
            except ProxyDownError:
                self._proxy = None
                self.close()
            except TimeoutError:
                raise deadline.error() from None
            except httpx.TransportError as error:
                dropped = isinstance(error, httpx.ReadError)
                kind = "dropped" if dropped else "bad_reply"
                raise FetchError(
                    SiteStatus.HTTP_ERROR, kind, str(error), temporary=dropped
                ) from None
            finally:
                if self._connection and not self._connection.is_idle:
                    self.close()

    async def _exchange(
        self, request: PageRequest, address: str, turn: Turn, deadline: Deadline
    ) -> Reply:
        traffic, started = self._client.traffic, time.monotonic()
        connection = await self._connect(request.url, address, deadline)
        traffic.requests += 1
        sent_at = time.monotonic()
        async with deadline.running(max(_FIRST_BYTE_SECONDS, deadline.seconds / ATTEMPTS)):
            response = await connection.handle_async_request(self._request(request))
        turn.replied_at = time.monotonic()
        traffic.note_reply(turn.replied_at - sent_at)
        code, headers = response.status_code, _headers_of(response)
        if code == 407 and self._proxy:
            raise self._proxy.rejected()
        self._client.dialer.note_answer(request.url)
        if "retry-after" in headers and code >= 300:
            turn.retry_after = retry_after(headers, datetime.now(UTC))
        if "set-cookie" in headers:
            self._keep_cookies(response)
        try:
            body = await self._read(request, response, deadline)
        finally:
            if request.pages_only and (code < 300 or code == 304):
                self._client.on_page(time.monotonic() - started)
        return Reply(code, headers, body)

    async def _connect(self, url: httpx.URL, address: str, deadline: Deadline) -> Connection:
        origin = origin_of(url)
        if not (self._connection and self._connection.is_idle and self._origin == origin):
            self.close()
            try:
                self._connection = await self._client.dialer.connect(
                    url, address, self._proxy, deadline
                )
            except FetchError:
                self._failed_connections += 1
                raise
            self._origin = origin
        return self._connection

    def _request(self, request: PageRequest) -> httpx.Request:
        headers = {"host": request.url.netloc.decode(), **self._client.headers, **request.headers}
        extensions = {}
        if self._proxy and request.url.scheme == "http":
            headers |= self._proxy.headers
            extensions["target"] = origin_of(request.url).encode() + request.url.raw_path
        built = httpx.Request(
            "GET",
            request.url,
            headers=[(name.encode(), value.encode()) for name, value in headers.items()],
            stream=httpx.ByteStream(b""),
            extensions=extensions,
        )
        if self._cookies:
            built.headers.encoding = _BYTE_FOR_BYTE
            self._cookies.set_cookie_header(built)
        return built

    def _keep_cookies(self, response: httpx.Response) -> None:
        if self._cookies is None or len(self._cookies) > _MAX_COOKIES:
            self._cookies = httpx.Cookies()
        response.headers.encoding = _BYTE_FOR_BYTE
        self._cookies.extract_cookies(response)

    async def _read(
        self, request: PageRequest, response: httpx.Response, deadline: Deadline
    ) -> bytes:
        code = response.status_code
        content_type = response.headers.get("content-type", "")
        if code == 304 or response.has_redirect_location:
            return b""
        if code < 300 and request.pages_only and not is_page_type(content_type):
            reason = f"not a web page but {content_type.partition(';')[0][:60]}"
            raise FetchError(SiteStatus.HTTP_ERROR, "not_a_page", reason, http_status=code)
        length = response.headers.get("content-length", "")
        if (
            code < 300
            and request.pages_only
            and length.isdecimal()
            and int(length) > request.max_bytes
        ):
            raise too_large(request.max_bytes)
        limit = request.max_bytes if code < 300 else _ERROR_BODY_BYTES
        try:
            async with deadline.running():
                return await read_body(response, limit, self._client.traffic)
        except (FetchError, httpx.TransportError) as error:
            if code >= 400:
                return b""  # The status says enough.
            if isinstance(error, ShortBodyError) and self._is_all_there_is(request, error.body):
                return error.body
            raise

    def _is_all_there_is(self, request: PageRequest, body: bytes) -> bool:
        """A fault of the network does not strike twice at one byte, but a wrong length does."""
        is_repeated, self._short_body = body == self._short_body, body or None
        return is_repeated and (not request.pages_only or body.rstrip().endswith(b">"))


def _headers_of(response: httpx.Response) -> dict[str, str]:
    values: dict[str, dict[str, None]] = {}
    for name, value in response.headers.multi_items():
        values.setdefault(name, {})[value] = None
    # A server and the application behind it may each send the same header.
    headers = {name: ", ".join(each) for name, each in values.items()}
    if "location" in values:
        headers["location"] = next(iter(values["location"]))
    if "location" in headers and response.headers.encoding == _BYTE_FOR_BYTE:
        # Not UTF-8, so the server must get back the very bytes that it sent.
        headers["location"] = quote(headers["location"], string.punctuation, _BYTE_FOR_BYTE)
    return headers


def _is_retryable(error: BaseException) -> bool:
    return isinstance(error, FetchError) and error.temporary and error.kind not in _NOT_ASKED
