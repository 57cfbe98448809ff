"""What a campaign's recipes have harvested: the checkpoint of a run, and the cache between runs.

Only the values read are kept, never a page. They are plain text under the cache folder, so that an
erasure finds them.
"""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from scrape_assets.core.home import Home
from scrape_assets.core.sqlite import DamagedFileError, Database
from scrape_assets.pipeline.recipes.reading import Found, ListPage, Values

_FOLDER = ("cache", "harvest")
SCHEMA = (
    """
    CREATE TABLE visits (
        source TEXT, key TEXT, content TEXT NOT NULL, stored_at REAL NOT NULL,
        PRIMARY KEY (source, key)
    );
    CREATE TABLE lists (
        source TEXT, key TEXT, content TEXT NOT NULL, stored_at REAL NOT NULL,
        PRIMARY KEY (source, key)
    )
    """,
)


@dataclass(frozen=True, kw_only=True)
class Visit:
    """The outcome of fetching one page. After a failure, it still has its last good items."""

    url: str
    version: str | None
    reading: str
    """The digest of the recipe that read it."""
    tried_at: float
    fetched_at: float
    items: list[Values] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    problem: str | None = None
    is_gone: bool = False
    validators: tuple[str, str | None, str | None] | None = None


def harvest_path(home: Home, slug: str) -> Path:
    return home.folder(*_FOLDER, slug) / "harvest.sqlite"


def remove_harvest(home: Home, slug: str) -> None:
    shutil.rmtree(home.root.joinpath(*_FOLDER, slug), ignore_errors=True)


def expire_harvests(home: Home, before: datetime) -> None:
    for path in home.root.joinpath(*_FOLDER).glob("*/harvest.sqlite"):
        with suppress(DamagedFileError), Database(path, SCHEMA) as database:
            database.execute("DELETE FROM visits WHERE stored_at < ?", before.timestamp())
            database.execute("DELETE FROM lists WHERE stored_at < ?", before.timestamp())


class HarvestStore(Database):
    """The part of a campaign's file that belongs to one `source`."""

    def __init__(self, path: Path, source: str) -> None:
        super().__init__(path, SCHEMA)
        self._source = source

    def keys(self) -> list[str]:
        sql = "SELECT key FROM visits WHERE source = ? ORDER BY rowid"
        return list(self._texts(sql))

    def visit(self, key: str) -> Visit | None:
        sql = "SELECT content FROM visits WHERE source = ? AND key = ?"
        return next((Visit(**json.loads(text)) for text in self._texts(sql, key)), None)

    def save_visit(self, key: str, visit: Visit) -> None:
        # Dated by its items, so that failing again does not keep them past their time.
        self._save("visits", key, vars(visit), visit.fetched_at)

    def keep_only(self, keys: Iterable[str]) -> None:
        sql = "DELETE FROM visits WHERE source = ? AND key NOT IN (SELECT value FROM json_each(?))"
        self.execute(sql, self._source, json.dumps(list(keys)))

    def list_page(self, key: str, since: float) -> ListPage | None:
        sql = "SELECT content FROM lists WHERE source = ? AND key = ? AND stored_at >= ?"
        for page in map(json.loads, self._texts(sql, key, since)):
            return ListPage([Found(**each) for each in page["found"]], page["next"], page["total"])
        return None

    def save_list_page(self, key: str, page: ListPage, at: float) -> None:
        self._save("lists", key, asdict(page), at)

    def drop_list_pages(self) -> None:
        self.execute("DELETE FROM lists WHERE source = ?", self._source)

    def _texts(self, sql: str, *params: object) -> Iterator[str]:
        return (text for (text,) in self.execute(sql, self._source, *params))

    def _save(self, table: str, key: str, content: object, at: float) -> None:
        sql = (
            f"INSERT INTO {table} VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE"  # noqa: S608
            " SET content = excluded.content, stored_at = excluded.stored_at"
        )
        self.execute(sql, self._source, key, json.dumps(content, ensure_ascii=False), at)
