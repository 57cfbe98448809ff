"""Gives each row the key by which an import knows it, and merges the rows that share one."""

import polars as pl

from scrape_assets.core.normalise.given import PLAIN_FILE
from scrape_assets.core.normalise.listings import CONTACTS, digests
from scrape_assets.core.normalise.text import comparable


def identify(rows: pl.DataFrame) -> pl.DataFrame:
    """Add `row_key`: from the source's id, or else from the identifying fields."""
    doubtful = (pl.col("source") == PLAIN_FILE) & pl.col("source_id").is_in(_shared_ids(rows))
    rows = rows.with_columns(source_id=pl.when(~doubtful).then("source_id"))
    keys = rows.select(pl.concat_str("source", "source_id", separator="\n")).to_series()
    ids = rows["fingerprint"].clone()
    ids.scatter(keys.is_not_null().arg_true(), digests(keys.drop_nulls()))
    return rows.with_columns(row_key=ids)


def _shared_ids(rows: pl.DataFrame) -> list[str]:
    """The ids that plain files give to more than one name or place."""
    fields = pl.col("name", "address", "city")
    listed = rows.select("source", "source_id", fields).filter(source=PLAIN_FILE)
    repeated = listed.drop_nulls("source_id").filter(pl.col("source_id").is_duplicated())
    by_id = repeated.with_columns(comparable(fields)).group_by("source_id")
    counts = by_id.agg(fields.drop_nulls().n_unique())
    return counts.filter(pl.any_horizontal(fields > 1))["source_id"].to_list()


def fold(rows: pl.DataFrame) -> pl.DataFrame:
    """One row a `row_key`, with each field's first value and all contacts and queries."""
    repeated = rows["row_key"].is_duplicated()
    if not repeated.any():
        return rows
    others = [f"other_{name}s" for name in CONTACTS]
    special = ("row_key", "site", "closed", "queries", "warnings", *CONTACTS, *others)
    own_site_first = pl.col("site").is_null()
    every = {name: pl.concat_list(name, f"other_{name}s") for name in CONTACTS}
    every["website"] = every["website"].sort_by(own_site_first, maintain_order=True)
    folded = (
        rows.filter(repeated)
        .group_by("row_key", maintain_order=True)
        .agg(
            pl.exclude(special).drop_nulls().first(),
            pl.col("site").drop_nulls().first(),
            pl.col("closed").any(),
            _union(pl.col("queries")).sort(),
            _union(pl.col("warnings")),
            *(_union(values).alias(name) for name, values in every.items()),
        )
        .with_columns(
            *(pl.col(name).list.first() for name in CONTACTS),
            *(pl.col(name).list.slice(1).alias(f"other_{name}s") for name in CONTACTS),
        )
    )
    return pl.concat([rows.filter(~repeated), folded.select(rows.columns)])


def _union(lists: pl.Expr) -> pl.Expr:
    return lists.explode().drop_nulls().unique(maintain_order=True)
