"""A paced, retrying client for the listing services.

Their URLs are the user's own settings, so the crawler's address guard does not apply.
"""

import json
import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from http import HTTPStatus
from ipaddress import ip_address
from time import sleep
from typing import Any, Self
from urllib.parse import urlsplit
from urllib.request import getproxies

import httpx
import tenacity

from scrape_assets.core.errors import AbortError
from scrape_assets.core.wording import Phrase
from scrape_assets.net.config import tls_context
from scrape_assets.net.replies import retry_after
from scrape_assets.net.usage import Meter

MAX_REPLY_BYTES = 256 * 2**20
_CONNECT_SECONDS = 15
_DEADLINE_SECONDS = 600
_LONGEST_WAIT_SECONDS = 300
_ATTEMPTS = 5
# Enough doublings to outlast a quota that is counted by the minute.
_ATTEMPTS_WHEN_LIMITED = 7
_TEMPORARY_STATUSES = frozenset({500, 502, 503, 504})
_UNUSABLE_PROXY = (
    "cannot be asked: HTTPS_PROXY, HTTP_PROXY and ALL_PROXY must each be an http:// or https://"
    " address, and NO_PROXY a list of hosts"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Service:
    name: str
    silence_seconds: float = 60
    """How long it may think before it answers."""
    limited_wait: float | None = 0
    """The least pause after a 429 that names none. None takes a 429 as final."""


@dataclass(frozen=True, slots=True)
class ServiceReply:
    status: int
    headers: Mapping[str, str]
    body: bytes

    def json(self) -> Any:
        """None if the body is not JSON."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None


class _TemporaryError(Exception):
    def __init__(self, cause: str, *, wait: float = 0, attempts: int = _ATTEMPTS) -> None:
        super().__init__(cause)
        self.wait = wait
        self.attempts = attempts


class ServiceClient:
    def __init__(
        self, service: Service, *, user_agent: str, offline: bool, meter: Meter | None = None
    ) -> None:
        self._service = service
        self._offline = offline
        self._meter = meter
        self._user_agent = user_agent
        self._tls = tls_context()
        self._clients: dict[bool, httpx.Client] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for client in self._clients.values():
            client.close()

    def can_reach(self, url: str) -> bool:
        return not self._offline or is_loopback(url)

    def check_reachable(self, url: str) -> None:
        if not self.can_reach(url):
            raise AbortError(
                f"this search is not cached, and an offline run cannot ask {self._service.name} "
                f"at {host_of(url)}: run it once without {Phrase.OFFLINE}"
            )

    def request(
        self,
        method: str,
        url: str,
        *,
        is_whole: Callable[[ServiceReply], bool] = lambda reply: True,
        **content: Any,
    ) -> ServiceReply:
        """The first reply that a retry would not change. `is_whole` can reject a broken 200."""
        self.check_reachable(url)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_TemporaryError),
            stop=lambda state: state.attempt_number >= _fault(state).attempts,
            wait=lambda state: max(_fault(state).wait, 2 ** (state.attempt_number - 1)),
            sleep=sleep,
            reraise=True,
        )
        try:
            return retrying(self._attempt, method, url, is_whole, content)
        except _TemporaryError as fault:
            raise self._failure(url, f"{fault}; try again later") from None

    def _attempt(
        self,
        method: str,
        url: str,
        is_whole: Callable[[ServiceReply], bool],
        content: Mapping[str, Any],
    ) -> ServiceReply:
        with self._meter.turn() if self._meter else nullcontext() as usage:
            reply = self._exchange(method, url, content)
            if usage:
                usage.received_bytes += len(reply.body)
        limited_wait = self._service.limited_wait if reply.status == 429 else None
        if limited_wait is not None or reply.status in _TEMPORARY_STATUSES:
            wait = retry_after(reply.headers, datetime.now(UTC)) or limited_wait or 0
            if wait > _LONGEST_WAIT_SECONDS:
                raise self._failure(url, f"asks to be left alone for {wait / 60:.0f} minutes")
            attempts = _ATTEMPTS if limited_wait is None else _ATTEMPTS_WHEN_LIMITED
            cause = f"keeps answering HTTP {reply.status} {HTTPStatus(reply.status).phrase}"
            raise _TemporaryError(cause, wait=wait, attempts=attempts)
        if reply.status == 200 and not is_whole(reply):
            raise _TemporaryError("keeps sending something other than results")
        return reply

    def _exchange(self, method: str, url: str, content: Mapping[str, Any]) -> ServiceReply:
        client = self._client_for(url)
        deadline = time.monotonic() + _DEADLINE_SECONDS
        body = bytearray()
        try:
            # A POST may carry a key, which must not follow a redirect to another host.
            with client.stream(method, url, follow_redirects=method == "GET", **content) as reply:
                for chunk in reply.iter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise self._failure(url, f"sent more than {MAX_REPLY_BYTES // 2**20} MB")
                    if time.monotonic() > deadline:
                        raise self._failure(url, "is too slow in sending its reply")
                return ServiceReply(reply.status_code, reply.headers, bytes(body))
        except httpx.TimeoutException:
            raise _TemporaryError("does not answer in time") from None
        except (httpx.NetworkError, httpx.RemoteProtocolError, httpx.DecodingError) as error:
            raise _TemporaryError(f"cannot be reached ({error})") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            # The text of these may quote a header.
            raise self._failure(url, f"cannot be asked ({type(error).__name__})") from None

    def _client_for(self, url: str) -> httpx.Client:
        # A proxy from the environment cannot reach this machine's own servers.
        trust_env = not is_loopback(url)
        if trust_env not in self._clients:
            try:
                self._clients[trust_env] = httpx.Client(
                    verify=self._tls,
                    trust_env=trust_env,
                    headers={"User-Agent": self._user_agent, "Accept-Encoding": "gzip"},
                    timeout=httpx.Timeout(self._service.silence_seconds, connect=_CONNECT_SECONDS),
                    event_hooks={"request": [lambda each: self.check_reachable(str(each.url))]},
                )
            # The first is for a SOCKS proxy. The text of the others may quote a password.
            except (ImportError, ValueError, httpx.InvalidURL):
                raise self._failure(url, _UNUSABLE_PROXY) from None
        return self._clients[trust_env]

    def _failure(self, url: str, cause: str) -> AbortError:
        return AbortError(f"{self._service.name} at {host_of(url)} {cause}")


def host_of(url: str) -> str:
    """The part of a URL that is safe to show: a key or password may be in the rest."""
    return urlsplit(url).netloc.rpartition("@")[2]


def with_path(url: str, *steps: str) -> str:
    """`url` ending in `steps`, whether it was given with none, the first few or all of them."""
    parts = urlsplit(url)
    path = parts.path.rstrip("/")
    for given in range(len(steps), 0, -1):
        if path.endswith(ending := "/" + "/".join(steps[:given])):
            path = path.removesuffix(ending)
            break
    return parts._replace(path="/".join((path, *steps))).geturl()


def is_loopback(url: str) -> bool:
    try:
        return ip_address(urlsplit(url).hostname or "").is_loopback
    except ValueError:
        return False


def may_use_proxy(url: str) -> bool:
    """Whether the environment has a proxy for such a URL. The client itself applies NO_PROXY."""
    return not is_loopback(url) and bool(getproxies().keys() & {urlsplit(url).scheme, "all"})


def _fault(state: tenacity.RetryCallState) -> Any:
    return state.outcome and state.outcome.exception()
