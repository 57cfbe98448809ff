"""Which of today's leads the user has already been given, through edits, merges and splits."""

import polars as pl

from scrape_assets.core.campaign.exports import ExportRequest
from scrape_assets.pipeline.exports.ledger import fingerprints
from scrape_assets.pipeline.matching.matcher import match_across
from scrape_assets.suppression import suppressions
from scrape_assets.warehouse.database import Session, Warehouse
from scrape_assets.warehouse.tables.privacy import BUSINESS

_DELIVERED = """
    SELECT DISTINCT campaign, lead_id, listing_ids, email_marker, place_marker FROM exported_leads
    WHERE campaign = ? OR ?
"""
# A listing that was dropped still belongs to its lead.
_MEMBERS = """
    SELECT lead_id, unnest(listing_ids) AS listing_id FROM deduplicated_leads WHERE campaign = $1
    UNION SELECT lead_id, listing_id FROM lead_listings WHERE campaign = $1
"""
_ADDRESSES = """
    SELECT listing_id, marker AS email_marker FROM listing_markers
    WHERE campaign = ? AND listing_id IN (SELECT unnest(?::VARCHAR[]))
"""
_DELIVERED_ELSEWHERE = """
    WITH sent AS (
        SELECT DISTINCT campaign, unnest(listing_ids) AS listing_id, email_marker
        FROM exported_leads WHERE campaign <> $1
    )
"""
_OTHER_LEADS = f"""{_DELIVERED_ELSEWHERE}
    FROM deduplicated_leads JOIN (
        SELECT campaign, lead_id, list(DISTINCT email_marker) AS email_marker FROM sent
        JOIN (SELECT campaign, lead_id, unnest(listing_ids) AS listing_id FROM deduplicated_leads)
            USING (campaign, listing_id)
        GROUP BY ALL
    ) USING (campaign, lead_id)
"""  # noqa: S608
# Of a listing that is no longer stored, as in a deleted campaign, only the markers are left.
_LIKE_DROPPED = f"""{_DELIVERED_ELSEWHERE}
    SELECT DISTINCT lead_id, email_marker FROM sent
    ANTI JOIN raw_listings USING (campaign, listing_id)
    JOIN listing_markers AS theirs USING (campaign, listing_id)
    JOIN listing_markers AS ours ON ours.marker = theirs.marker AND ours.campaign = $1
    JOIN lead_listings AS member ON member.listing_id = ours.listing_id AND member.campaign = $1
    WHERE theirs.kind = '{BUSINESS}'
"""  # noqa: S608


def delivered_before(
    warehouse: Warehouse, slug: str, leads: pl.DataFrame, request: ExportRequest
) -> pl.Series:
    """For each lead, whether it is not new to `request`.

    A lead is new again when it has an address, and went out with none or with one that bounced.
    """
    own = fingerprints(leads)
    with warehouse.transaction() as session:
        sent = session.query(_DELIVERED, [slug, request.any_campaign])
        here = sent.filter(campaign=slug).drop("campaign")
        owners = successors(session, slug, own, here)
        bounced = suppressions.bounced_markers(session, slug)
    # Ids count only within a campaign, and a place only for a lead that the ids cannot find.
    is_traced = pl.int_range(pl.len()).is_in(owners["entry"].implode())
    untraced = pl.concat(
        [here.filter(~is_traced), sent.filter(pl.col("campaign") != slug).drop("campaign")]
    )
    deliveries = [
        owners.select("lead_id", email_marker=here["email_marker"].gather(owners["entry"])),
        own.select("lead_id", "place_marker")
        .join(untraced.drop("lead_id"), on="place_marker")
        .select("lead_id", "email_marker"),
    ]
    if request.any_campaign:
        deliveries += _elsewhere(warehouse, slug, leads)
    every = pl.concat(deliveries)
    reached = every.drop_nulls("email_marker").filter(~pl.col("email_marker").is_in(bounced))
    lead_id, email = pl.col("lead_id"), pl.col("email_marker")
    is_known = lead_id.is_in(reached["lead_id"].implode()) | (
        email.is_null() & lead_id.is_in(every["lead_id"].implode())
    )
    if not request.per_location:
        is_known |= email.is_in(sent["email_marker"].drop_nulls().implode())
    return own.select(is_known.fill_null(False)).to_series()


def successors(session: Session, slug: str, own: pl.DataFrame, sent: pl.DataFrame) -> pl.DataFrame:
    """The `lead_id` that each `entry` of `sent` has become, if any. Both are fingerprints.

    Of the parts of a lead that was split since, it is the one whose address or name went out.
    """
    members = session.query(_MEMBERS, [slug])
    parts = (
        sent.with_row_index("entry")
        .select(
            "entry", "email_marker", "place_marker", listing_id="listing_ids", sent_as="lead_id"
        )
        .explode("listing_id", empty_as_null=False)
        .join(members, on="listing_id")
        .join(own.drop("listing_ids"), on="lead_id", how="left", suffix="_now")
    )
    split = parts.filter(pl.col("lead_id").n_unique().over("entry") > 1)
    had = session.query(_ADDRESSES, [slug, split["listing_id"].to_list()]).with_columns(had=True)
    ranked = parts.join(had, on=["listing_id", "email_marker"], how="left").sort(
        (pl.col("email_marker") == pl.col("email_marker_now")).fill_null(False),
        "had",
        (pl.col("place_marker") == pl.col("place_marker_now")).fill_null(False),
        pl.col("lead_id") == pl.col("sent_as"),
        "lead_id",
        descending=True,
        nulls_last=True,
    )
    heirs = ranked.unique("entry", keep="first").select("entry", "lead_id")
    return heirs.join(own, on="lead_id", how="semi")


def _elsewhere(warehouse: Warehouse, slug: str, leads: pl.DataFrame) -> list[pl.DataFrame]:
    """Other campaigns' deliveries of these leads, which another source spells its own way."""
    found = [warehouse.query(_LIKE_DROPPED, [slug])]
    others = warehouse.query(_OTHER_LEADS, [slug])
    if others.height:
        emails = others["email_marker"].gather(match_across(leads, others))
        found.append(leads.select("lead_id", emails).drop_nulls().explode("email_marker"))
    return found
