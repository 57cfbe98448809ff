"""One list of trades, with their everyday names and each source's own categories."""

from scrape_assets.core.taxonomy.naming import classify, find_trade
from scrape_assets.core.taxonomy.trade import Trade, trades

__all__ = ["Trade", "classify", "find_trade", "trades"]
