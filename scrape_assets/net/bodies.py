"""Reading a body within a limit that holds after decompression."""

import asyncio
import re
import zlib
from collections.abc import Callable

import brotli
import httpx

from scrape_assets.core.status import SiteStatus
from scrape_assets.net.replies import FetchError
from scrape_assets.net.traffic import Traffic

ACCEPT_ENCODING = "gzip, deflate, br"
_GZIP_MAGIC = b"\x1f\x8b"
_END_OF_PAGE = re.compile(rb"</(?:html|body)>", re.IGNORECASE)
_TAIL_BYTES = 2000
# How long the rest of a declared length is waited for, before and after the page's end.
_STALL_SECONDS = 10
_STALL_AT_END_SECONDS = 2


class ShortBodyError(httpx.ReadError):
    """The body ended before its framing said it would, and does not look whole."""

    def __init__(self, body: bytes) -> None:
        super().__init__("the connection closed early, or stalled")
        self.body = body


async def read_body(response: httpx.Response, limit: int, traffic: Traffic) -> bytes:
    """The decoded body. If it is longer than `limit`, reading stops at `limit` + 1 bytes."""
    encoding = response.headers.get("content-encoding", "").lower()
    length = response.headers.get("content-length", "")
    declared = int(length) if length.isdecimal() else 0
    decode, tail = None, b""
    parts, room = [], limit + 1
    try:
        async with asyncio.timeout(None) as stall:
            async for chunk in response.aiter_raw():
                traffic.bytes_received += len(chunk)
                decode = decode or _decoder(encoding, chunk)
                parts.append(decode(chunk, room)[:room])
                room -= len(parts[-1])
                tail = (tail + parts[-1][-_TAIL_BYTES:])[-_TAIL_BYTES:]
                if room <= 0:
                    break
                # A stream can go on for ever and decompress to nothing.
                if response.num_bytes_downloaded > 2 * limit + 1024:
                    raise too_large(limit)
                if response.num_bytes_downloaded < declared:
                    wait = _STALL_AT_END_SECONDS if _END_OF_PAGE.search(tail) else _STALL_SECONDS
                    stall.reschedule(asyncio.get_running_loop().time() + wait)
    except (zlib.error, brotli.error):
        reason = "the body's compression is broken"
        raise FetchError(SiteStatus.HTTP_ERROR, "bad_reply", reason) from None
    except (httpx.ReadError, TimeoutError):
        # A page cut short could give half an address, but a whole one may just be badly framed.
        if not _END_OF_PAGE.search(tail):
            raise ShortBodyError(b"".join(parts)) from None
    # A site's cache and its server may each compress.
    return gunzipped(b"".join(parts), limit + 1) if "gzip" in encoding else b"".join(parts)


def too_large(limit: int) -> FetchError:
    return FetchError(SiteStatus.TOO_LARGE, "too_large", f"larger than {limit:,} bytes")


def gunzipped(body: bytes, limit: int) -> bytes:
    """Up to `limit` bytes of a file that may be gzipped, as sitemaps may."""
    if not body.startswith(_GZIP_MAGIC):
        return body[:limit]
    try:
        return _Gunzip().decompress(body, limit)
    except zlib.error:
        return b""


class _Gunzip:
    """Reads gzip of several members, as caches send that join compressed fragments."""

    # Each member copies the rest of its chunk, so endless empty ones would take quadratic time.
    _MOST_MEMBERS = 1000

    def __init__(self) -> None:
        self._member = zlib.decompressobj(zlib.MAX_WBITS | 16)
        self._members = 1

    def decompress(self, chunk: bytes, room: int) -> bytes:
        parts = [self._member.decompress(chunk, room)]
        while (room := room - len(parts[-1])) > 0:
            # Anything else after a member is padding, or a stray message from the server.
            if not (rest := self._member.unused_data).startswith(_GZIP_MAGIC):
                break
            if self._members == self._MOST_MEMBERS:
                raise zlib.error
            self._member = zlib.decompressobj(zlib.MAX_WBITS | 16)
            self._members += 1
            parts.append(self._member.decompress(rest, room))
        return b"".join(parts)


def _decoder(encoding: str, start: bytes) -> Callable[[bytes, int], bytes]:
    """Servers mislabel plain bodies as gzip, and send deflate with or without its wrapper."""
    if "gzip" in encoding and start[0] == _GZIP_MAGIC[0]:
        return _Gunzip().decompress
    if encoding == "deflate":
        is_wrapped = start[0] & 0x0F == zlib.DEFLATED
        return zlib.decompressobj(zlib.MAX_WBITS if is_wrapped else -zlib.MAX_WBITS).decompress
    if encoding == "br":
        decompressor = brotli.Decompressor()
        return lambda chunk, room: decompressor.process(chunk, output_buffer_limit=room)
    return lambda chunk, room: chunk
