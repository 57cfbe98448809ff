"""Tables that say how good each partition is and what it was built from."""

from scrape_assets.warehouse.schema import Column, Kind, Table

_RUN = Column("run_id", Kind.TEXT, "The Dagster run.", required=True)
_ASSET = Column("asset", Kind.TEXT, "The asset, which is also its table's name.", required=True)

QUALITY_SCORES = Table(
    "quality_scores",
    "run and asset",
    (
        _RUN,
        _ASSET,
        Column("score", Kind.NUMBER, "0 to 1.", required=True, bounds=(0, 1)),
        Column("parts", Kind.JSON, "The shares that make up the score."),
        Column("passed", Kind.FLAG, "Whether the check passed. Null if it was skipped."),
        Column("row_count", Kind.INTEGER, "Rows stored.", required=True),
        Column("quarantined_count", Kind.INTEGER, "Rows set aside.", required=True),
        Column("checked_at", Kind.TIME, "When.", required=True),
    ),
    appends=True,
)

QUARANTINED_ROWS = Table(
    "quarantined_rows",
    "row that an asset's last build set aside",
    (
        _RUN,
        _ASSET,
        Column("line", Kind.INTEGER, "Its line in the input file, if it came from one."),
        Column("reason", Kind.TEXT, "What is wrong with it.", required=True),
        Column("content", Kind.JSON, "The row."),
    ),
    appends=True,
)

PARTITION_BUILDS = Table(
    "partition_builds",
    "asset built for a campaign",
    (
        _RUN,
        _ASSET,
        Column("inputs", Kind.JSON, "The run behind each input when this one read it."),
        Column("config", Kind.JSON, "The campaign file and switches that the run used."),
        Column("report", Kind.JSON, "The stage's own figures."),
        Column("built_at", Kind.TIME, "When.", required=True),
    ),
    appends=True,
)

OUTDATED_ASSETS = Table(
    "outdated_assets",
    "asset and input that has been built again since the asset read it",
    (
        _ASSET,
        Column("input", Kind.TEXT, "The input."),
        Column("input_built_at", Kind.TIME, "When the input was last built."),
    ),
    view="""
    WITH latest AS (
        SELECT campaign, asset, arg_max(run_id, built_at) AS run_id,
            arg_max(inputs, built_at) AS inputs, max(built_at) AS built_at
        FROM partition_builds GROUP BY campaign, asset
    )
    SELECT campaign, own.asset, upstream.asset AS input, upstream.built_at AS input_built_at
    FROM latest AS own JOIN latest AS upstream USING (campaign)
    WHERE json_extract_string(own.inputs, upstream.asset) <> upstream.run_id
    """,
)

TABLES = (QUALITY_SCORES, QUARANTINED_ROWS, PARTITION_BUILDS)
VIEWS = (OUTDATED_ASSETS,)
