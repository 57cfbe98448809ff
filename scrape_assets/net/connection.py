"""One HTTP/1.1 connection, as an httpx transport.

httpx's own transport costs several times the processor time of this one, and refuses sloppy replies
that browsers read. The parsing is left to llhttp.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from typing import cast

import httptools
import httpx

_MAX_HEAD_BYTES = 256 * 1024
_MAX_UNREAD_BYTES = 1024 * 1024
_END_OF_HEAD = re.compile(rb"\r?\n\r?\n")
_HEADER_LINE = re.compile(rb"[\w-]+:")


def _tidied(message: bytes) -> bytes | None:
    """A reply less its malformed and repeated header lines. None until its headers are all in."""
    head, *rest = _END_OF_HEAD.split(message, maxsplit=1)
    if not rest:
        return None
    status_line, *lines = head.splitlines()
    kept = {line.lower(): line for line in lines if _HEADER_LINE.match(line)}
    return b"\r\n".join([status_line, *kept.values(), b"", *rest])


class _Reply(httpx.AsyncByteStream):
    """One response as it arrives. The `on_` methods are the parser's callbacks."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._parser = self._new_parser()
        self._start = b""
        """All that has arrived, until the headers are read."""
        self._is_untidy = False
        self.status = 0
        self.headers: list[tuple[bytes, bytes]] = []
        self.complete = False
        self.reusable = False
        self._chunks: list[bytes] = []
        self._unread = 0
        self._error: httpx.TransportError | None = None
        self._changed = asyncio.Event()

    def _new_parser(self) -> httptools.HttpResponseParser:
        parser = httptools.HttpResponseParser(self)
        # As forgiving as a browser. A connection serves one site, so a misread harms no other.
        parser.set_dangerous_leniencies(
            lenient_headers=True,
            lenient_chunked_length=True,
            lenient_data_after_close=True,
            lenient_optional_cr_before_lf=True,
            lenient_spaces_after_chunk_size=True,
        )
        return parser

    def feed(self, data: bytes) -> None:
        self._unread += len(data)
        try:
            self._parse(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            self._error = httpx.RemoteProtocolError("the reply is not HTTP")
        if not self.status and self._unread > _MAX_HEAD_BYTES:
            self._error = httpx.RemoteProtocolError("the reply's headers do not end")
        if self._error:
            self._transport.abort()
        elif self._unread > _MAX_UNREAD_BYTES:
            self._transport.pause_reading()
        self._changed.set()

    def _parse(self, data: bytes) -> None:
        """Browsers skip a bad header line where llhttp stops, so it gets a second, tidy copy."""
        if not self.status:
            self._start += data
        if not self._is_untidy:
            try:
                self._parser.feed_data(data)
            except httptools.HttpParserError:
                if not self._start.startswith(b"HTTP/"):
                    raise
                self._is_untidy = True
        if self._is_untidy and (tidy := _tidied(self._start)):
            self._parser, self._is_untidy = self._new_parser(), False
            self.headers.clear()
            self._parser.feed_data(tidy)

    def end(self) -> None:
        names = {name.lower() for name, _ in self.headers}
        if (
            self.status
            and not self._error
            and not names & {b"content-length", b"transfer-encoding"}
        ):
            self.complete = True
        self._error = self._error or httpx.ReadError("the connection closed early")
        self._changed.set()

    def on_header(self, name: bytes, value: bytes) -> None:
        if not self.status:
            self.headers.append((name, value.strip()))

    def on_headers_complete(self) -> None:
        status = self._parser.get_status_code()
        if status < 200 and not self.status:
            self.headers.clear()
        else:
            self.status, self._start = self.status or status, b""

    def on_body(self, chunk: bytes) -> None:
        if not self.complete:
            self._chunks.append(chunk)

    def on_message_complete(self) -> None:
        if self.status:
            self.complete, self.reusable = True, self._parser.should_keep_alive()

    async def wait(self) -> None:
        if self._error:
            raise self._error
        self._changed.clear()
        await self._changed.wait()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while self._chunks or not self.complete:
            if self._unread > _MAX_UNREAD_BYTES and not self._transport.is_closing():
                self._transport.resume_reading()
            self._unread = 0
            if self._chunks:
                chunks, self._chunks = self._chunks, []
                yield b"".join(chunks)
            else:
                await self.wait()

    def discard(self) -> None:
        # The parser refers back to this object, and the cycle would keep its buffers alive.
        del self._parser


class Connection(asyncio.Protocol, httpx.AsyncBaseTransport):
    """Carries requests without a body, one after another."""

    def __init__(self) -> None:
        self._reply: _Reply | None = None
        self._is_open = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._is_open = True

    def data_received(self, data: bytes) -> None:
        if self._reply and not self._reply.complete:
            self._reply.feed(data)
        else:
            self.close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._is_open = False
        if self._reply:
            self._reply.end()

    @property
    def is_idle(self) -> bool:
        """Whether it is open and can take a request."""
        return self._is_open and (self._reply is None or self._reply.reusable)

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        """Send `request`, and return once the headers are in. The body is left to stream."""
        self.forget_reply()
        if not self._is_open:
            raise httpx.ReadError("the connection closed early")
        reply = self._reply = _Reply(self.transport)
        target = request.extensions.get("target", request.url.raw_path)
        lines = [b"%b %b HTTP/1.1" % (request.method.encode(), target)]
        lines += [b"%b: %b" % header for header in request.headers.raw]
        if any(b"\n" in line or b"\r" in line for line in lines):
            raise httpx.LocalProtocolError("a request header holds a line break")
        self.transport.write(b"\r\n".join([*lines, b"", b""]))
        while not reply.status:
            await reply.wait()
        return httpx.Response(reply.status, headers=reply.headers, stream=reply, request=request)

    def forget_reply(self) -> None:
        if self._reply:
            self._reply.discard()
            self._reply = None

    def close(self) -> None:
        self._is_open = False
        self.transport.abort()
