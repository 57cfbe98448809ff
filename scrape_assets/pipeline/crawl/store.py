"""Stored pages: the crawl's checkpoint, and its cache between runs and campaigns.

Sites are spread over a fixed number of SQLite files by a hash of their host. A shard is a set of
these buckets, so one machine's workers never write the same file.
"""

import threading
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, Self

import zstandard

from scrape_assets.core.home import Home
from scrape_assets.core.sqlite import DamagedFileError, Database
from scrape_assets.core.status import SiteStatus

BUCKETS = 32
HOME = ""
"""The key of a site's home page, whichever URL a campaign lists. Other pages go by their URL."""
Role = Literal["contact", "menu", "file", "unread"]
"""A likely page; an ordinary one; a script or a fragment; a likely page that found no room."""
PAGE_ROLES: tuple[Role, ...] = ("contact", "menu")

SCHEMA = (
    """
    CREATE TABLE sites (
        site TEXT PRIMARY KEY, region TEXT, page_limit INTEGER NOT NULL, interval REAL
    ) WITHOUT ROWID;
    CREATE TABLE pages (
        site TEXT, key TEXT, status TEXT NOT NULL, fetched_at REAL NOT NULL, final_url TEXT,
        http_status INTEGER, reason TEXT, temporary INTEGER NOT NULL,
        needs_rendering INTEGER NOT NULL, rank INTEGER, PRIMARY KEY (site, key)
    ) WITHOUT ROWID;
    CREATE TABLE copies (
        site TEXT, key TEXT, url TEXT NOT NULL, read_at REAL NOT NULL, form TEXT NOT NULL,
        content_type TEXT NOT NULL, etag TEXT, last_modified TEXT, packed BLOB NOT NULL,
        PRIMARY KEY (site, key)
    );
    CREATE INDEX copies_by_age ON copies (read_at)
    """,
    # Without a limit, each site is searched anew by the next run that is online.
    """
    ALTER TABLE pages ADD COLUMN role TEXT NOT NULL DEFAULT 'contact';
    UPDATE sites SET page_limit = 0
    """,
    "ALTER TABLE copies ADD COLUMN reading BLOB",
)


class PageOutcome(NamedTuple):
    """The outcome of the last request for a page. Times are seconds since the epoch."""

    status: str
    fetched_at: float
    final_url: str | None = None
    http_status: int | None = None
    reason: str | None = None
    temporary: bool = False
    """Whether the next run asks again: a passing fault, or a temporary redirect to another site."""
    needs_rendering: bool = False
    rank: int | None = None
    """Its place in the last search of the site, from 1."""
    role: Role = "contact"

    @property
    def is_ok(self) -> bool:
        return self.status == SiteStatus.OK


class PageCopy(NamedTuple):
    """A page as it was last read. It outlives a later failure."""

    url: str
    read_at: float
    form: Literal["page", "findings"]
    """The body itself, or only what extraction found in a body that may not be kept."""
    content_type: str
    etag: str | None
    last_modified: str | None
    packed: bytes
    reading: bytes | None = None
    """What the crawl extracted from the body, which spares extraction the work."""

    def unpack(self) -> bytes:
        return zstandard.decompress(self.packed)


