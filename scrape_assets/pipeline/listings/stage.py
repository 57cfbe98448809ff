"""The import stage: reads a campaign's sources, and merges the rows into its stored listings."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl

from scrape_assets.core.campaign.model import Source
from scrape_assets.core.campaign.sources import FileSource, RecipeSource
from scrape_assets.core.listing import Coverage, RejectedRow
from scrape_assets.core.normalise.given import GIVEN_SCHEMA, GivenBatch, given_frames
from scrape_assets.core.normalise.identity import fold, identify
from scrape_assets.core.normalise.listings import normalise, own_site
from scrape_assets.core.normalise.phones import NO_COUNTRY
from scrape_assets.core.normalise.text import map_distinct
from scrape_assets.core.taxonomy import classify
from scrape_assets.core.wording import Phrase
from scrape_assets.net.clients import HttpClients
from scrape_assets.pipeline.listings.files.reader import open_listings
from scrape_assets.pipeline.listings.geocoding.filling import with_towns_and_states
from scrape_assets.pipeline.listings.history import with_history
from scrape_assets.pipeline.listings.people import listing_people
from scrape_assets.pipeline.listings.reviews import listing_reviews
from scrape_assets.pipeline.listings.succession import refuse_lost_names
from scrape_assets.pipeline.run import RunContext, StageOutput
from scrape_assets.warehouse.tables.listings import LISTING_REVIEWS, RAW_LISTINGS, SOURCE_ROWS
from scrape_assets.warehouse.tables.people import LISTING_PEOPLE

_LINES_SHOWN = 5
_CORRECTED_WEBSITES = """
    SELECT member.listing_id, arg_max(value, corrected_at) AS corrected
    FROM lead_corrections
    JOIN lead_listings USING (campaign, listing_id)
    JOIN lead_listings AS member USING (campaign, lead_id)
    WHERE campaign = ? AND field = 'website' GROUP BY ALL
"""


@dataclass
class _Reading:
    """What came of reading the sources, besides the usable rows. Each is by a source's label."""

    rejected: dict[str, list[RejectedRow]] = field(default_factory=dict)
    coverage: dict[str, Coverage] = field(default_factory=dict)


def import_listings(run: RunContext, http: HttpClients) -> StageOutput:
    """The campaign's whole `raw_listings` partition."""
    reading = _Reading()
    rows = identify(_read_sources(run, http, reading))
    origins = rows.select("input", "line", "given_id", "row_key")
    named = rows.select("row_key", "country", "people").drop_nulls("people")
    reviewed = rows.select("row_key", "reviews").drop_nulls("reviews")
    rows = _dated(fold(rows.drop("line", "given_id", "people", "reviews")), run)
    rows = with_towns_and_states(rows).with_columns(
        trade=map_distinct(rows["category"], classify), lookup_source=pl.lit(None, pl.String)
    )
    if run.campaign.look_up:
        from scrape_assets.pipeline.listings.look_up import with_looked_up_contacts

        rows = with_looked_up_contacts(rows, run, http)
    rejected = [row for each in reading.rejected.values() for row in each]
    report = {
        "rows_read": origins.height + len(rejected),
        "rows_repeated": origins.height - rows.height,
        "rows_rejected": len(rejected),
        "listings_closed": rows["closed"].arg_true().len(),
        "listings_with_warnings": (rows["warnings"].list.len() > 0).arg_true().len(),
    }
    if folded := report["rows_repeated"]:
        run.add_message(
            f"{folded:,} of {report['rows_read']:,} rows folded into another with the same id, or"
            f" the same name and place{Phrase.SOURCE_ROWS}"
        )
    _report_problems(run, rows, rejected)
    rows, kept, changes = with_history(rows, run, reading.coverage)
    listings = pl.concat([rows.select(RAW_LISTINGS.schema.names()), kept])
    named, reviewed = (
        each.join(rows.select("row_key", "listing_id"), on="row_key", maintain_order="left")
        for each in (named, reviewed)
    )
    return StageOutput(
        _with_corrected_websites(listings, run),
        side_tables={
            SOURCE_ROWS: _source_rows(run, origins, rows, reading),
            LISTING_PEOPLE: listing_people(run, named, kept["listing_id"]),
            LISTING_REVIEWS: listing_reviews(run, reviewed, kept["listing_id"]),
        },
        rejected=rejected,
        report=report | changes,
    )


def _batches(
    run: RunContext, source: Source, http: HttpClients, coverage: Coverage
) -> Iterator[GivenBatch]:
    if isinstance(source, FileSource):
        return _file_batches(run, source)
    if isinstance(source, RecipeSource):
        from scrape_assets.pipeline.recipes.directory import directory_batches

        return directory_batches(run, source, http, coverage)
    from scrape_assets.pipeline.listings.search import search_listings

    return ((frame, []) for frame in given_frames(search_listings(run, source, http, coverage)))


