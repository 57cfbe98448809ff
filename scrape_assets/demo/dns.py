"""A DNS server on loopback, for the demo, the tests and the benchmarks."""

import asyncio
import socket
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Self

import dns.exception
import dns.message
import dns.rcode
import dns.rdata
import dns.rdatatype
import dns.rrset

from scrape_assets.demo.limits import RateLimit

_TTL = 300
_RECEIVE_BUFFER = 4 << 20


@dataclass(frozen=True, slots=True, kw_only=True)
class Records:
    """What one name holds. A type that it lacks gets an empty answer (NODATA)."""

    a: Sequence[str] = ()
    aaaa: Sequence[str] = ()
    mx: Sequence[tuple[int, str]] = ()
    """Preference and host. `(0, ".")` is a null MX."""
    fault: Literal["servfail", "refused", "silence"] | None = None
    fault_types: Sequence[str] = ("A", "AAAA", "MX")

    def texts(self, record_type: str) -> Sequence[str]:
        if record_type == "MX":
            return [f"{preference} {host.rstrip('.')}." for preference, host in self.mx]
        return {"A": self.a, "AAAA": self.aaaa}.get(record_type, ())


@lru_cache(maxsize=1024)
def _rdata(record_type: str, text: str) -> dns.rdata.Rdata:
    return dns.rdata.from_text("IN", record_type, text)


class DnsServer:
    """Answers over UDP on an ephemeral port of 127.0.0.1 while its `with` block lasts.

    Names are lower case, without the last dot. One that is not in `records` is put to
    `fallback`, and gets NXDOMAIN if that gives None. Every attribute may change while it runs.
    """

    def __init__(
        self,
        records: dict[str, Records] | None = None,
        *,
        fallback: Callable[[str], Records | None] = lambda name: None,
        latency: float = 0,
        limit: RateLimit | None = None,
    ) -> None:
        self.records = dict(records or {})
        self.fallback = fallback
        self.latency = latency
        self.limit = limit
        """Questions above it are dropped."""
        self.queries: list[tuple[str, str]] = []
        """The name and type of each question, in order."""

    def __enter__(self) -> Self:
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        # Hundreds of questions arrive at once; the default buffer would drop some. Where Linux
        # lowers a size that is over its limit, macOS refuses it.
        with suppress(OSError):
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
        self._socket.bind(("127.0.0.1", 0))
        self._socket.setblocking(False)
        self.address: tuple[str, int] = self._socket.getsockname()
        self._loop = asyncio.SelectorEventLoop()
        self._loop.add_reader(self._socket, self._receive)
        self._thread = threading.Thread(target=self._loop.run_forever, name="dns", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._socket.close()

    @property
    def setting(self) -> str:
        """The value of SCRAPE_ASSETS_DNS_SERVERS that names this server."""
        return "{}:{}".format(*self.address)

    def _receive(self) -> None:
        try:
            wire, client = self._socket.recvfrom(4096)
            reply = self._answer(dns.message.from_wire(wire))
        except (OSError, dns.exception.DNSException):
            return
        if reply is not None:
            self._loop.call_later(self.latency, self._socket.sendto, reply.to_wire(), client)

    def _answer(self, query: dns.message.Message) -> dns.message.Message | None:
        if not query.question or (self.limit and not self.limit.allows()):
            return None
        question = query.question[0]
        name = question.name.to_text(omit_final_dot=True).lower()
        record_type = dns.rdatatype.to_text(question.rdtype)
        self.queries.append((name, record_type))

        reply = dns.message.make_response(query, recursion_available=True)
        records = self.records.get(name) or self.fallback(name)
        if records is None:
            reply.set_rcode(dns.rcode.NXDOMAIN)
        elif records.fault and record_type in records.fault_types:
            if records.fault == "silence":
                return None
            reply.set_rcode(dns.rcode.from_text(records.fault))
        elif texts := records.texts(record_type):
            values = [_rdata(record_type, text) for text in texts]
            reply.answer.append(dns.rrset.from_rdata_list(question.name, _TTL, values))
        return reply
