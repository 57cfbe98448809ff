"""Recognises a stored listing in a row that was edited."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl
from rapidfuzz.distance import OSA

from scrape_assets.pipeline.listings.files.layouts import source_family
from scrape_assets.pipeline.matching.names import Name, compare_names
from scrape_assets.pipeline.matching.places import Place, compare_places
from scrape_assets.pipeline.matching.profiles import Profile, build_profiles
from scrape_assets.pipeline.matching.rules import RIVAL_PLACES

COMPARED = (
    *("name", "address", "city", "state", "postcode", "country", "latitude", "longitude"),
    *("phone", "email", "website"),
)
_ALIKE = (Name.SAME, Name.VARIANT, Name.LONGER)
_ONE_BUILDING = (Place.SAME_ADDRESS, Place.SAME_SPOT)
_ONE_STREET = (*_ONE_BUILDING, Place.NEXT_DOOR, Place.SAME_STREET)
# A key that pairs more rows than this tells none of them apart.
_MOST_PAIRS_A_KEY = 9
_PAIRS_AT_A_TIME = 50_000
_SHORTEST_NAME_WITH_A_TYPO = 4


class _Signs(NamedTuple):
    shares_contact: bool
    """One that no other row has."""
    is_sole_name: bool
    conflicts: int
    other_state: bool


def _squashed(column: str) -> pl.Expr:
    return pl.col(column).str.to_lowercase().str.replace_all(r"\W+", "")


_TOWN = _squashed("city").fill_null("")
_CONTACT_KEYS = (
    pl.col("phone"),
    pl.col("email"),
    pl.col("website").str.replace_all(r"^https?://(?:www\.)?|/$", ""),
)
_NAME_IN_TOWN = _squashed("name") + "@" + _TOWN
# A typo leaves one end of a name as it was.
_OTHER_KEYS = (
    _NAME_IN_TOWN,
    _squashed("name"),
    _squashed("name").str.head(4) + "@" + _TOWN,
    _squashed("name").str.tail(4) + "@" + _TOWN,
    _squashed("address") + "@" + _TOWN,
)


def ids_hold(before: pl.DataFrame, after: pl.DataFrame) -> pl.Series:
    """For rows that their source gives one id, whether anything else about them agrees."""
    judged = [(_is_same_name(a, b), compare_places(a, b)) for a, b in _profiles(before, after)]
    facts = _compared(before, after).with_columns(
        *pl.DataFrame(judged, {"same_name": pl.Boolean, "place": pl.String}, orient="row"),
        same_input=(before["input"] == after["input"]).fill_null(True),
    )
    # Within the file that gave it, an id is believed unless the rest speaks against it.
    is_plausible = pl.col("same_name") | (
        pl.col("place").is_in([*_ONE_BUILDING, Place.UNKNOWN]) & (pl.col("conflicts") == 0)
    )
    holds = (
        pl.col("agrees")
        | (pl.col("same_name") & (pl.col("place") != Place.FAR))
        | (pl.col("same_input") & is_plausible)
    )
    return facts.select(holds).to_series()


def _compared(before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    """For each pair of rows, whether a contact `agrees`, how many differ, and if the state does."""

    def same(key: pl.Expr) -> pl.Series:
        return before.select(key).to_series() == after.select(key).to_series()

    contacts = [same(key) for key in _CONTACT_KEYS]
    return pl.select(
        agrees=pl.any_horizontal(each.fill_null(False) for each in contacts),
        conflicts=pl.sum_horizontal(~each.fill_null(True) for each in contacts),
        other_state=~same(pl.col("state").str.extract("^([A-Z]{2})$")).fill_null(True),
    )


def pair_edits(gone: pl.DataFrame, rows: pl.DataFrame, new: pl.Series) -> pl.DataFrame:
    """The `listing_id` in `gone` and the `row` in `rows` of each edit. `new` are the unknown rows.

    Where two rows fit a listing equally well, neither takes it: a wrong pair would lose a business.
    """
    pairs = _candidates(gone, rows, new)
    before, after = gone.select(COMPARED)[pairs["old"]], rows.select(COMPARED)[pairs["row"]]
    signs = map(_Signs._make, pairs.hstack(_compared(before, after))[_Signs._fields].iter_rows())
    distances = [
        _distance(*two, sign) for two, sign in zip(_profiles(before, after), signs, strict=True)
    ]
    # What the last import gave is likelier to be edited than what left long ago.
    judged = pairs.with_columns(
        distance=2 * pl.Series(distances, dtype=pl.Int64) + ~gone["listed"].gather(pairs["old"])
    ).drop_nulls("distance")
    is_closest = (
        (pl.col("distance") == pl.col("distance").min().over(side))
        & pl.struct(side, "distance").is_unique()
        for side in ("old", "row")
    )
    best = judged.filter(*is_closest)
    return best.select("row", listing_id=gone["listing_id"].gather(best["old"]))


def _candidates(gone: pl.DataFrame, rows: pl.DataFrame, new: pl.Series) -> pl.DataFrame:
    """The pairs of `old` and `row` that share a key, and whether other listings have it too."""

    def keyed(key: pl.Expr) -> pl.DataFrame:
        old, now = (
            side.select(key=source_family() + " " + key).with_row_index(index).drop_nulls()
            for side, index in ((gone, "old"), (rows, "row"))
        )
        now = now.join(old, on="key", how="semi").with_columns(holders=pl.len().over("key"))
        fresh = now.filter(pl.col("row").is_in(new.implode()))
        sizes = old["key"].value_counts(name="olds").join(fresh["key"].value_counts(), on="key")
        small = sizes.filter(pl.col("olds") * pl.col("count") <= _MOST_PAIRS_A_KEY)
        found = old.join(small, on="key").join(fresh, on="key")
        return found.select("old", "row", is_sole=(pl.col("olds") == 1) & (pl.col("holders") == 1))

    found = [keyed(key).with_columns(is_contact=True) for key in _CONTACT_KEYS]
    found += [keyed(key).with_columns(is_contact=False) for key in _OTHER_KEYS]
    pairs = (
        pl.concat(found)
        .group_by("old", "row")
        .agg(shares_contact=(pl.col("is_sole") & pl.col("is_contact")).any())
    )
    # A name that a town has twice is a chain's, whose other branch is no edit.
    names, earlier = (side.select(_NAME_IN_TOWN).to_series() for side in (rows, gone))
    has_twin = earlier.is_duplicated() | earlier.is_in(names.clone().scatter(new, None).implode())
    return pairs.with_columns(
        is_sole_name=names.is_unique().gather(pairs["row"]) & ~has_twin.gather(pairs["old"])
    )


def _profiles(before: pl.DataFrame, after: pl.DataFrame) -> Iterator[tuple[Profile, Profile]]:
    for start in range(0, before.height, _PAIRS_AT_A_TIME):
        sides = (side.select(COMPARED).slice(start, _PAIRS_AT_A_TIME) for side in (before, after))
        yield from zip(*(map(Profile._make, build_profiles(s).rows()) for s in sides), strict=True)


def _distance(a: Profile, b: Profile, signs: _Signs) -> int | None:
    """How far apart two versions of one business are, or None if they are two businesses."""
    name = compare_names(a, b, frozenset())
    place = Place.FAR if signs.other_state else compare_places(a, b)
    other_phone = bool(a.phones and b.phones and a.phones != b.phones)
    other_street = bool(a.street and b.street and a.street != b.street)
    if not _is_same_name(a, b):
        are_colleagues = name is Name.CO_TENANT or bool(a.person and b.person)
        is_edit = signs.shares_contact and place not in RIVAL_PLACES and not are_colleagues
    elif place is Place.FAR:
        is_edit = (
            signs.shares_contact and bool(a.phones) and a.phones == b.phones and not other_street
        )
    elif signs.shares_contact:
        is_edit = not (other_street and other_phone)
    elif place in _ONE_BUILDING:
        is_edit = name in _ALIKE or not signs.conflicts
    elif place in _ONE_STREET:
        is_edit = name is Name.SAME or not signs.conflicts
    else:
        # Only the name speaks for it, so only one thing may have changed.
        changes = (name is not Name.SAME) + bool(a.street and b.street)
        is_placed = bool(a.town and b.town) or not other_street
        is_edit = signs.is_sole_name and is_placed and changes + signs.conflicts <= 1
    steps = list(Name).index(name) + list(Place).index(place) + signs.conflicts
    return steps + (not signs.shares_contact) if is_edit else None


def _is_same_name(a: Profile, b: Profile) -> bool:
    if compare_names(a, b, frozenset()) in _ALIKE:
        return True
    # The matcher allows no typo in a short name, but here one row has left as the other came.
    ours, theirs = a.letters or "", b.letters or ""
    return (
        min(len(ours), len(theirs)) >= _SHORTEST_NAME_WITH_A_TYPO
        and re.findall(r"\d+|\b\w\b", a.name or "") == re.findall(r"\d+|\b\w\b", b.name or "")
        and OSA.distance(ours, theirs, score_cutoff=1) <= 1
    )
