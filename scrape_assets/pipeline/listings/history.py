"""Merges an import into the stored listings, each of which keeps its id while its row changes."""

from collections.abc import Mapping
from typing import get_args

import polars as pl

from scrape_assets.core.campaign.sources import SearchService
from scrape_assets.core.listing import Coverage
from scrape_assets.core.normalise.given import PLAIN_FILE
from scrape_assets.core.normalise.listings import digests, own_site
from scrape_assets.core.wording import Phrase
from scrape_assets.pipeline.listings.edits import COMPARED, ids_hold, pair_edits
from scrape_assets.pipeline.run import RunContext
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS

_HISTORY = ("listing_id", "row_key", "name", "city", "listed", "first_seen", "queries")


def with_history(
    rows: pl.DataFrame, run: RunContext, coverage: Mapping[str, Coverage]
) -> tuple[pl.DataFrame, pl.DataFrame, dict[str, int]]:
    """`rows` with their ids and history, the stored listings that stay beside them, and counts.

    `coverage` is by the label of each source.
    """
    stored = run.warehouse.read(RAW_LISTINGS, run.campaign.name, _HISTORY)
    ids = _by_key(rows, stored, run)
    missed = _load(stored["listing_id"].filter(~stored["listing_id"].is_in(ids.implode())), run)
    unknown = ids.null_count()
    if unknown and missed.height:
        edits = pair_edits(missed, rows, ids.is_null().arg_true())
        ids.scatter(edits["row"], edits["listing_id"])
        missed = missed.join(edits, on="listing_id", how="anti", maintain_order="left")
    earlier = ids.to_frame().join(
        stored.select("listing_id", "first_seen", "queries"),
        on="listing_id",
        how="left",
        maintain_order="left",
    )
    rows = rows.with_columns(
        listing_id=_with_new_ids(ids, rows, stored["listing_id"], run),
        first_seen=earlier["first_seen"].fill_null(rows["last_seen"]),
        listed=True,
        from_old_search=False,
    )
    kept = missed.filter(pl.col("expires_at").is_null() | (pl.col("expires_at") > run.started_at))
    if run.options.replace:
        kept = kept.clear()
    elif earlier["queries"].list.len().sum():
        queries = pl.concat_list("queries", earlier["queries"].fill_null([]))
        rows = rows.with_columns(queries=queries.list.unique().list.sort())
    counts = {
        "listings_new": ids.null_count(),
        "listings_edited": unknown - ids.null_count(),
        "listings_missed": kept.height,
        "listings_dropped": missed.height - kept.height,
    }
    return rows, _unlisted(kept, run, coverage), counts


def _by_key(rows: pl.DataFrame, stored: pl.DataFrame, run: RunContext) -> pl.Series:
    """Each row's stored `listing_id`, if its key is known."""
    is_same = (pl.col("name") == pl.col("name_right")) & pl.col("city").eq_missing(
        pl.col("city_right")
    )
    is_sure = pl.col("source_id").is_null() | is_same
    found = (
        rows.select("row_key", "source_id", "name", "city")
        .with_row_index("row")
        .join(stored.select("row_key", "listing_id", "name", "city", "listed"), on="row_key")
        .select("row", "listing_id", "listed", is_sure=is_sure.fill_null(False))
    )
    doubtful = found.filter(~pl.col("is_sure"))
    if doubtful.height:
        before = doubtful.select("listing_id").join(
            _load(doubtful["listing_id"], run), on="listing_id", maintain_order="left"
        )
        holds = ids_hold(before, rows.select(*COMPARED, "input")[doubtful["row"]])
        found = pl.concat([found.filter("is_sure"), doubtful.filter(holds)])
    # Two files may have given one id to two businesses.
    if found["row"].n_unique() < found.height:
        ranked = found.sort("is_sure", "listed", "listing_id", descending=True)
        found = ranked.unique("row", keep="first")
    ids = pl.repeat(None, rows.height, dtype=pl.String, eager=True).alias("listing_id")
    return ids.scatter(found["row"], found["listing_id"])


def _with_new_ids(
    ids: pl.Series, rows: pl.DataFrame, taken: pl.Series, run: RunContext
) -> pl.Series:
    def salted(where: pl.Series, salt: pl.Expr) -> None:
        keys = rows.select(pl.col("row_key") + salt).to_series().filter(where)
        filled.scatter(where.arg_true(), digests(keys))

    filled = ids.fill_null(rows["row_key"])
    # An ordinary file's id is unique only in that file.
    is_local = ids.is_null() & (rows["source"] == PLAIN_FILE) & rows["source_id"].is_not_null()
    if is_local.any():
        salted(is_local, pl.col("fingerprint"))
    # An edited listing still has the id that its first form gave it.
    if (is_taken := ids.is_null() & filled.is_in(taken.implode())).any():
        salted(is_taken, pl.lit(run.run_id))
    return filled


def _load(ids: pl.Series, run: RunContext) -> pl.DataFrame:
    if ids.is_empty():
        return RAW_LISTINGS.frame()
    with run.warehouse.transaction() as session:
        session.connection.register("wanted", ids.to_frame().to_arrow())
        rows = session.query(
            "SELECT * FROM raw_listings SEMI JOIN wanted USING (listing_id) WHERE campaign = ?"
            " ORDER BY listing_id",
            [run.campaign.name],
        )
    return rows.select(RAW_LISTINGS.schema.names()).cast(RAW_LISTINGS.schema)


def _unlisted(
    kept: pl.DataFrame, run: RunContext, coverage: Mapping[str, Coverage]
) -> pl.DataFrame:
    cut_short = [label for label, each in coverage.items() if not each.is_whole]
    searched = [query for each in coverage.values() for query in each.queries]
    # A file may name a service and its queries too, but only a search's label ends with it.
    is_searched = pl.col("input").str.ends_with(pl.format(" ({})", "source"))
    is_old = (
        pl.col("source").is_in(get_args(SearchService))
        & (is_searched | bool(searched))
        & (pl.col("queries").list.len() > 0)
        & ~pl.col("queries").list.eval(pl.element().is_in(searched)).list.any()
    )
    # The campaign's social hosts may have changed since these were read.
    sites = [own_site(url, run.campaign.social_hosts) for url in kept["website"]]
    marked = kept.with_columns(
        site=pl.Series(sites, dtype=pl.String),
        listed=pl.col("listed") & pl.col("input").is_in(cut_short).fill_null(False),
        from_old_search=is_old.fill_null(False) | (pl.col("from_old_search") & (not searched)),
    )
    old = marked["from_old_search"]
    if count := (old & ~kept["from_old_search"]).sum():
        run.add_message(
            f"{count:,} listings were found for a trade or a place that the campaign no longer"
            f" searches, and leave the exports; {Phrase.INCLUDE_OLD} lets them in, and"
            f" {Phrase.REPLACE} drops them"
        )
    if count := (~old).sum():
        run.add_message(
            f"{count:,} earlier listings are not in this input; {Phrase.REPLACE} drops them"
        )
    return marked
