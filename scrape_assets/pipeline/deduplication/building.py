"""Builds leads from listings whose lead is known: all of a run's, or a few between runs."""

from collections.abc import Collection

import polars as pl

from scrape_assets.core.campaign.model import Campaign
from scrape_assets.core.campaign.options import ScoringOptions
from scrape_assets.pipeline.deduplication.lead_fields import merge_listings
from scrape_assets.pipeline.deduplication.overrides import Overrides
from scrape_assets.pipeline.deduplication.people import ListingsPeople
from scrape_assets.pipeline.exports.people import with_contacts
from scrape_assets.pipeline.validation.score import with_scores
from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS
from scrape_assets.warehouse.tables.people import LEAD_PEOPLE

_INPUTS = "SELECT listing_id, input FROM raw_listings WHERE campaign = ?"
_WANTED = "campaign = $1 AND lead_id IN (SELECT unnest($2::VARCHAR[]))"
_MEMBERS = f"SELECT listing_id, lead_id FROM lead_listings WHERE {_WANTED}"  # noqa: S608
_LISTINGS = f"""
    SELECT validated_leads.* EXCLUDE (campaign), lead_id, organisation_id, is_chain, duplicate_of
    FROM validated_leads JOIN (
        SELECT lead_id, organisation_id, is_chain, duplicate_of, unnest(listing_ids) AS listing_id
        FROM deduplicated_leads WHERE {_WANTED}
    ) USING (listing_id)
    WHERE campaign = $1
"""  # noqa: S608
_MARK_SHARED_PHONES = """
    UPDATE deduplicated_leads SET phone_is_shared = is_shared
    FROM (
        SELECT lead_id AS id,
            phone IS NOT NULL AND count(*) OVER (PARTITION BY phone) > 1 AS is_shared
        FROM deduplicated_leads WHERE campaign = $1
    )
    WHERE campaign = $1 AND lead_id = id AND phone_is_shared IS DISTINCT FROM is_shared
"""


def source_ranks(session: Session, slug: str, campaign: Campaign | None) -> pl.DataFrame:
    """Each `listing_id` with the `source_rank` of its source: higher if that was added later."""
    sources = campaign.sources if campaign else ()
    if len(sources) < 2:
        return pl.DataFrame(schema={"listing_id": pl.String, "source_rank": pl.Int64})
    ranks = {source.label: rank for rank, source in enumerate(sources)}
    rank = pl.col("input").replace_strict(ranks, default=None, return_dtype=pl.Int64)
    return session.query(_INPUTS, [slug]).select("listing_id", source_rank=rank)


def build_leads(
    listings: pl.DataFrame,
    members: pl.DataFrame,
    ranks: pl.DataFrame,
    overrides: Overrides,
    campaign: Campaign | None,
) -> pl.DataFrame:
    """A lead for each `lead_id` of validated `listings`, without what depends on other leads."""
    scoring = campaign.scoring if campaign else ScoringOptions()
    if (usable := overrides.without_bounced(listings)) is not listings:
        listings = with_scores(usable, scoring)
    is_merged = listings["lead_id"].is_duplicated()
    merged = merge_listings(listings.filter(is_merged).join(ranks, on="listing_id", how="left"))
    merged = with_scores(merged, scoring)
    # A column at a time: even `select` on the whole frame copies it, at 0.7 GB a million rows.
    lead_only = listings["listing_id", "source", "licence"].select(
        listing_ids=pl.concat_list("listing_id"),
        sources=pl.concat_list("source"),
        licences=pl.concat_list("licence").list.drop_nulls(),
        field_sources=pl.lit(None, pl.String),
    )
    columns = listings.to_dict() | lead_only.to_dict()
    leads = pl.DataFrame(
        [
            pl.concat([columns[name].filter(~is_merged), merged.drop_in_place(name)], rechunk=True)
            for name in merged.columns
        ]
    ).with_columns(corrected=pl.lit(None, pl.List(pl.String)))
    corrected = overrides.corrected(leads, members, campaign.social_hosts if campaign else ())
    if corrected.is_empty():
        return leads
    others = leads.join(corrected, on="lead_id", how="anti", maintain_order="left")
    return pl.concat([others, with_scores(corrected, scoring)])


def leads_of_single_listings(
    session: Session, campaign: Campaign, validated: pl.DataFrame
) -> pl.DataFrame:
    """Store a lead for each listing, with no search for duplicates."""
    slug, listings = campaign.name, validated.with_columns(lead_id="listing_id")
    ranks, overrides = source_ranks(session, slug, campaign), Overrides.read(session, slug)
    leads = build_leads(
        listings, listings.select("listing_id", "lead_id"), ranks, overrides, campaign
    )
    leads = leads.with_columns(
        organisation_id="lead_id",
        is_chain=pl.lit(None, pl.Boolean),
        duplicate_of=pl.lit(None, pl.String),
    )
    return _store(session, slug, leads, overrides)


def _store(session: Session, slug: str, leads: pl.DataFrame, overrides: Overrides) -> pl.DataFrame:
    people = ListingsPeople.read(session, slug).of_leads(leads, overrides.bounced)
    leads = with_contacts(leads, people).with_columns(phone_is_shared=False)
    session.append(DEDUPLICATED_LEADS, slug, leads)
    session.append(LEAD_PEOPLE, slug, people)
    return leads


def refresh_leads(
    session: Session, slug: str, campaign: Campaign | None, lead_ids: Collection[str]
) -> None:
    """Build these stored leads again from the listings that they still have."""
    wanted = [slug, list(lead_ids)]
    listings = session.query(_LISTINGS, wanted)
    members = session.query(_MEMBERS, wanted)
    ranks, overrides = source_ranks(session, slug, campaign), Overrides.read(session, slug)
    kept = listings.select("lead_id", "organisation_id", "is_chain", "duplicate_of").unique()
    leads = build_leads(listings, members, ranks, overrides, campaign).join(kept, on="lead_id")
    for table in (DEDUPLICATED_LEADS, LEAD_PEOPLE):
        session.execute(f"DELETE FROM {table.name} WHERE {_WANTED}", wanted)  # noqa: S608
    _store(session, slug, leads, overrides)
    session.execute(_MARK_SHARED_PHONES, [slug])
