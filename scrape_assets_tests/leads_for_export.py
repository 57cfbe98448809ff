"""Leads to export, and readers of the files that come out."""

import csv
import json
from datetime import UTC, datetime

import openpyxl
import polars as pl

from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS, LEAD_LISTINGS

NOW = datetime.now(UTC).replace(microsecond=0)


def lead(name, **fields):
    if "extra" in fields:
        fields["extra"] = json.dumps(fields["extra"])
    return {
        "lead_id": f"lead-{name}",
        "listing_ids": [f"listing-{name}"],
        "organisation_id": f"organisation-{name}",
        "name": name,
        "site_status": "ok",
        "score": 50,
        "tier": "B",
        "first_seen": NOW,
        "last_seen": NOW,
        **fields,
    }


def store_leads(warehouse, *leads, campaign="shops"):
    with warehouse.transaction() as session:
        session.replace(DEDUPLICATED_LEADS, campaign, DEDUPLICATED_LEADS.frame(leads))
        members = [
            {"listing_id": listing, "lead_id": each["lead_id"], "lead_since": NOW}
            for each in leads
            for listing in each["listing_ids"]
        ]
        session.replace(LEAD_LISTINGS, campaign, LEAD_LISTINGS.frame(members))


def read_rows(path):
    """The rows of an export in any format, read by a library other than the one that wrote it."""
    match path.suffix:
        case ".csv":
            with path.open(encoding="utf-8-sig", newline="") as file:
                return list(csv.DictReader(file))
        case ".json":
            return json.loads(path.read_bytes())
        case ".jsonl":
            return [json.loads(line) for line in path.read_bytes().splitlines()]
        case ".parquet":
            return pl.read_parquet(path).to_dicts()
    header, *rows = openpyxl.load_workbook(path).worksheets[0].iter_rows(values_only=True)
    return [dict(zip(header, row, strict=True)) for row in rows]


def names(path):
    return [row["name"] for row in read_rows(path)]
