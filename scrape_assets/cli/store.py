"""The data folder, for the commands that use it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scrape_assets.operations.store import Store


def open_store() -> "Store":
    from scrape_assets.operations.store import Store

    return Store()
