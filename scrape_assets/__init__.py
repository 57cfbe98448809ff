"""Business listings in, deduplicated leads out."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["enrich", "extract_contacts", "find_duplicates"]

if TYPE_CHECKING:
    from scrape_assets.pages.page import extract_contacts
    from scrape_assets.pipeline.matching.duplicates import find_duplicates
    from scrape_assets.service.enrichment import enrich
else:
    _MODULES = {
        "enrich": "scrape_assets.service.enrichment",
        "extract_contacts": "scrape_assets.pages.page",
        "find_duplicates": "scrape_assets.pipeline.matching.duplicates",
    }

    # Every worker process imports this package, so each function loads on first use.
    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        function = globals()[name] = getattr(import_module(_MODULES[name]), name)
        return function

    def __dir__():
        return sorted({*globals(), *__all__})
