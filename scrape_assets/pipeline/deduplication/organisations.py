"""Groups leads into organisations, and tells a chain's branches from independents."""

import polars as pl

from scrape_assets.core.normalise.text import map_distinct
from scrape_assets.pipeline.deduplication.brands import own_brands
from scrape_assets.pipeline.deduplication.lead_ids import hashed_ids
from scrape_assets.pipeline.identity.names import label_of
from scrape_assets.pipeline.matching.rules import domain_of
from scrape_assets.pipeline.matching.text import normalise_addresses, normalise_names
from scrape_assets.pipeline.matching.vocabulary import GENERAL_WORDS

# With only a name in common, two places may be a coincidence.
_NAMESAKE_PLACES = 3
# Leads this close together (about 150 m) are one place, however their addresses are written.
_SAME_PLACE_DEGREES = 0.0015
_AREA_DEGREES = 0.2
_SHORTEST_WORD = 4
_GENERAL = sorted(GENERAL_WORDS)

_KEY, _NAME, _LABEL, _IS_CHAIN = map(pl.col, ("key", "name", "label", "is_chain"))
_IS_BRANDED = pl.col("brand").is_not_null()
_IS_GENERAL = _NAME.str.split(" ").list.eval(pl.element().is_in(_GENERAL)).list.all()


def organisations(leads: pl.DataFrame) -> pl.DataFrame:
    """Each lead's `organisation_id` and `is_chain`. `website` must be null unless it is its own.

    A name alone is not enough, since every town has its own Golden Dragon.
    """
    names = [normalise_names(part["name"]) for part in leads.select("name").iter_slices()]
    rows = (
        pl.concat(names or [normalise_names(leads["name"])])
        .select("name", "letters")
        .with_columns(*leads.select("lead_id", "phone", "category", "extra"))
        .with_columns(domain=map_distinct(leads["website"], domain_of))
        .with_row_index()
    )
    rows = rows.with_columns(*own_brands(rows), key=_contact_keys(rows))
    is_repeated = _KEY.is_duplicated() | (_NAME.is_not_null() & _NAME.is_duplicated())
    suspects = rows.filter(is_repeated | _IS_BRANDED | pl.col("has_other_brand"))
    judged = _judged(suspects.hstack(_places(leads, suspects["index"])))
    keys = rows["key"].clone().scatter(judged["index"], judged["key"])
    is_chain = pl.repeat(False, rows.height, eager=True)
    return pl.DataFrame(
        {
            "organisation_id": hashed_ids("org", keys),
            "is_chain": is_chain.scatter(judged["index"], judged["is_chain"]),
        }
    )


def _contact_keys(rows: pl.DataFrame) -> pl.Series:
    """What a lead shares with its organisation: a domain, or else the id of one of its leads."""
    domain, lead_id = pl.col("domain"), pl.col("lead_id")
    named = rows.drop_nulls("name")
    by_phone = (
        named.drop_nulls("phone")
        .filter(pl.col("phone").is_duplicated())
        .group_by("name", "phone")
        .agg(phone_domain=domain.min(), phone_lead=lead_id.min())
    )
    by_name = (
        named.drop_nulls("domain")
        .filter(_NAME.is_duplicated())
        .group_by("name")
        .agg(name_domain=domain.min(), is_one=domain.min() == domain.max())
        .filter("is_one")
    )
    return (
        rows.join(by_phone, on=("name", "phone"), how="left", maintain_order="left")
        .join(by_name, on="name", how="left", maintain_order="left")
        .select(pl.coalesce(domain, "phone_domain", "name_domain", "phone_lead", lead_id))
        .to_series()
    )


