"""Turn validated listings into one lead for each business location."""

from dataclasses import replace

import polars as pl

from scrape_assets.pipeline.deduplication.building import build_leads, source_ranks
from scrape_assets.pipeline.deduplication.changes import find_changes
from scrape_assets.pipeline.deduplication.known_leads import duplicates_elsewhere
from scrape_assets.pipeline.deduplication.lead_ids import absent_members, assign_lead_ids
from scrape_assets.pipeline.deduplication.markers import remember_listings
from scrape_assets.pipeline.deduplication.organisations import organisations
from scrape_assets.pipeline.deduplication.overrides import Overrides
from scrape_assets.pipeline.deduplication.people import ListingsPeople
from scrape_assets.pipeline.exports.people import with_contacts
from scrape_assets.pipeline.exports.selection import own_website
from scrape_assets.pipeline.matching.clusters import UserDecision
from scrape_assets.pipeline.matching.matcher import match_rows
from scrape_assets.pipeline.run import RunContext, StageOutput
from scrape_assets.warehouse.tables.leads import (
    DEDUPLICATED_LEADS,
    LEAD_CHANGES,
    LEAD_DECISIONS,
    LEAD_LISTINGS,
    LEAD_MERGES,
    LEAD_REVIEWS,
)
from scrape_assets.warehouse.tables.people import LEAD_PEOPLE
from scrape_assets.warehouse.tables.validated import VALIDATED_LEADS

_SAID_SINCE = """
    SELECT 1 FROM audit_log WHERE coalesce(campaign = $1, true) AND happened_at > $2 AND action IN (
        'merge_leads', 'split_leads', 'undo_decision', 'correct', 'uncorrect', 'bounce', 'unbounce'
    )
"""
_VERSION = """
    SELECT count(*), (SELECT count(*) FROM partition_builds WHERE campaign = $1) FROM audit_log
    WHERE coalesce(campaign = $1, true) AND NOT starts_with(action, 'export')
"""
_LISTED_CONTACTS = """
    SELECT listing_id, concat_ws(';', phone, array_to_string(other_phones, ';')) AS listed_phone,
        concat_ws(';', email, array_to_string(other_emails, ';')) AS listed_email
    FROM raw_listings WHERE campaign = ?
"""
# A social page, which has no site to crawl, says nothing about who owns it.
_WEBSITE_UNLESS_SOCIAL = pl.when(pl.col("site").is_not_null()).then("website").alias("website")


def deduplicate_leads(run: RunContext, validated: pl.DataFrame) -> StageOutput:
    """Merge each location's listings, and record the reasons, the pairs to review and the ids."""
    remember_listings(run.warehouse, run.campaign.name)
    output = merge_into_leads(run, validated)
    changes = {LEAD_CHANGES: find_changes(run, output.rows)}
    return replace(output, side_tables={**output.side_tables, **changes})


def rebuild_leads(run: RunContext) -> bool:
    """Store the leads as the user's decisions now have them.

    False if they changed meanwhile, and so nothing was stored. It takes no campaign lock, which
    would make a schedule skip its tick.
    """
    slug = run.campaign.name
    with run.warehouse.transaction() as session:
        version = session.query(_VERSION, [slug]).row(0)
        validated = session.read(VALIDATED_LEADS, slug)
    if validated.is_empty():
        return True
    output = merge_into_leads(run, validated)
    with run.warehouse.transaction() as session:
        if session.query(_VERSION, [slug]).row(0) != version:
            return False
        for table, rows in {DEDUPLICATED_LEADS: output.rows, **output.side_tables}.items():
            session.replace(table, slug, rows)
        session.audit(slug, "leads_rebuilt", leads=output.rows.height)
    return True


def catch_up(run: RunContext) -> bool:
    """Apply what the user said while the run was going. False if there was nothing."""
    said = run.warehouse.query(_SAID_SINCE, [run.campaign.name, run.started_at])
    while said.height and not rebuild_leads(run):
        continue
    return bool(said.height)


