"""Every warehouse table, declared once, in the module of the stage that fills it."""

from scrape_assets.warehouse.tables import (
    catalogue,
    contacts,
    exports,
    leads,
    listings,
    pages,
    people,
    privacy,
    quality,
    validated,
)

ALL_TABLES = tuple(
    table
    for module in (
        listings,
        pages,
        contacts,
        validated,
        leads,
        people,
        exports,
        catalogue,
        quality,
        privacy,
    )
    for table in module.TABLES
)
ALL_VIEWS = (*privacy.VIEWS, *exports.VIEWS, *quality.VIEWS)
