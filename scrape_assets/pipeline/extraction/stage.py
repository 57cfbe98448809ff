"""The extraction stage: plan the shards, read their stored pages, and load the rows they wrote."""

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import polars as pl

from scrape_assets.pipeline.crawl.readings import ReadingOptions
from scrape_assets.pipeline.crawl.stage import list_sites
from scrape_assets.pipeline.crawl.store import bucket_of, pages_folder
from scrape_assets.pipeline.extraction.shard import (
    ReadingReport,
    ReadingShard,
    ReadingTask,
    read_shard,
)
from scrape_assets.pipeline.identity.judgement import judge_listings
from scrape_assets.pipeline.identity.listing import parse_listings
from scrape_assets.pipeline.identity.shared_domains import domain_uses
from scrape_assets.pipeline.run import RunContext, StageOutput
from scrape_assets.pipeline.workers import ShardRunner, work_shards, worker_count
from scrape_assets.warehouse.schema import Table
from scrape_assets.warehouse.tables.contacts import (
    EXTRACTED_EMAILS,
    EXTRACTED_PHONES,
    SITE_DETAILS,
    SITE_MATCHES,
)
from scrape_assets.warehouse.tables.people import SITE_PEOPLE

LISTING_COLUMNS = (
    *("listing_id", "site", "website", "name", "address", "city", "postcode", "country"),
    *("category", "phone", "other_phones", "email", "other_emails"),
)
"""What the stage reads of raw_listings."""
_PAGES_WORTH_A_PROCESS = 500
# Spares judging the many listings that link to a plain domain: a subdomain, a path or a query.
_BELOW_A_DOMAIN = r'"website":"https?://(?:[^./"]+\.[^./"]+\.|[^/"]+/[^"])'

read_here = partial(work_shards, read_shard)


def extract_site_contacts(
    run: RunContext,
    listings: pl.DataFrame,
    pages: pl.DataFrame,
    run_shards: ShardRunner[ReadingShard, ReadingReport] = read_here,
) -> tuple[StageOutput, StageOutput]:
    """The emails (with details, matches and people) and the phones in the copies of `pages`."""
    folder = run.home.folder("cache", "extraction", run.campaign.name)
    try:
        compared = _to_compare(listings)
        shards = plan_extraction(run, listings, compared, pages, folder)
        total = sum(len(shard.tasks) for shard in shards)
        reports = run_shards(shards, lambda done: run.progress(done, total))
        emails = load_rows(EXTRACTED_EMAILS, [shard.file("emails") for shard in shards])
        phones = load_rows(EXTRACTED_PHONES, [shard.file("phones") for shard in shards])
        details = load_rows(SITE_DETAILS, [shard.file("details") for shard in shards])
        matches = load_rows(SITE_MATCHES, [shard.file("matches") for shard in shards])
        people = load_rows(SITE_PEOPLE, [shard.file("people") for shard in shards])
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    read = {
        "pages_read": sum(report.pages_read for report in reports),
        "pages_unreadable": sum(report.pages_unreadable for report in reports),
    }
    if read["pages_unreadable"]:
        run.add_message(f"Stored pages that could not be read: {read['pages_unreadable']:,}.")
    untried = compared.join(pages.drop_nulls("fetched_at"), on="site", how="anti")
    matches = pl.concat([matches, _judged_without_pages(untried)])
    beside = {SITE_DETAILS: details, SITE_MATCHES: matches, SITE_PEOPLE: people}
    return (
        StageOutput(emails, beside, report=read | _yield(emails)),
        StageOutput(phones, report=read | _yield(phones)),
    )


def _to_compare(listings: pl.DataFrame) -> pl.DataFrame:
    """Each `site` with its `listings` as a `ReadingTask` holds them."""
    listings = listings.drop_nulls(["site", "website"])
    fields = pl.struct(
        *("listing_id", "website", "name", "address", "city", "postcode", "category"),
        phones=pl.concat_list("phone", pl.col("other_phones").fill_null([])).list.drop_nulls(),
        emails=pl.concat_list("email", pl.col("other_emails").fill_null([])).list.drop_nulls(),
        domain_use=domain_uses(listings),
    )
    encoded = listings.select("site", listing=fields.struct.json_encode())
    joined = encoded.group_by("site").agg(pl.col("listing").str.join(","))
    return joined.select("site", listings=pl.format("[{}]", "listing"))


def _judged_without_pages(sites: pl.DataFrame) -> pl.DataFrame:
    """A URL and the campaign's other listings can show that a page is on somebody else's site."""
    sites = sites.filter(
        pl.col("listings")
        .str.replace_all("//www.", "//", literal=True)
        .str.contains(_BELOW_A_DOMAIN)
    )
    return SITE_MATCHES.frame(
        {"site": site, **judgement.row(listing)}
        for site, listings in sites.iter_rows()
        for listing, judgement in judge_listings(parse_listings(listings), [], "")
    )


def plan_extraction(
    run: RunContext,
    listings: pl.DataFrame,
    compared: pl.DataFrame,
    pages: pl.DataFrame,
    output: Path,
) -> list[ReadingShard]:
    """Split the sites into shards, by the same buckets as the crawl."""
    is_home = pl.col("role") == "home"
    tried = pages.filter(pl.col("fetched_at").is_not_null())
    sites = (
        pages.filter(pl.col("site").is_in(tried["site"].implode()))
        .group_by("site")
        .agg(
            home=pl.col("url").filter(is_home).first(),
            others=pl.col("url").filter(~is_home),
            ordinary=pl.col("url").filter(role="menu"),
        )
        .join(list_sites(listings, run.campaign.region), on="site", how="left")
        .join(compared, on="site", how="left")
        .with_columns(pl.col("listings").fill_null("[]"))
        .select(ReadingTask._fields)
        .sort("site")
    )
    count = worker_count(
        tried.height, worth_a_process=_PAGES_WORTH_A_PROCESS, wanted=run.settings.workers
    )
    groups: dict[int, list[ReadingTask]] = {}
    for task in map(ReadingTask._make, sites.iter_rows()):
        groups.setdefault(bucket_of(task.site) % count, []).append(task)
    campaign = run.campaign
    options = ReadingOptions(None, campaign.crawl.decode_emails, with_people=campaign.people)
    return [
        ReadingShard(
            tasks=tuple(tasks),
            options=options,
            pages_folder=pages_folder(run.home),
            output=output / str(number),
        )
        for number, tasks in groups.items()
    ]


def load_rows(table: Table, files: Sequence[Path]) -> pl.DataFrame:
    as_written = {
        name: pl.Int64() if dtype.is_temporal() else dtype for name, dtype in table.schema.items()
    }
    frames = [table.frame()]
    for path in files:
        if path.stat().st_size:
            with path.open("rb") as file:
                frames.append(pl.read_ndjson(file, schema=as_written).cast(table.schema))
    return pl.concat(frames).sort(table.key)


def _yield(rows: pl.DataFrame) -> dict[str, int]:
    return {"sites_with_any": rows["site"].n_unique()}