def merge_into_leads(run: RunContext, validated: pl.DataFrame) -> StageOutput:
    listing_ids = validated["listing_id"].sort()
    matches = match_rows(_evidence(run, validated), _decisions(run, listing_ids), run.progress)
    earlier = run.warehouse.read(LEAD_LISTINGS, run.campaign.name)
    clustered = listing_ids.to_frame().with_columns(cluster=matches.clusters)
    members = assign_lead_ids(clustered, earlier, run.started_at)
    every_member = pl.concat([members, absent_members(earlier, members)])
    leads, people = _leads(run, validated, every_member)
    merges, reviews = (_named(links, members) for links in (matches.merges, matches.doubts))
    return StageOutput(
        leads,
        side_tables={
            LEAD_MERGES: merges.select(LEAD_MERGES.schema.names()),
            LEAD_REVIEWS: reviews.select(LEAD_REVIEWS.schema.names()),
            LEAD_LISTINGS: every_member,
            LEAD_PEOPLE: people,
        },
        report={
            "listings": validated.height,
            "leads": leads.height,
            "with_contact": leads["contact_name"].count(),
            "merged_listings": merges.height,
            "pairs_to_review": reviews.height,
            "organisations": leads["organisation_id"].n_unique(),
            "chain_branches": leads["is_chain"].arg_true().len(),
            "known_elsewhere": leads["duplicate_of"].count(),
        },
    )


def _evidence(run: RunContext, validated: pl.DataFrame) -> pl.DataFrame:
    """What matching may use, in order of listing id, with listed and crawled contacts apart.

    Sources' ids are left out: rows that still share one were found to be different businesses.
    """
    listed = run.warehouse.query(_LISTED_CONTACTS, [run.campaign.name])
    contacts = {}
    for field in ("phone", "email"):
        is_crawled = pl.col(f"{field}_source_url").is_not_null()
        contacts[field] = pl.coalesce(f"listed_{field}", pl.when(~is_crawled).then(field))
        contacts[f"crawled_{field}"] = pl.when(is_crawled).then(field)
    return (
        validated.lazy()
        .join(listed.lazy(), on="listing_id", how="left")
        .sort("listing_id")
        .select(
            *("name", "address", "city", "postcode", "country"),
            *("latitude", "longitude", "trade", "source", _WEBSITE_UNLESS_SOCIAL),
            **contacts,
        )
        .collect()
    )


def _decisions(run: RunContext, listing_ids: pl.Series) -> list[UserDecision]:
    """The user's decisions on the listings that are here now, latest first."""
    stored = run.warehouse.read(LEAD_DECISIONS, run.campaign.name)
    first, second = pl.col("listing_id"), pl.col("other_listing_id")
    rows = (
        stored.filter(first.is_in(listing_ids.implode()) & second.is_in(listing_ids.implode()))
        .sort("decided_at", first, second, descending=(True, False, False))
        .unique([first, second], keep="first", maintain_order=True)
    )
    positions = (
        listing_ids.search_sorted(rows[name]) for name in LEAD_DECISIONS.schema.names()[:2]
    )
    return list(map(UserDecision, *positions, rows["decision"] == "merge"))


def _leads(
    run: RunContext, validated: pl.DataFrame, members: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The leads, and their people."""
    lead_ids = validated.select("listing_id").join(members, on="listing_id", maintain_order="left")
    listings = validated.with_columns(lead_ids["lead_id"])
    with run.warehouse.transaction() as session:
        ranks = source_ranks(session, run.campaign.name, run.campaign)
        overrides = Overrides.read(session, run.campaign.name)
        named = ListingsPeople.read(session, run.campaign.name)
    leads = build_leads(listings, members, ranks, overrides, run.campaign).with_columns(
        phone_is_shared=pl.col("phone").is_not_null() & pl.col("phone").is_duplicated()
    )
    compared = leads.with_columns(_WEBSITE_UNLESS_SOCIAL)
    people = named.of_leads(leads, overrides.bounced)
    leads = with_contacts(leads, people).with_columns(
        *organisations(compared.with_columns(website=own_website())),
        duplicate_of=duplicates_elsewhere(run, compared),
    )
    return leads.select(DEDUPLICATED_LEADS.schema.names()), people


def _named(links: pl.DataFrame, members: pl.DataFrame) -> pl.DataFrame:
    """`links` between positions in `members`, as links between their listings and leads."""
    first, second = members[links["first"]], members[links["second"]]
    return links.with_columns(
        listing_id=first["listing_id"],
        other_listing_id=second["listing_id"],
        lead_id=first["lead_id"],
        other_lead_id=second["lead_id"],
    ).sort("lead_id", "listing_id", "other_listing_id")