class _Packer(threading.local):
    """Making a compressor takes half as long as packing a page, and threads cannot share one."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(1, write_checksum=True).compress


_PACKER = _Packer()


def pack(body: bytes) -> bytes:
    # The result sits in a buffer as large as the body, until it is copied out.
    return bytes(memoryview(_PACKER.compress(body)))


@dataclass(slots=True)
class SiteRecord:
    site: str
    region: str | None = None
    """The phone region that it was last crawled for."""
    page_limit: int = 0
    """How many pages its contact pages were chosen for."""
    interval: float | None = None
    """The seconds between requests that it needs, if that is more than usual."""
    pages: dict[str, PageOutcome] = field(default_factory=dict)

    @property
    def working_url(self) -> str | None:
        """Where the home page was read, unless that is in doubt."""
        home = self.pages.get(HOME)
        return home.final_url if home and home.is_ok and not home.temporary else None


class StoredSites(Protocol):
    def record(self, site: str) -> SiteRecord: ...

    def copy(self, site: str, key: str) -> PageCopy | None: ...


class SiteStore(StoredSites, Protocol):
    """As much of a `CrawlStore` as the work on a shard needs."""

    def save(self, record: SiteRecord, copies: Mapping[str, PageCopy | None]) -> None: ...


def bucket_of(site: str, buckets: int = BUCKETS) -> int:
    host = site.partition("/")[0].partition(":")[0]
    return zlib.crc32(host.encode()) % buckets


def pages_folder(home: Home) -> Path:
    return home.folder("crawl", "pages")


class CrawlStore:
    """The buckets in `folder`, opened as they are needed. For one thread."""

    def __init__(self, folder: Path) -> None:
        self._paths = [folder / f"{bucket:02}.sqlite" for bucket in range(BUCKETS)]
        self._open: dict[int, Database] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._open:
            self._open.popitem()[1].connection.close()

    def path(self, bucket: int) -> Path:
        return self._paths[bucket]

    def record(self, site: str) -> SiteRecord:
        """What is known of `site`; a record without pages if nothing is."""
        bucket = bucket_of(site)
        query = "SELECT * FROM sites WHERE site = ?"
        if not (found := self._select(bucket, query, site)):
            return SiteRecord(site)
        record = SiteRecord(*found[0])
        rows = self._select(bucket, "SELECT * FROM pages WHERE site = ?", site)
        record.pages = {row[1]: PageOutcome(*row[2:]) for row in rows}
        return record

    def copy(self, site: str, key: str) -> PageCopy | None:
        query = "SELECT * FROM copies WHERE site = ? AND key = ?"
        rows = self._select(bucket_of(site), query, site, key)
        return PageCopy(*rows[0][2:]) if rows else None

    def verify(self, site: str) -> None:
        """Raise DamagedFileError unless the site's copies are whole, which SQLite cannot tell."""
        bucket = bucket_of(site)
        for (packed,) in self._select(bucket, "SELECT packed FROM copies WHERE site = ?", site):
            try:
                zstandard.decompress(packed)
            except (zstandard.ZstdError, MemoryError, TypeError):
                raise DamagedFileError(self.path(bucket)) from None

    def sites(self, bucket: int) -> list[str]:
        return [site for (site,) in self._select(bucket, "SELECT site FROM sites")]

    def save(self, record: SiteRecord, copies: Mapping[str, PageCopy | None]) -> None:
        """Store a site at once. Every write of a page comes through here.

        A copy is replaced, or dropped by None, or else kept for as long as its page is. A record
        without pages removes the site.
        """
        site = record.site
        with self._database(bucket_of(site)).transaction() as database:
            for table in ("sites", "pages"):
                database.execute(f"DELETE FROM {table} WHERE site = ?", (site,))  # noqa: S608
            if record.pages:
                values = (site, record.region, record.page_limit, record.interval)
                database.execute("INSERT INTO sites VALUES (?, ?, ?, ?)", values)
            database.executemany(
                "INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [(site, key, *page) for key, page in record.pages.items()],
            )
            held = database.execute("SELECT key FROM copies WHERE site = ?", (site,)).fetchall()
            database.executemany(
                "DELETE FROM copies WHERE site = ? AND key = ?",
                [(site, key) for (key,) in held if key in copies or key not in record.pages],
            )
            database.executemany(
                "INSERT INTO copies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    (site, key, *copy)
                    for key, copy in copies.items()
                    if copy and key in record.pages
                ],
            )

    def expire(self, bucket: int, before: float) -> int:
        """Delete what was read or tried before a time, and count the copies that went."""
        due = (
            "SELECT 1 FROM copies WHERE read_at < ?"
            " UNION ALL SELECT 1 FROM pages WHERE fetched_at < ? LIMIT 1"
        )
        # Every run asks, and must not have to read every other campaign's pages.
        if not self._select(bucket, due, before, before):
            return 0
        with self._database(bucket).transaction() as database:
            # A page goes with its copy, or it would pass for fresh and give no contacts.
            database.execute(
                "DELETE FROM pages WHERE fetched_at < :before OR status = 'ok' AND (site, key) IN"
                " (SELECT site, key FROM copies WHERE read_at < :before)",
                {"before": before},
            )
            count = database.execute("DELETE FROM copies WHERE read_at < ?", (before,)).rowcount
            database.execute("DELETE FROM sites WHERE site NOT IN (SELECT site FROM pages)")
        return count

    def compact(self, bucket: int) -> None:
        if self._exists(bucket):
            self._database(bucket).compact()

    def _exists(self, bucket: int) -> bool:
        return bucket in self._open or self.path(bucket).exists()

    def _database(self, bucket: int) -> Database:
        if bucket not in self._open:
            self._open[bucket] = Database(self.path(bucket), SCHEMA)
        return self._open[bucket]

    def _select(self, bucket: int, query: str, *values: str | float) -> list[Any]:
        return self._database(bucket).execute(query, *values) if self._exists(bucket) else []
