"""A loopback web: virtual hosts over HTTP and HTTPS, with faults on demand and a request log."""

import asyncio
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from http.client import responses
from typing import Literal, Self, TypeAlias
from urllib.parse import urlsplit

ANY = "*"
"""As a host or a path, stands for all that have no route of their own."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    method: str
    host: str
    path: str
    """With its query."""
    headers: Mapping[str, str]
    """Names are in lower case."""
    body: bytes
    secure: bool
    at: float
    """When it arrived, by `time.monotonic`."""


@dataclass(frozen=True, slots=True)
class CannedReply:
    body: str | bytes = ""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    content_type: str | None = "text/html; charset=utf-8"
    delay: float = 0
    fault: Literal["hang", "reset", "drip", "cut", "raw"] | None = None
    """Never answer; drop the connection; send a byte a second without end; send half the body;
    or send the body alone, as if it were the whole HTTP message."""


Route: TypeAlias = "str | bytes | CannedReply | list[Route] | Callable[[Request], Route]"
"""A page; replies given in turn, the last for good; or a function of the request."""

_NOT_FOUND = CannedReply("<h1>Not found</h1>", 404)


def redirect(location: str, status: int = 301) -> CannedReply:
    return CannedReply(status=status, headers={"Location": location})


class Web:
    """Serves from a thread of its own while its `with` block lasts. HTTPS needs `tls`."""

    def __init__(
        self, *, address: str = "127.0.0.1", port: int = 0, tls: ssl.SSLContext | None = None
    ) -> None:
        self.address = address
        self.port = port
        self.tls_port = 0
        self.log: list[Request] = []
        self._tls = tls
        self._hosts: dict[str, dict[str, Route]] = {}
        self._servers: list[asyncio.Server] = []
        self._writers: set[asyncio.StreamWriter] = set()

    def add(self, host: str, routes: Mapping[str, Route]) -> str:
        """Serve `routes` (by path, with or without a query) on `host`, and give its home URL."""
        self._hosts.setdefault(host, {}).update(routes)
        return self.url(host)

    def url(self, host: str, path: str = "/", *, secure: bool = False) -> str:
        if secure:
            return f"https://{host}:{self.tls_port}{path}"
        return f"http://{host}:{self.port}{path}"

    def requests(self, host: str) -> list[Request]:
        return [request for request in self.log if request.host == host]

    def paths(self, host: str) -> list[str]:
        return [request.path for request in self.requests(host)]

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self._loop.run_until_complete(self._listen())
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        asyncio.run_coroutine_threadsafe(self._hang_up(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _listen(self) -> None:
        self.port = await self._open(self.port, None)
        if self._tls:
            self.tls_port = await self._open(0, self._tls)

    async def _open(self, port: int, tls: ssl.SSLContext | None) -> int:
        serve = partial(self._serve, secure=tls is not None)
        server = await asyncio.start_server(serve, self.address, port, ssl=tls, backlog=2048)
        self._servers.append(server)
        return int(server.sockets[0].getsockname()[1])

    async def _hang_up(self) -> None:
        for server in self._servers:
            server.close()
        for writer in self._writers:
            writer.transport.abort()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _serve(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, *, secure: bool
    ) -> None:
        self._writers.add(writer)
        with suppress(OSError, EOFError, asyncio.LimitOverrunError, asyncio.CancelledError):
            while request := await _read_request(reader, secure=secure):
                self.log.append(request)
                if not await _send(self._reply_to(request), reader, writer):
                    break
        self._writers.discard(writer)
        writer.close()

    def _reply_to(self, request: Request) -> CannedReply:
        routes = self._hosts.get(request.host) or self._hosts.get(ANY, {})
        paths = (request.path, request.path.partition("?")[0], ANY)
        route: Route = next((routes[path] for path in paths if path in routes), _NOT_FOUND)
        while not isinstance(route, CannedReply):
            if isinstance(route, list):
                route = route.pop(0) if len(route) > 1 else route[0]
            else:
                route = route(request) if callable(route) else CannedReply(route)
        return route


async def _read_request(reader: asyncio.StreamReader, *, secure: bool) -> Request | None:
    first = await reader.read(1)
    # Anything else is the end of the stream, or a TLS greeting sent to the plain port.
    if not first.isalpha():
        return None
    head = first + await reader.readuntil(b"\r\n\r\n")
    start, *lines = head.decode("latin-1").rstrip().split("\r\n")
    method, path, _ = start.split(" ", 2)
    fields = (line.partition(":") for line in lines)
    headers = {name.lower(): value.strip() for name, _, value in fields}
    return Request(
        method=method,
        host=urlsplit(f"//{headers.get('host', '')}").hostname or "",
        path=path,
        headers=headers,
        secure=secure,
        at=time.monotonic(),
        body=await reader.readexactly(int(headers.get("content-length", 0))),
    )


async def _send(
    reply: CannedReply, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> bool:
    """Answer, and say whether the connection can take another request."""
    await asyncio.sleep(reply.delay)
    body = reply.body.encode() if isinstance(reply.body, str) else reply.body
    match reply.fault:
        case None:
            writer.write(_head(reply, len(body)) + body)
        case "hang":
            await reader.read()
        case "reset":
            writer.transport.abort()
        case "cut":
            writer.write(_head(reply, len(body)) + body[: len(body) // 2])
        case "raw":
            writer.write(body)
        case "drip":
            writer.write(_head(reply, None))
            while not writer.is_closing():
                writer.write(b" ")
                await asyncio.sleep(1)
    await writer.drain()
    return reply.fault is None


def _head(reply: CannedReply, length: int | None) -> bytes:
    headers = {"Content-Type": reply.content_type, "Content-Length": length, **reply.headers}
    lines = [
        f"HTTP/1.1 {reply.status} {responses.get(reply.status, 'Unknown')}",
        *(f"{name}: {value}" for name, value in headers.items() if value is not None),
    ]
    return "\r\n".join([*lines, "", ""]).encode()
