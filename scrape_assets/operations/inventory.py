"""Which of the data folder's files are ours and worth keeping."""

from collections.abc import Iterator
from pathlib import Path

from scrape_assets.core.home import Home
from scrape_assets.pipeline.erasure.in_sqlite import is_companion, is_database

# Named one by one, since the folder may also hold the user's own files. Verdicts are a cache, but
# an offline run has no other way to them.
_KEPT = (
    *("campaigns", "uploads", "exports", "crawl/pages", "cache/verdicts.sqlite"),
    *("state", "usage", "dagster", "logs", "token"),
)


def kept_files(home: Home) -> Iterator[Path]:
    """All but the warehouse, caches, locks, databases' logs and drafts."""
    for name in _KEPT:
        top = home.root / name
        for path in (top, *sorted(top.rglob("*"))):
            if path.is_file() and not path.name.startswith(".") and not is_companion(path):
                yield path


def is_our_database(name: Path) -> bool:
    """Whether a path, relative to the data folder, is a SQLite file that runs write."""
    return is_database(name) and name.parts[0] not in ("uploads", "exports")
