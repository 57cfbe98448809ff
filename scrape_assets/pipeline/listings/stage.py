"""The import stage: reads a campaign's sources, and merges the rows into its stored listings."""

from collections.abc import Iterator

import polars as pl

from scrape_assets.core.campaign.model import Source
from scrape_assets.core.campaign.sources import FileSource, RecipeSource
from scrape_assets.core.listing import RejectedRow
from scrape_assets.core.normalise.given import GIVEN_SCHEMA, GivenBatch, given_frames
from scrape_assets.core.normalise.identity import fold, identify
from scrape_assets.core.normalise.listings import normalise, own_site
from scrape_assets.core.normalise.phones import NO_COUNTRY
from scrape_assets.core.normalise.text import map_distinct
from scrape_assets.core.taxonomy import classify
from scrape_assets.net.clients import HttpClients
from scrape_assets.pipeline.listings.files.reader import open_listings
from scrape_assets.pipeline.run import RunContext, StageOutput
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS

_LINES_SHOWN = 5


def import_listings(run: RunContext, http: HttpClients) -> StageOutput:
    """The campaign's whole `raw_listings` partition."""
    rows, rejected = _read_sources(run, http)
    usable = rows.height
    rows = fold(identify(rows))
    rows = _dated(rows.with_columns(trade=map_distinct(rows["category"], classify)), run)
    report = {
        "rows_read": usable + len(rejected),
        "rows_repeated": usable - rows.height,
        "rows_rejected": len(rejected),
        "listings_closed": rows["closed"].arg_true().len(),
        "listings_with_warnings": (rows["warnings"].list.len() > 0).arg_true().len(),
    }
    _report_problems(run, rows, rejected)
    rows, changes = _upserted(rows, run)
    return StageOutput(rows, rejected=rejected, report=report | changes)


def _batches(run: RunContext, source: Source, http: HttpClients) -> Iterator[GivenBatch]:
    if isinstance(source, FileSource):
        return _file_batches(run, source)
    if isinstance(source, RecipeSource):
        from scrape_assets.pipeline.recipes.directory import directory_batches

        return directory_batches(run, source, http)
    from scrape_assets.pipeline.listings.search import search_listings

    return ((frame, []) for frame in given_frames(search_listings(run, source, http)))


def _file_batches(run: RunContext, source: FileSource) -> Iterator[GivenBatch]:
    with open_listings(source, region=run.campaign.region) as file:
        shown = None
        for batch in file.batches():
            if file.columns.fields != shown:
                shown = file.columns.fields
                for line in file.describe():
                    run.add_message(line)
            yield batch


def _read_sources(run: RunContext, http: HttpClients) -> tuple[pl.DataFrame, list[RejectedRow]]:
    campaign = run.campaign
    frames = [normalise(GIVEN_SCHEMA.to_frame(), region=None)[0]]
    rejected: list[RejectedRow] = []
    done = 0
    for source in campaign.sources:
        for given, unreadable in _batches(run, source, http):
            rows, unusable = normalise(
                given, region=campaign.region, social_hosts=campaign.social_hosts
            )
            frames.append(rows)
            rejected += sorted(unreadable + unusable, key=lambda row: row.line or 0)
            done += given.height + len(unreadable)
            run.progress(done, None)
    return pl.concat(frames), rejected


def _dated(rows: pl.DataFrame, run: RunContext) -> pl.DataFrame:
    now = pl.lit(run.started_at, RAW_LISTINGS.schema["last_seen"])
    expires_at = now + pl.duration(days="keep_days")
    dated = rows.with_columns(first_seen=now, last_seen=now, expires_at=expires_at)
    return dated.select(RAW_LISTINGS.schema.names())


def _upserted(rows: pl.DataFrame, run: RunContext) -> tuple[pl.DataFrame, dict[str, int]]:
    """`rows` with their history, and the stored listings that this input missed."""
    name = run.campaign.name
    stored = run.warehouse.read(
        RAW_LISTINGS, name, ["listing_id", "first_seen", "queries", "expires_at"]
    )
    history = rows.select("listing_id").join(
        stored, on="listing_id", how="left", maintain_order="left"
    )
    rows = rows.with_columns(first_seen=history["first_seen"].fill_null(rows["first_seen"]))
    missed = stored.join(rows.select("listing_id"), on="listing_id", how="anti")
    kept = missed.filter(pl.col("expires_at").is_null() | (pl.col("expires_at") > run.started_at))
    if run.options.replace:
        kept = kept.clear()
    elif history["queries"].list.len().sum():
        queries = pl.concat_list("queries", history["queries"].fill_null([]))
        rows = rows.with_columns(queries=queries.list.unique().list.sort())
    changes = {
        "listings_new": history["first_seen"].null_count(),
        "listings_missed": kept.height,
        "listings_dropped": missed.height - kept.height,
    }
    if kept.height:
        run.add_message(
            f"{kept.height:,} earlier listings are not in this input; --replace drops them"
        )
        rows = pl.concat([rows, _stored_listings(kept.select("listing_id"), run)])
    return rows, changes


def _stored_listings(ids: pl.DataFrame, run: RunContext) -> pl.DataFrame:
    with run.warehouse.transaction() as session:
        session.connection.register("wanted", ids.to_arrow())
        rows = session.query(
            "SELECT * FROM raw_listings SEMI JOIN wanted USING (listing_id) WHERE campaign = ?"
            " ORDER BY listing_id",
            [run.campaign.name],
        )
    # The campaign's social hosts may have changed since these were read.
    sites = [own_site(url, run.campaign.social_hosts) for url in rows["website"]]
    rows = rows.with_columns(site=pl.Series(sites, dtype=pl.String))
    return rows.select(RAW_LISTINGS.schema.names()).cast(RAW_LISTINGS.schema)


def _report_problems(run: RunContext, rows: pl.DataFrame, rejected: list[RejectedRow]) -> None:
    warnings = rows["warnings"].explode().drop_nulls().value_counts().sort("warnings")
    for warning, count in warnings.iter_rows():
        advice = " (set --region, or `region` in the campaign)" if warning == NO_COUNTRY else ""
        run.add_message(f"Warning on {count:,} of {rows.height:,} listings: {warning}{advice}")
    by_reason: dict[str, list[RejectedRow]] = {}
    for row in rejected:
        by_reason.setdefault(row.reason, []).append(row)
    for reason, group in by_reason.items():
        lines = ", ".join(str(row.line) for row in group[:_LINES_SHOWN] if row.line)
        where = f" (line {lines}{', ...' * (len(group) > _LINES_SHOWN)})" if lines else ""
        run.add_message(f"Set aside {len(group):,} in quarantined_rows{where}: {reason}")
