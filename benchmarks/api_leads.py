"""Times lead queries through the API, over HTTP, while runs of another campaign write.

python -m benchmarks.api_leads [--leads 100000] [--listings 20000] [--seconds 40]
"""

import argparse
import csv
import os
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import httpx
import polars as pl

from benchmarks.export_leads import invented_leads
from scrape_assets.core.campaign.model import parse_campaign
from scrape_assets.core.settings import Settings
from scrape_assets.operations.store import Store
from scrape_assets.service import privacy
from scrape_assets.warehouse.schema import Table
from scrape_assets.warehouse.tables.contacts import EXTRACTED_EMAILS, EXTRACTED_PHONES
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS
from scrape_assets.warehouse.tables.pages import CONTACT_PAGES
from scrape_assets.warehouse.tables.validated import EMAIL_CANDIDATES

TARGET_MS = 100
SUPPRESSED = 1000


def tables_behind(leads: pl.DataFrame) -> dict[Table, pl.DataFrame]:
    """The leads, with a listing, three pages, an address and a number each for their evidence."""
    rows = leads.with_columns(
        listing_id=pl.col("listing_ids").list.first(),
        source=pl.lit("osm"),
        source_url="email_source_url",
        snippet=pl.format("Write to {} or call {} about {}", "email", "phone", "name"),
        chosen=True,
        confidence=0.9,
        status=pl.lit("ok"),
        **{name: pl.lit("invented") for name in ("method", "kind", "reason", "status_reason")},
    )
    found = rows.drop_nulls(["email", "phone"])
    pages = pl.concat(
        rows.drop_nulls("site").with_columns(url=pl.col("website") + path, role=pl.lit(role))
        for path, role in (("", "home"), ("contact", "contact"), ("about", "contact"))
    )
    return {
        DEDUPLICATED_LEADS: leads,
        RAW_LISTINGS: rows,
        CONTACT_PAGES: pages,
        **dict.fromkeys((EXTRACTED_EMAILS, EXTRACTED_PHONES, EMAIL_CANDIDATES), found),
    }


def prepare(store: Store, leads: int, listings: int) -> None:
    """A finished campaign `large`, and a campaign `busy` for the runs to write."""
    file = store.home.folder() / "busy.csv"
    with file.open("w", newline="", encoding="utf-8") as output:
        rows = invented_leads(listings)["name", "address", "city", "country", "phone", "email"]
        csv.writer(output).writerows([rows.columns, *rows.iter_rows()])
    for name in ("large", "busy"):
        store.campaigns.save(parse_campaign({"name": name, "sources": [{"file": file}]}))
    with store.warehouse.transaction() as session:
        for table, rows in tables_behind(invented_leads(leads)).items():
            known = (pl.col(name) for name in table.schema if name in rows.columns)
            session.replace(
                table,
                "large",
                pl.concat([table.frame(), rows.select(known)], how="diagonal_relaxed"),
            )
    values = [f"hello@shop-{number * 7}.example" for number in range(SUPPRESSED - 2)]
    values += ["shop-3.example", "+12022000005"]
    privacy.suppress(store.warehouse, privacy.read_contacts(store.warehouse, values).contacts)


def queries(api: httpx.Client, leads: int) -> dict[str, str]:
    best = api.get("/campaigns/large/leads?has_phone=true").json()["items"][0]["lead_id"]
    return {
        "first page": "",
        "last page by name": f"?sort=name&offset={max(leads - 50, 0)}",
        "filtered": "?has_email=true&min_score=60&sort=city",
        "search, many matches": "?q=bakery+eastmere",
        "search, one match": f"?q=shop-{leads // 2}.example",
        "evidence": f"/{best}",
    }


def measure(api: httpx.Client, paths: dict[str, str], seconds: float) -> dict[str, list[float]]:
    """Only queries made while `busy` is running count. It is started again whenever it ends."""
    times: dict[str, list[float]] = defaultdict(list)
    spent = 0.0
    while spent < seconds:
        states = {each["name"]: each for each in api.get("/progress").json()["campaigns"]}
        if (status := states["busy"]["status"]) in ("new", "succeeded"):
            api.post("/campaigns/busy/start", json={"offline": True}).raise_for_status()
        elif status not in ("queued", "starting", "running"):
            raise SystemExit(f"the run is {status}: {states['busy']['run']['error']}")
        began = time.perf_counter()
        for name, path in paths.items() if status == "running" else ():
            asked = time.perf_counter()
            api.get(f"/campaigns/large/leads{path}").raise_for_status()
            times[name].append((time.perf_counter() - asked) * 1000)
        time.sleep(0.1)
        spent += time.perf_counter() - began if status == "running" else 0
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leads", type=int, default=100_000)
    parser.add_argument("--listings", type=int, default=20_000, help="in the campaign that runs")
    parser.add_argument("--seconds", type=float, default=40)
    size = parser.parse_args()
    with TemporaryDirectory() as folder:
        store = Store(Settings(home=Path(folder)))
        prepare(store, size.leads, size.listings)
        command = [sys.executable, "-m", "scrape_assets", "ui", "--no-dagster", "--port", "0"]
        environment = {**os.environ, "SCRAPE_ASSETS_HOME": folder}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as ui:
            try:
                url = ui.stdout.readline().split()[-1].partition("/login")[0]
                headers = {"Authorization": f"Bearer {store.token}"}
                with httpx.Client(
                    base_url=url, headers=headers, trust_env=False, timeout=60
                ) as api:
                    asked = time.perf_counter()
                    api.get("/campaigns/large/leads").raise_for_status()
                    loading = (time.perf_counter() - asked) * 1000
                    times = measure(api, queries(api, size.leads), size.seconds)
            finally:
                ui.terminate()
        runs = len(store.runs.history("busy"))

    print(
        f"{size.leads:,} leads, {SUPPRESSED:,} suppressed contacts, pages of 50, one client over"
        f" HTTP, for {size.seconds:g} s of {runs} offline run(s) of {size.listings:,} listings."
    )
    print(f"{'query':22} {'count':>6} {'median':>7} {'p95':>7} {'max':>7}  (ms)")
    slowest = 0.0
    for name, each in times.items():
        p95 = quantiles(each, n=20, method="inclusive")[-1]
        slowest = max(slowest, p95)
        print(f"{name:22} {len(each):6} {median(each):7.1f} {p95:7.1f} {max(each):7.1f}")
    print(f"The first query after a campaign's own build loads its leads: {loading:.0f} ms.")
    verdict = "met" if slowest < TARGET_MS else "MISSED"
    print(f"Target: every p95 under {TARGET_MS} ms. The highest is {slowest:.1f} ms: {verdict}.")


if __name__ == "__main__":
    main()
