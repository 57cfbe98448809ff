"""The messages in the bucket: compressed JSON, after a line that names the release."""

from importlib.metadata import version
from typing import Self

import zstandard
from pydantic import BaseModel, ConfigDict

from scrape_assets.core.errors import AbortError
from scrape_assets.pipeline.crawl.readings import ReadingOptions
from scrape_assets.pipeline.crawl.shard import ShardReport
from scrape_assets.pipeline.crawl.store import PageCopy, SiteRecord
from scrape_assets.pipeline.crawl.tasks import CrawlShard
from scrape_assets.pipeline.extraction.shard import ReadingReport, ReadingTask

_RELEASE = f"scrape-assets {version('scrape-assets')}".encode()


class _Payload(BaseModel):
    model_config = ConfigDict(
        ser_json_bytes="base64", val_json_bytes="base64", hide_input_in_errors=True
    )

    def packed(self) -> bytes:
        # SQLite gives back flags as numbers, which the reader takes as they are.
        content = self.model_dump_json(warnings=False).encode()
        return _RELEASE + b"\n" + zstandard.compress(content, 1)

    @classmethod
    def unpacked(cls, payload: bytes) -> Self:
        release, _, content = payload.partition(b"\n")
        if release != _RELEASE:
            raise AbortError("the coordinator and its workers need one release of scrape-assets")
        return cls.model_validate_json(zstandard.decompress(content))


class StoredSite(_Payload):
    record: SiteRecord
    copies: dict[str, PageCopy | None]


class ReadSite(_Payload):
    site: str
    lines: list[bytes]
    """JSON Lines for each kind of row."""
    report: ReadingReport


class ReadingOrder(_Payload):
    tasks: list[ReadingTask]
    options: ReadingOptions


class Order(_Payload):
    """One shard's work, with all that the coordinator has stored of its sites."""

    crawl: CrawlShard | None = None
    reading: ReadingOrder | None = None
    stored: list[StoredSite]


class Results(_Payload):
    """What a shard has finished since its last payload."""

    worker: str
    crawled: list[StoredSite]
    read: list[ReadSite]
    report: ShardReport | None = None
    abort: str | None = None
    """Why the whole run is to stop."""
