"""Every warehouse table, declared once, in the module of the stage that fills it."""

from scrape_assets.storage.tables import (
    catalog,
    contacts,
    exports,
    leads,
    listings,
    pages,
    privacy,
    quality,
    validated,
)

ALL_TABLES = tuple(
    table
    for module in (listings, pages, contacts, validated, leads, exports, catalog, quality, privacy)
    for table in module.TABLES
)
