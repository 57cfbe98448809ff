"""A file on a web server, read in ranges."""

import io
import os

from scrape_assets.net.service import ServiceClient


class RemoteFile(io.RawIOBase):
    def __init__(self, client: ServiceClient, url: str) -> None:
        self._client = client
        self._url = url
        self._position = 0
        self._whole: bytes | None = None
        self.size = 0
        self.validator = ""
        """Changes when the file does, if the server tells."""
        self._fetch(0, 1)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origins = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self.size}
        self._position = origins[whence] + offset
        return self._position

    def read(self, size: int = -1) -> bytes:
        end = self.size if size < 0 else min(self.size, self._position + size)
        data = self._fetch(self._position, end) if end > self._position else b""
        self._position += len(data)
        return data

    def _fetch(self, start: int, end: int) -> bytes:
        if self._whole is None:
            headers = {"Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
            reply = self._client.request("GET", self._url, headers=headers)
            self.validator = reply.headers.get("etag") or reply.headers.get("last-modified", "")
            total = reply.headers.get("content-range", "").rpartition("/")[2]
            if reply.status == 206 and total.isdecimal():
                self.size = int(total)
                return reply.body
            if reply.status != 200:
                raise OSError(f"HTTP {reply.status}")
            # A server without ranges has sent everything.
            self._whole, self.size = reply.body, len(reply.body)
        return self._whole[start:end]
