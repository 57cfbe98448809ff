"""Reading a body within a limit that holds after decompression."""

import zlib
from collections.abc import Callable

import brotli
import httpx

from scrape_assets.core.status import SiteStatus
from scrape_assets.net.replies import FetchError

ACCEPT_ENCODING = "gzip, deflate, br"
_GZIP_MAGIC = b"\x1f\x8b"


async def read_body(response: httpx.Response, limit: int) -> bytes:
    """The decoded body. If it is longer than `limit`, reading stops at `limit` + 1 bytes."""
    encoding = response.headers.get("content-encoding", "").lower()
    decode = None
    parts, room = [], limit + 1
    try:
        async for chunk in response.aiter_raw():
            decode = decode or _decoder(encoding, chunk)
            parts.append(decode(chunk, room)[:room])
            room -= len(parts[-1])
            if room <= 0:
                break
            # A stream can go on for ever and decompress to nothing.
            if response.num_bytes_downloaded > 2 * limit + 1024:
                raise too_large(limit)
    except (zlib.error, brotli.error):
        reason = "the body's compression is broken"
        raise FetchError(SiteStatus.HTTP_ERROR, "bad_reply", reason) from None
    except httpx.ReadError:
        # A page cut short could give half an address, but a whole one may just be badly framed.
        if not b"".join(parts).rstrip().lower().endswith(b"</html>"):
            raise
    # A site's cache and its server may each compress.
    return gunzipped(b"".join(parts), limit + 1) if "gzip" in encoding else b"".join(parts)


def too_large(limit: int) -> FetchError:
    return FetchError(SiteStatus.TOO_LARGE, "too_large", f"larger than {limit:,} bytes")


def gunzipped(body: bytes, limit: int) -> bytes:
    """Up to `limit` bytes of a file that may be gzipped, as sitemaps may."""
    if not body.startswith(_GZIP_MAGIC):
        return body[:limit]
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, limit)
    except zlib.error:
        return b""


def _decoder(encoding: str, start: bytes) -> Callable[[bytes, int], bytes]:
    """Servers mislabel plain bodies as gzip, and send deflate with or without its wrapper."""
    if "gzip" in encoding and start[0] == _GZIP_MAGIC[0]:
        return zlib.decompressobj(zlib.MAX_WBITS | 16).decompress
    if encoding == "deflate":
        is_wrapped = start[0] & 0x0F == zlib.DEFLATED
        return zlib.decompressobj(zlib.MAX_WBITS if is_wrapped else -zlib.MAX_WBITS).decompress
    if encoding == "br":
        decompressor = brotli.Decompressor()
        return lambda chunk, room: decompressor.process(chunk, output_buffer_limit=room)
    return lambda chunk, room: chunk
