"""The filters that the list of leads and the exports share."""

import re

import polars as pl
from anyascii import anyascii

from scrape_assets.core.campaign.exports import LeadFilter
from scrape_assets.core.choices import Change
from scrape_assets.core.normalise.states import state_code, state_spelling
from scrape_assets.core.status import NoEmailReason, SiteMatch, SiteStatus
from scrape_assets.suppression.frames import without_columns
from scrape_assets.warehouse.database import Session

LATEST_CHANGES = """
    SELECT lead_id, change FROM lead_changes WHERE campaign = $1 AND run_id = (
        SELECT arg_max(run_id, built_at) FROM partition_builds
        WHERE campaign = $1 AND asset = 'deduplicated_leads'
    )
"""
_MERGED_NAMES = """
    SELECT lead_id, string_agg(concat_ws(' ', name, address), ' ') AS merged FROM validated_leads
    JOIN (
        SELECT lead_id, unnest(listing_ids) AS listing_id FROM deduplicated_leads
        WHERE campaign = $1 AND len(listing_ids) > 1
    ) USING (listing_id)
    WHERE campaign = $1 GROUP BY lead_id
"""
_UNRENDERED = """
    SELECT DISTINCT lead_id FROM deduplicated_leads JOIN contact_pages USING (campaign, site)
    WHERE campaign = $1 AND role = 'home' AND needs_rendering
"""
_SEARCHED = ("name", "website", "address", "city", "postcode", "category", "merged")
_SEARCHED_CONTACTS = ("email", "phone", "contact_name")
# In `words` the contacts follow this, so that they can be cut off.
_BEFORE_CONTACTS = "\x1f"
_PHONE_LIKE = re.compile(r"[+(]*\d[\d ()./-]{5,}")


def searchable(session: Session, campaign: str, leads: pl.DataFrame) -> pl.DataFrame:
    """`leads` with `words`, `changes` and `is_unrendered`, which some filters need."""
    changes = session.query(LATEST_CHANGES, [campaign]).group_by("lead_id").agg(changes="change")
    merged = session.query(_MERGED_NAMES, [campaign])
    joined = leads.join(merged, on="lead_id", how="left", maintain_order="left").join(
        changes, on="lead_id", how="left", maintain_order="left"
    )
    parts = (*_SEARCHED, pl.lit(_BEFORE_CONTACTS), *_SEARCHED_CONTACTS)
    words = joined.select(pl.concat_str(*parts, separator=" ", ignore_nulls=True))
    unrendered = session.query(_UNRENDERED, [campaign])["lead_id"]
    return joined.drop("merged").with_columns(
        pl.col("changes").fill_null([]),
        words=_folded(words.to_series()),
        is_unrendered=pl.col("lead_id").is_in(unrendered.implode()),
    )


def wanted_leads(
    session: Session, campaign: str, leads: pl.DataFrame, wanted: LeadFilter
) -> pl.Series:
    """`matches`, for leads that are not yet searchable."""
    is_searched = wanted.q or wanted.change or wanted.has_booking is not None
    return matches(searchable(session, campaign, leads) if is_searched else leads, wanted)


def matches(leads: pl.DataFrame, wanted: LeadFilter) -> pl.Series:
    """For each lead, whether all the filters hold. What is unknown is neither yes nor no."""
    tests = [
        present == value
        for present, value in (
            (pl.col("email").is_not_null(), wanted.has_email),
            (pl.col("phone").is_not_null(), wanted.has_phone),
            (has_own_website(), wanted.has_website),
            (pl.col("contact_name").is_not_null(), wanted.has_contact),
            (_has_booking(), wanted.has_booking),
            (pl.col("is_chain"), wanted.is_chain),
            (pl.col("listed").ne_missing(False), wanted.listed),
        )
        if value is not None
    ]
    for name in ("tier", "email_kind", "email_status", "site_status", "no_email_reason"):
        if (code := getattr(wanted, name)) is not None:
            tests.append(pl.col(name) == str(code))
    if wanted.min_score is not None:
        tests.append(pl.col("score") >= wanted.min_score)
    if wanted.technology:
        tests.append(
            pl.col("technologies").list.contains("-".join(wanted.technology.lower().split()))
        )
    if wanted.change:
        tests.append(pl.col("changes").list.contains(wanted.change.value))
    if wanted.state:
        tests.append(pl.lit(_is_in_state(leads, wanted.state)))
    for columns, names in (
        (["city"], [wanted.city]),
        (["platform"], [wanted.platform]),
        (["language"], [wanted.language]),
        (["mail_provider"], [wanted.mail_provider]),
        (["category", "trade"], wanted.categories),
    ):
        if given := list(filter(None, names)):
            tests.append(pl.any_horizontal(_is_one_of(leads[each], given) for each in columns))
    tests += _search(wanted.q.strip())
    every = pl.all_horizontal(pl.repeat(True, pl.len()), *tests).fill_null(False)
    return leads.select(every).to_series()


