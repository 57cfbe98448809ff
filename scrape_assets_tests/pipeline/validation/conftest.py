from datetime import UTC, datetime

import pytest

from scrape_assets.core.urls import site_of
from scrape_assets.demo.dns import DnsServer, Records
from scrape_assets.net.config import DnsConfig
from scrape_assets.net.resolver import Resolver
from scrape_assets.pipeline.validation.stage import validate_leads
from scrape_assets.warehouse.tables.contacts import (
    EXTRACTED_EMAILS,
    EXTRACTED_PHONES,
    SITE_DETAILS,
    SITE_MATCHES,
)
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS
from scrape_assets.warehouse.tables.pages import CONTACT_PAGES
from scrape_assets.warehouse.tables.validated import EMAIL_CANDIDATES, VALIDATED_LEADS

NOW = datetime(2026, 1, 1, tzinfo=UTC)
SITE = "wickerwell.example"
HOME = f"https://{SITE}/"
CONTACT = f"{HOME}contact"


def listing(**fields):
    website = fields.setdefault("website", HOME)
    return {"name": "Wickerwell Baskets", "site": website and site_of(website), **fields}


def found(*pages, **fields):
    """The columns that an extracted address and an extracted number share."""
    pages = list(pages or [CONTACT])
    evidence = {"method": "text", "source_url": pages[0], "page_urls": pages, "confidence": 0.9}
    return {"site": SITE, **evidence, "fetched_at": NOW, **fields}


def email(address, *pages, **fields):
    return found(*pages, email=address, **fields)


def page(url=HOME, **fields):
    role = "home" if url == HOME else "contact"
    return {"site": SITE, "url": url, "final_url": url, "role": role, "status": "ok", **fields}


class Result:
    def __init__(self, output):
        candidates = output.side_tables[EMAIL_CANDIDATES]
        assert output.rows.schema == VALIDATED_LEADS.schema
        assert candidates.schema == EMAIL_CANDIDATES.schema
        assert not candidates.select(EMAIL_CANDIDATES.key).is_duplicated().any()
        self.report = output.report
        self.leads = output.rows.to_dicts()
        self.emails = output.rows["email"].to_list()
        self.candidates = candidates.to_dicts()
        self.reasons = {row["email"]: row["reason"] for row in self.candidates}
        self.verdicts = {
            row["email"]: (row["email_status"], row["status_reason"]) for row in self.candidates
        }

    @property
    def lead(self):
        (lead,) = self.leads
        return lead


@pytest.fixture
def dns():
    """Every name takes mail, unless a test says otherwise."""
    with DnsServer(fallback=lambda name: Records(mx=[(10, "mx.host.example")])) as server:
        yield server


@pytest.fixture
def validate(make_run, dns):
    def run(listings=None, *, emails=(), pages=None, phones=(), details=(), **campaign):
        rows = [
            {"listing_id": f"l{index}", "source": "csv", "first_seen": NOW, "last_seen": NOW, **row}
            for index, row in enumerate([listing()] if listings is None else listings)
        ]
        output = validate_leads(
            make_run(**campaign),
            listings=RAW_LISTINGS.frame(rows),
            pages=CONTACT_PAGES.frame([page()] if pages is None else pages),
            emails=EXTRACTED_EMAILS.frame(emails),
            phones=EXTRACTED_PHONES.frame(phones),
            details=SITE_DETAILS.frame(details),
            matches=SITE_MATCHES.frame(),
            resolver=Resolver(DnsConfig(servers=(dns.address,))),
        )
        return Result(output)

    return run
