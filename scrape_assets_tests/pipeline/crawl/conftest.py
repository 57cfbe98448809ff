from dataclasses import dataclass, replace

import polars as pl
import pytest

from scrape_assets.core.urls import site_of
from scrape_assets.pipeline.crawl.stage import crawl_sites
from scrape_assets.pipeline.extraction.stage import extract_site_contacts
from scrape_assets.warehouse.tables.contacts import EXTRACTED_EMAILS, EXTRACTED_PHONES, SITE_DETAILS
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS
from scrape_assets.warehouse.tables.pages import CONTACT_PAGES
from scrape_assets_tests.loopback_web import (  # noqa: F401
    authority,
    closed_port,
    configured,
    dns,
    http,
    quick_retries,
    web,
)

HOME_PAGE = "<title>Shop</title><a href='/contact'>Contact</a>"


def shop(host, **routes):
    return {"/": HOME_PAGE, "/contact": f"<p>Write to info@{host}</p>", **routes}


def listings_of(urls, country=None):
    rows = [{"site": site_of(url), "website": url, "country": country} for url in urls]
    return RAW_LISTINGS.frame({"listing_id": f"l{n}", **row} for n, row in enumerate(rows))


@dataclass
class Crawled:
    pages: pl.DataFrame
    report: dict
    emails: pl.DataFrame
    phones: pl.DataFrame
    details: pl.DataFrame

    def home(self, url):
        return self.pages.filter(site=site_of(url), role="home").row(0, named=True)

    @property
    def statuses(self):
        return self.pages.filter(role="home")["status"].to_list()

    @property
    def addresses(self):
        return sorted(self.emails["email"])


@pytest.fixture
def crawl(make_run, http, quick_retries):  # noqa: F811
    """Crawls and extracts. `net` changes the HTTP settings; the rest goes to `make_run`."""

    def run_stages(*urls, net=None, country=None, progress=None, **fields):
        run = make_run(**fields)
        run = replace(run, progress=progress or run.progress)
        listings = listings_of(urls, country)
        pages = crawl_sites(run, listings, configured(http, **net or {}))
        emails, phones = extract_site_contacts(run, listings, pages.rows)
        for table, output in zip(
            (CONTACT_PAGES, EXTRACTED_EMAILS, EXTRACTED_PHONES),
            (pages, emails, phones),
            strict=True,
        ):
            for each, rows in {table: output.rows, **output.side_tables}.items():
                assert rows.schema == each.schema
                assert not each.key or not rows.select(each.key).is_duplicated().any()
        homes = pages.rows.filter(role="home")["site"]
        assert sorted(homes) == sorted(set(listings["site"]))
        assert pages.rows.filter(pl.col("status") != "ok")["reason"].null_count() == 0
        details = emails.side_tables[SITE_DETAILS]
        return Crawled(pages.rows, pages.report, emails.rows, phones.rows, details)

    return run_stages
