"""Find the leads that the user already has, in the CRM or in another campaign."""

import polars as pl

from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.normalise.text import map_distinct
from scrape_assets.pipeline.exports.selection import own_website
from scrape_assets.pipeline.listings.files.reader import read_listings
from scrape_assets.pipeline.matching.matcher import match_across
from scrape_assets.pipeline.matching.rules import domain_of
from scrape_assets.pipeline.run import RunContext

# A lead gives way only to one that is older and is not itself a duplicate. Two campaigns then
# cannot each drop it for the other, even if they run at the same time.
_OTHER_LEADS = """
    SELECT campaign, lead_id, listing_ids, first_seen, name, address, city, postcode, country,
        latitude, longitude, phone, email, if(site IS NULL, NULL, website) AS website
    FROM deduplicated_leads
    WHERE campaign <> ? AND duplicate_of IS NULL
    ORDER BY first_seen, campaign, lead_id
"""


def duplicates_elsewhere(run: RunContext, leads: pl.DataFrame) -> pl.Series:
    """The `duplicate_of` of each lead."""
    options = run.campaign.deduplication
    marks = pl.repeat(None, leads.height, dtype=pl.String, eager=True)
    if options.crm_file is not None:
        crm = read_listings(FileSource(file=options.crm_file), region=run.campaign.region)
        marks = marks.set(_is_in_crm(leads, crm), "crm")
    if options.across_campaigns:
        others = run.warehouse.query(_OTHER_LEADS, [run.campaign.name])
        if not others.is_empty():
            marks = marks.fill_null(_older_matches(leads, others, run.campaign.name))
    return marks


def _is_in_crm(leads: pl.DataFrame, crm: pl.DataFrame) -> pl.Series:
    """A CRM often holds a person's email, or a company's domain or phone, and no location."""
    emails = pl.concat([crm["email"], crm["other_emails"].explode(empty_as_null=False)])
    unplaced = crm.filter(pl.col("address").is_null() & pl.col("latitude").is_null())
    own = leads.select(website=own_website())
    domains, crm_domains = (map_distinct(rows["website"], domain_of) for rows in (own, unplaced))
    is_known = (
        match_across(leads, crm).is_not_null()
        | leads["email"].is_in(emails.implode())
        | (leads["phone"].is_in(unplaced["phone"].implode()) & ~leads["phone_is_shared"])
        | domains.is_in(crm_domains.implode())
    )
    return is_known.fill_null(False)


def _older_matches(leads: pl.DataFrame, others: pl.DataFrame, campaign: str) -> pl.Series:
    def listings(rows: pl.DataFrame, index: str) -> pl.DataFrame:
        return (
            rows.select("listing_ids")
            .with_row_index(index)
            .explode("listing_ids", empty_as_null=False)
        )

    by_listing = listings(leads, "lead").join(listings(others, "match"), on="listing_ids")
    by_rules = match_across(leads, others).to_frame("match").with_row_index("lead")
    oldest = (
        pl.concat([by_rules, by_listing.select("lead", "match")])
        .group_by("lead")
        .agg(pl.col("match").min())
        .sort("lead")
    )
    theirs, ours = pl.col("first_seen"), leads["first_seen"]
    is_older = (theirs < ours) | ((theirs == ours) & (pl.col("campaign") < campaign))
    mark = pl.format("campaign:{}/{}", "campaign", "lead_id")
    matches = others.select(pl.col("campaign", "lead_id", "first_seen").gather(oldest["match"]))
    return matches.select(pl.when(is_older).then(mark)).to_series()
