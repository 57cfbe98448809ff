"""The social profiles that a listing's source gives."""

import polars as pl

from scrape_assets.core.normalise.text import map_distinct
from scrape_assets.pages.social import social_profiles

_NETWORKS = "social|facebook|instagram|linkedin|twitter|youtube|tiktok|pinterest"
_SOCIAL_CELL = rf'(?i)"(?:company.?|contact:)?(?:(?:{_NETWORKS})[^"]{{0,12}}|x)":\s*"[^"]+"'
_URL = r"""(?:https?://|www\.)[^\s",;\\]+"""


def listed_profiles(listings: pl.DataFrame) -> pl.Series:
    """From the columns that are headed as a network, and from further websites. Null if none."""
    cells = pl.concat_list(
        pl.col("extra").str.extract_all(_SOCIAL_CELL).fill_null([]), "other_websites"
    )
    urls = cells.list.join(" ").str.extract_all(_URL).list.join(" ").replace("", None)
    return map_distinct(listings.select(urls).to_series(), _profiles).str.split(" ")


def _profiles(urls: str) -> str | None:
    whole = (url if url.startswith("http") else f"https://{url}" for url in urls.split())
    return " ".join(social_profiles(whole)) or None