def _file_batches(run: RunContext, source: FileSource) -> Iterator[GivenBatch]:
    with open_listings(source, region=run.campaign.region) as file:
        shown = None
        for batch in file.batches():
            if file.columns.fields != shown:
                shown = file.columns.fields
                for line in file.describe():
                    run.add_message(line)
            yield batch
    if shown and "name" not in shown:
        refuse_lost_names(run.warehouse, run.campaign, source)


def _read_sources(run: RunContext, http: HttpClients, reading: _Reading) -> pl.DataFrame:
    """The usable rows. A later source's come first, so that they win where rows fold."""
    campaign = run.campaign
    frames = [normalise(GIVEN_SCHEMA.to_frame(), region=None)[0].with_columns(input=pl.lit(""))]
    done = 0
    for source in campaign.sources:
        own = []
        rejected = reading.rejected.setdefault(source.label, [])
        coverage = reading.coverage.setdefault(source.label, Coverage())
        for given, unreadable in _batches(run, source, http, coverage):
            rows, unusable = normalise(
                given, region=campaign.region, social_hosts=campaign.social_hosts
            )
            own.append(rows.with_columns(input=pl.lit(source.label)))
            rejected += sorted(unreadable + unusable, key=lambda row: row.line or 0)
            done += given.height + len(unreadable)
            run.progress(done, None)
        frames = own + frames
    return pl.concat(frames)


def _dated(rows: pl.DataFrame, run: RunContext) -> pl.DataFrame:
    now = pl.lit(run.started_at, RAW_LISTINGS.schema["last_seen"])
    return rows.with_columns(last_seen=now, expires_at=now + pl.duration(days="keep_days"))


def _with_corrected_websites(rows: pl.DataFrame, run: RunContext) -> pl.DataFrame:
    """So that the site which the user named is the one crawled."""
    corrected = dict(run.warehouse.query(_CORRECTED_WEBSITES, [run.campaign.name]).iter_rows())
    if not corrected:
        return rows
    hosts = run.campaign.social_hosts
    given = rows["listing_id"].replace_strict(corrected, default=None, return_dtype=pl.String)
    urls, is_changed = given.replace("", None), pl.lit(given != rows["website"].fill_null(""))
    others = pl.concat_list("website", "other_websites").list.drop_nulls()
    return rows.with_columns(
        pl.when(is_changed).then(value).otherwise(name).alias(name)
        for name, value in {
            "website": urls,
            "site": map_distinct(urls, lambda url: own_site(url, hosts)),
            "other_websites": others,
        }.items()
    )


def _source_rows(
    run: RunContext, origins: pl.DataFrame, rows: pl.DataFrame, reading: _Reading
) -> pl.DataFrame:
    files = {each.label for each in run.campaign.sources if isinstance(each, FileSource)}
    # Most listings' ids are their keys, so the join is with the few others.
    others = rows.select("row_key", "listing_id").filter(pl.col("row_key") != pl.col("listing_id"))
    used = (
        origins.filter(pl.col("input").is_in(list(files)))
        .join(others, on="row_key", how="left", maintain_order="left")
        .select(
            file="input",
            line="line",
            given_id="given_id",
            listing_id=pl.coalesce("listing_id", "row_key"),
        )
    )
    set_aside = SOURCE_ROWS.frame(
        {"file": file, "line": row.line, "given_id": row.given_id}
        for file in sorted(files)
        for row in reading.rejected[file]
    )
    return pl.concat([used, set_aside])


def _report_problems(run: RunContext, rows: pl.DataFrame, rejected: list[RejectedRow]) -> None:
    warnings = rows["warnings"].explode().drop_nulls().value_counts().sort("warnings")
    for warning, count in warnings.iter_rows():
        advice = f" ({Phrase.SET_REGION})" if warning == NO_COUNTRY else ""
        run.add_message(f"Warning on {count:,} of {rows.height:,} listings: {warning}{advice}")
    by_reason: dict[str, list[RejectedRow]] = {}
    for row in rejected:
        by_reason.setdefault(row.reason, []).append(row)
    for reason, group in by_reason.items():
        lines = ", ".join(str(row.line) for row in group[:_LINES_SHOWN] if row.line)
        where = f" (line {lines}{', ...' * (len(group) > _LINES_SHOWN)})" if lines else ""
        run.add_message(f"Set aside {len(group):,} {Phrase.QUARANTINE}{where}: {reason}")
