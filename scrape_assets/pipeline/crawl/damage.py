"""Going on past a damaged file of the crawl store."""

from collections.abc import Callable
from typing import TypeVar

from scrape_assets.core.sqlite import DamagedFileError

Result = TypeVar("Result")


def dropping_damaged(
    work: Callable[[], Result], tell: Callable[[str], None] = lambda line: None
) -> Result:
    """Do `work` again without each damaged file that it meets. Stored pages are only a cache."""
    dropped = set()
    while True:
        try:
            return work()
        except DamagedFileError as damaged:
            if damaged.path in dropped:
                raise
            dropped.add(damaged.path)
            damaged.discard()
            tell(f"Dropped {damaged.path}, which was damaged. Its sites are fetched again.")
