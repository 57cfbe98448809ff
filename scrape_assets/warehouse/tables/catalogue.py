"""A catalogue's tables."""

from scrape_assets.warehouse.schema import URL_PATTERN, Column, Kind, Table

CATALOGUE_ITEMS = Table(
    "catalog_items",
    "catalogue item",
    (
        Column("item_id", Kind.TEXT, "The site's own id, or else the item's path.", required=True),
        Column("url", Kind.TEXT, "The page it was read from.", required=True, pattern=URL_PATTERN),
        Column("data", Kind.JSON, "The recipe's fields, as an object.", required=True),
        Column(
            "completeness",
            Kind.NUMBER,
            "The share of those fields that have a value.",
            required=True,
            bounds=(0, 1),
        ),
        Column("fetched_at", Kind.TIME, "When the site last gave or confirmed it.", required=True),
        Column("first_seen", Kind.TIME, "When a run first found it.", required=True),
        Column("last_seen", Kind.TIME, "When a run last found it listed.", required=True),
    ),
    key=("item_id",),
)

CATALOGUE_FIELDS = Table(
    "catalog_fields",
    "field of a catalogue's recipe",
    (
        Column("position", Kind.INTEGER, "Its place among the exported columns.", required=True),
        Column("name", Kind.TEXT, "Its key in `data`.", required=True),
        Column("type", Kind.TEXT, "Its type in the recipe.", required=True),
        Column("many", Kind.FLAG, "Whether it is a list.", required=True),
        Column("required", Kind.FLAG, "Whether an item without it is skipped.", required=True),
        Column("filled", Kind.INTEGER, "How many items have a value for it.", required=True),
    ),
    key=("name",),
)

TABLES = (CATALOGUE_ITEMS, CATALOGUE_FIELDS)
