"""Match a whole list: profile its rows, pair them, judge the pairs and cluster them."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import polars as pl

from scrape_assets.pipeline.matching.blocking import candidate_pairs
from scrape_assets.pipeline.matching.clusters import Link, UserDecision, link_rows
from scrape_assets.pipeline.matching.names import common_words
from scrape_assets.pipeline.matching.profiles import FIELDS, Profile, build_profiles

_LINKS = pl.Schema({"first": pl.UInt32, "second": pl.UInt32, "reason": pl.String})
# Likely duplicates must sort together: in a large block, only neighbours are compared.
_PLACE_FIRST = ("street", "house", "name", "town", "latitude", "longitude")
_ORDER = (*_PLACE_FIRST, *(field for field in Profile._fields if field not in _PLACE_FIRST))


@dataclass(frozen=True)
class Matches:
    """Rows are named by their position in the list."""

    clusters: pl.Series
    """For each row, a number that the rows of its cluster share."""
    merges: pl.DataFrame
    """`first`, `second` and `reason` for each link that joined two clusters."""
    doubts: pl.DataFrame
    """The same, for pairs that were left apart but may be one business."""


def match_rows(
    rows: pl.DataFrame,
    decisions: Sequence[UserDecision] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Matches:
    """Cluster `rows`, which have any of `profiles.FIELDS`. `decisions` come latest first."""
    profiles = build_profiles(rows).with_row_index("position").sort(_ORDER, maintain_order=True)
    decided = {row for decision in decisions for row in decision[:2]}
    profiles, copies = _without_copies(profiles, decided)
    positions = profiles.drop_in_place("position")
    row_at = dict(
        positions.to_frame()
        .with_row_index()
        .filter(pl.col("position").is_in(decided))
        .select("position", "index")
        .rows()
    )
    renumbered = [
        UserDecision(row_at[first], row_at[second], same) for first, second, same in decisions
    ]
    merges, doubts = (
        links.with_columns(first=positions[links["first"]], second=positions[links["second"]])
        for links in _link(profiles, renumbered, progress)
    )
    merges = pl.concat([merges, copies])
    clusters = components(rows.height, merges.select("first", "second").iter_rows())
    return Matches(clusters, merges, doubts)


def match_across(ours: pl.DataFrame, theirs: pl.DataFrame) -> pl.Series:
    """For each of our leads, the position of the first of theirs at the same location, or null."""
    both = pl.concat(
        [rows.select(name for name in FIELDS if name in rows) for rows in (ours, theirs)],
        how="diagonal_relaxed",
    )
    clusters = match_rows(both).clusters.to_frame("cluster")
    firsts = clusters[ours.height :].with_row_index("match").unique("cluster", keep="first")
    found = clusters[: ours.height].join(firsts, on="cluster", how="left", maintain_order="left")
    return found["match"]


def _without_copies(profiles: pl.DataFrame, decided: set[int]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Set aside each row that repeats the one before it, so that copies fill no block."""
    fields = pl.col(field for field in Profile._fields)
    anchors = pl.col("street", "latitude", "phones", "emails", "website", "source_key")
    position = pl.col("position")
    is_free = ~position.is_in(decided)
    is_copy = (
        pl.all_horizontal(fields.eq_missing(fields.shift()))
        & pl.col("name").is_not_null()
        & pl.any_horizontal(anchors.is_not_null())
        & is_free
        & is_free.shift(fill_value=False)
    )
    copied = profiles.select(is_copy).to_series()
    links = profiles.select(first=position.shift(), second=position, reason=pl.lit("same details"))
    return profiles.filter(~copied), links.filter(copied)


def _link(
    profiles: pl.DataFrame, decisions: Sequence[UserDecision], progress: Callable[[int, int], None]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Link one group of paired rows at a time, so that few rows are Python objects at once."""
    common = common_words(profiles["name"])
    pairs = candidate_pairs(profiles, common)
    group_of = components(profiles.height, chain(pairs.iter_rows(), (d[:2] for d in decisions)))
    decisions_in = defaultdict(list)
    for decision in decisions:
        decisions_in[group_of[decision.first]].append(decision)
    members = group_of.to_frame("group").with_row_index("row").filter(group_of.is_duplicated())
    members = members.sort("group", "row")
    pairs = pairs.with_columns(group=group_of[pairs["first"]]).sort("group")
    pair_counts = dict(pairs["group"].value_counts().iter_rows())
    next_pairs = pairs.drop("group").iter_rows()
    next_profiles = _numbered_profiles(profiles, members["row"])
    merges: list[Link] = []
    doubts: list[Link] = []
    done = 0
    for size, group in members["group"].rle().struct.unnest().iter_rows():
        joined, doubted = link_rows(
            dict(islice(next_profiles, size)),
            islice(next_pairs, pair_counts.get(group, 0)),
            decisions_in.get(group, ()),
            common,
        )
        merges += joined
        doubts += doubted
        done += size
        progress(done, members.height)
    return pl.DataFrame(merges, _LINKS, orient="row"), pl.DataFrame(doubts, _LINKS, orient="row")


def _numbered_profiles(profiles: pl.DataFrame, rows: pl.Series) -> Iterator[tuple[int, Profile]]:
    for part in rows.to_frame().iter_slices():
        numbers = part.to_series()
        yield from zip(numbers, map(Profile._make, profiles[numbers].rows()), strict=True)


def components(size: int, links: Iterable[Sequence[int]]) -> pl.Series:
    """For each of `size` rows, the lowest row that `links` connect it to."""
    parents = array("L", range(size))
    for first, second in links:
        while parents[first] != first:
            parents[first] = first = parents[parents[first]]
        while parents[second] != second:
            parents[second] = second = parents[parents[second]]
        parents[max(first, second)] = min(first, second)
    # A parent is always lower than its child, so it is final by the time the child is reached.
    for row in range(size):
        parents[row] = parents[parents[row]]
    return pl.Series(parents.tolist(), dtype=pl.UInt32)
