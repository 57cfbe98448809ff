import json
from datetime import UTC, datetime

import httpx
import pytest

from scrape_assets.api.server import serving
from scrape_assets.warehouse.tables import ALL_TABLES
from scrape_assets_tests.background_runs import add_campaign, service, slow_start

__all__ = ["add_campaign", "service", "slow_start"]


@pytest.fixture
def served(service):
    with serving(service, port=0) as server:
        yield server


@pytest.fixture
def stranger(served):
    """A client without the token."""
    with httpx.Client(base_url=served.url, trust_env=False, timeout=120, verify=False) as client:  # noqa: S501
        yield client


@pytest.fixture
def api(served, service):
    headers = {"Authorization": f"Bearer {service.token}"}
    with httpx.Client(
        base_url=f"{served.url}/api",
        headers=headers,
        trust_env=False,
        timeout=120,
        # There is no TLS here, and loading the certificates takes longer than most tests.
        verify=False,  # noqa: S501
    ) as client:
        yield client


def lead_row(key, name, score, email=None, phone=None, **more):
    now = datetime.now(UTC)
    site = f"{key}.example"
    return {
        "lead_id": key,
        "listing_ids": [f"{key}-1"],
        "organisation_id": key,
        "name": name,
        "site": site,
        "website": f"https://{site}/",
        "site_status": "ok",
        "email": email,
        "email_status": email and "domain_accepts_mail",
        "email_source_url": email and f"https://{site}/contact",
        "no_email_reason": None if email else "form_only",
        "phone": phone,
        "score": score,
        "score_parts": json.dumps({"email": score}),
        "tier": "A" if score >= 75 else "C",
        "licences": ["ODbL-1.0"],
        "first_seen": now,
        "last_seen": now,
        **more,
    }


@pytest.fixture
def shops(service, add_campaign):
    """A published campaign of four leads. `tansy` is merged, and may be `wren`."""
    add_campaign("shops")
    now, page = datetime.now(UTC), "https://tansy.example/contact"
    tansy = {"site": "tansy.example", "source_url": page, "method": "text", "confidence": 0.9}
    verdict = {"email_status": "domain_accepts_mail", "status_reason": "mx", "source_url": page}
    addresses = ("hello@tansy.example", "jo@tansy.example")
    score = {"run_id": "first", "score": 0.8, "passed": True, "quarantined_count": 0}
    rows = {
        "deduplicated_leads": [
            lead_row("tansy", "Tansy Tea", 90, addresses[0], "+12025550101", city="Eastmere")
            | {"listing_ids": ["tansy-1", "tansy-2"]},
            lead_row("wren", "paperwren 100% Books", 80, "ann@wren.example", city="Şirinköy"),
            lead_row("oak", "Ärger & <b>Oak</b>", 40, phone="+442079460018", city="Eastmere"),
            lead_row("ash", None, 40, site_status="dead", no_email_reason="dead"),
        ],
        "raw_listings": [
            {"listing_id": f"tansy-{n}", "source": "osm", "phone": "+12025550101", **tansy}
            for n in (1, 2)
        ],
        "contact_pages": [
            {"site": "tansy.example", "url": page, "role": "home", "status": "ok"},
            {"site": "ash.example", "url": "https://ash.example/", "role": "home"}
            | {"status": "dead"},
        ],
        "extracted_emails": [
            {**tansy, "email": email, "snippet": f"Write to {' or '.join(addresses)}"}
            for email in addresses
        ],
        "extracted_phones": [{**tansy, "phone": "+12025550101", "kind": "phone"}],
        "email_candidates": [
            {"listing_id": listing, "email": email, "chosen": email == addresses[0], **verdict}
            | {"reason": "its own domain"}
            for listing in ("tansy-1", "tansy-2")
            for email in reversed(addresses)
        ],
        "lead_merges": [
            {"lead_id": "tansy", "listing_id": "tansy-1", "other_listing_id": "tansy-2"}
            | {"reason": "same name and phone"}
        ],
        "lead_reviews": [{"lead_id": "tansy", "other_lead_id": "wren", "reason": "same address"}],
        "quality_scores": [
            {**score, "asset": asset, "row_count": 4, "parts": '{"yield": 0.5}', "checked_at": now}
            | {"passed": passed}
            for asset, passed in (("contact_pages", False), ("deduplicated_leads", True))
        ],
    }
    with service.warehouse.transaction() as session:
        for table in ALL_TABLES:
            session.append(table, "shops", table.frame(rows.get(table.name, ())))
    service.warehouse.publish()