def _places(leads: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
    """Where those leads are. One that has closed or is unlisted may have moved, so is null."""
    # Columns first, since picking rows copies every column.
    leads = leads["address", "city", "postcode", "latitude", "longitude", "listed", "closed"][rows]
    parts = leads.select("address", "city", "postcode")
    found = pl.concat(map(normalise_addresses, (parts.clear(), *parts.iter_slices(100_000))))
    places = found.select(
        "town",
        *leads.select("latitude", "longitude"),
        door=pl.col("house").str.extract(r"^(\d+)") + pl.col("street").str.head(3),
    )
    is_current = leads["listed"].ne_missing(False) & leads["closed"].ne_missing(True)
    return places.select(pl.when(is_current).then(pl.all()))


def _judged(rows: pl.DataFrame) -> pl.DataFrame:
    """`rows` with `is_chain`, and with one `key` for each chain."""
    rows = rows.with_columns(
        contact_key=_KEY,
        key_size=pl.len().over("key"),
        label=map_distinct(rows["key"], _label),
        telling_name=pl.when(~_IS_GENERAL).then(_NAME),
    )
    rows = rows.with_columns(
        key=pl.when(_IS_BRANDED).then(_commonest_key(rows, "brand", _IS_BRANDED)).otherwise(_KEY),
        is_chain=_IS_BRANDED | _has_branches(rows) | _has_namesakes_nearby(rows),
    )
    rows = _with_whole_domains(_with_namesakes(rows))
    # Namesakes that each have a site of their own are plainly no chain.
    is_common = _LABEL.is_null() & (_place_counts(rows, "telling_name") >= _NAMESAKE_PLACES)
    is_doubtful = ~_IS_CHAIN & (is_common | pl.col("has_other_brand"))
    return rows.with_columns(is_chain=pl.when(~is_doubtful).then(_IS_CHAIN))


def _label(key: str) -> str | None:
    return label_of(key) if "." in key else None


def _has_branches(rows: pl.DataFrame) -> pl.Series:
    """Whether its organisation has two places with like names, as a directory's tenants do not."""
    words = _NAME.str.split(" ")
    opens_domain = _LABEL.str.starts_with(first := words.list.first()) & ~first.is_in(_GENERAL)
    spells_domain = (
        pl.col("letters").str.starts_with(_LABEL)
        | words.list.contains(_LABEL)
        | (opens_domain & (first.str.len_chars() >= _SHORTEST_WORD))
    )
    stem = pl.when(spells_domain).then(_LABEL).otherwise(_NAME.str.extract(r"^(\S+(?: \S+)?)"))
    return _place_counts(rows.with_columns(group=_KEY + " " + stem), "group") >= 2


def _has_namesakes_nearby(rows: pl.DataFrame) -> pl.Series:
    """Unrelated businesses avoid a name that is taken in their own town."""
    name = pl.when(_LABEL.drop_nulls().n_unique().over("name") <= 1).then("telling_name")
    nearby = [
        _place_counts(rows.with_columns(group=name + " " + area.cast(pl.String)), "group")
        for area in (pl.col("town"), _square(_AREA_DEGREES))
    ]
    return (nearby[0] >= _NAMESAKE_PLACES) | (nearby[1] >= _NAMESAKE_PLACES)


def _with_namesakes(rows: pl.DataFrame) -> pl.DataFrame:
    """A chain takes in its namesakes that have no site, or its domain under another ending."""
    chain_labels = _LABEL.is_not_null() & _IS_CHAIN.any().over("name", "label")
    rows = rows.with_columns(fits=_LABEL.is_null() | chain_labels)
    # Where many namesakes have other sites, the name is a common one.
    is_its_name = _IS_CHAIN.sum().over("name") > (~pl.col("fits")).sum().over("name")
    rows = rows.with_columns(chain_key=_commonest_key(rows, "telling_name", pl.col("fits")))
    # Two chains may have one name, unless it is a brand's.
    is_own_chain = (
        _IS_CHAIN
        & _LABEL.is_not_null()
        & _LABEL.ne_missing(map_distinct(rows["chain_key"], _label))
        & ~_IS_BRANDED.any().over("name")
    )
    joins = pl.col("telling_name").is_not_null() & is_its_name & pl.col("fits")
    return rows.with_columns(
        key=pl.when(joins & ~is_own_chain).then("chain_key").otherwise(_KEY),
        is_chain=_IS_CHAIN | joins,
    )


def _with_whole_domains(rows: pl.DataFrame) -> pl.DataFrame:
    """The rest of a domain follows where most of it has gone, or to its twin of another ending."""
    has_moved = pl.col("contact_key") != _KEY
    rows = rows.with_columns(target=_commonest_key(rows, "contact_key", has_moved))
    is_twin = _LABEL.eq(map_distinct(rows["target"], _label))
    follows = ~has_moved & (is_twin | (has_moved.mean().over("contact_key") >= 0.5))
    return rows.with_columns(key=pl.when(follows).then("target").otherwise(_KEY))


def _commonest_key(rows: pl.DataFrame, group: str, among: pl.Expr) -> pl.Series:
    """For each row, the commonest key in its group. A domain comes before a lead's id."""
    best = (
        rows.filter(among)
        .group_by(group, "key")
        .agg(
            pl.len(),
            pl.col("key_size").max(),
            is_domain=_KEY.first().str.contains(".", literal=True),
        )
        .sort("is_domain", "len", "key_size", "key", descending=(True, True, True, False))
        .unique(group, keep="first")
    )
    return rows.select(group).join(best, on=group, how="left", maintain_order="left")["key"]


def _place_counts(rows: pl.DataFrame, group: str) -> pl.Series:
    """For each row, at how many places its group is."""
    # Counted by each sign in turn, since leads differ in which ones they have.
    signs = (pl.col("door"), pl.col("town"), _square(_SAME_PLACE_DEGREES))
    latitude, longitude, door = pl.col("latitude"), pl.col("longitude"), pl.col("door")
    spread = pl.max_horizontal(each.max() - each.min() for each in (latitude, longitude))
    is_one_spot = (latitude.null_count() == 0) & (spread < _SAME_PLACE_DEGREES)
    is_one_door = (door.null_count() == 0) & (door.n_unique() == 1)
    counts = (
        rows.drop_nulls(group)
        .group_by(group)
        .agg(
            places=pl.max_horizontal(sign.drop_nulls().n_unique() for sign in signs),
            is_one=(is_one_spot | is_one_door).fill_null(False),
        )
        .filter(~pl.col("is_one"))
    )
    found = rows.select(group).join(counts, on=group, how="left", maintain_order="left")
    return found["places"].fill_null(1)


def _square(degrees: float) -> pl.Expr:
    return (pl.col("latitude") / degrees).floor() * 1e6 + (pl.col("longitude") / degrees).floor()