def as_listed(leads: pl.DataFrame, is_suppressed: pl.Series) -> pl.DataFrame:
    """`leads` as a list filters them: a suppressed one has no contacts to be found by."""
    if not is_suppressed.any():
        return leads
    if "words" in leads.columns:
        cut = leads["words"].filter(is_suppressed).str.split(_BEFORE_CONTACTS).list.first()
        leads = leads.with_columns(leads["words"].clone().scatter(is_suppressed.arg_true(), cut))
    is_withheld = pl.lit(is_suppressed) & pl.col("email").is_not_null()
    return without_columns(
        leads.with_columns(
            no_email_reason=pl.when(is_withheld)
            .then(pl.lit(NoEmailReason.SUPPRESSED.value))
            .otherwise("no_email_reason")
        ),
        (*_SEARCHED_CONTACTS, "email_status", "email_kind"),
        is_suppressed,
    )


def is_shown(leads: pl.DataFrame, wanted: LeadFilter) -> pl.Series:
    """A list hides an old search's leads, unless it is asked for those no longer listed."""
    is_asked = wanted.listed is False or wanted.change == Change.UNLISTED
    return leads["from_old_search"].ne_missing(True) | is_asked


def has_own_website() -> pl.Expr:
    """A social or directory page is not a website."""
    return pl.col("website").is_not_null() & (pl.col("site_status") != SiteStatus.SOCIAL.value)


def _has_booking() -> pl.Expr:
    """Null where it has a site of its own that was not read."""
    is_read = (
        (pl.col("site_status") == SiteStatus.OK.value)
        & pl.col("site_match").ne_missing(SiteMatch.HOSTED.value)
        & ~pl.col("is_unrendered")
    )
    is_found = pl.col("booking_url").is_not_null()
    return pl.when(is_found | is_read | ~has_own_website()).then(is_found)


def _search(text: str) -> list[pl.Expr]:
    def holds(word: str) -> pl.Expr:
        return pl.col("words").str.contains(word, literal=True)

    if _PHONE_LIKE.fullmatch(text) and len(digits := re.sub(r"\D", "", text).lstrip("0")) >= 7:
        # Numbers are stored as E.164, and typed as they are dialled.
        return [holds(digits) | holds(text)]
    return [holds(word) for word in set(_folded(pl.Series([text])).item().split())]


def _is_in_state(leads: pl.DataFrame, state: str) -> pl.Series:
    """`Texas` finds `TX`, though only in the country that has that state."""
    found = _is_one_of(leads["state"], [state])
    for country in leads["country"].drop_nulls().unique():
        if code := state_code(state, country):
            found |= (leads["country"] == country) & (leads["state"] == state_spelling(code))
    return found


def _is_one_of(column: pl.Series, names: list[str]) -> pl.Series:
    def plain(texts: pl.Series) -> pl.Series:
        return _folded(texts).str.replace_all(r"[\s_-]+", " ").str.strip_chars()

    distinct = column.drop_nulls().unique()
    same = distinct.filter(plain(distinct).is_in(plain(pl.Series(names)).implode()))
    return column.is_in(same.implode())


def _folded(texts: pl.Series) -> pl.Series:
    """In lower case and without accents. Latin letters such as ß and ł become plain ones too."""
    plain = texts.str.normalize("NFKD").str.to_lowercase()
    # Not every mark: in Indic scripts they are the vowels.
    plain = plain.str.replace_all(r"[\u0300-\u036f]", "").str.replace_all("ς", "σ", literal=True)
    special = plain.str.extract_all(r"[\p{Latin}\p{Pi}\p{Pf}&&[^a-z]]").explode().drop_nulls()
    letters = {each: anyascii(each).lower() for each in special.unique()}
    return plain.str.replace_many(letters) if letters else plain
