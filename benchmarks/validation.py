"""How fast addresses are validated, and how well their syntax is judged.

python -m benchmarks.validation [--addresses N] [--domains N]   against loopback DNS
python -m benchmarks.validation --offline --addresses 1000000   with no DNS
python -m benchmarks.validation --offline --chain 10000         one chain, an address a branch
python -m benchmarks.validation --syntax FOLDER                 FOLDER holds isemail.jsonl

isemail.jsonl is the test suite of Dominic Sayers's is_email (BSD-3-Clause), a case a line.
"""

import argparse
import json
import resource
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from scrape_assets.core.campaign.model import RunOptions, parse_campaign
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings
from scrape_assets.demo.dns import DnsServer, Records
from scrape_assets.net.config import DnsConfig
from scrape_assets.net.resolver import Resolver
from scrape_assets.pipeline.run import RunContext
from scrape_assets.pipeline.validation.mailboxes import mail_domains
from scrape_assets.pipeline.validation.stage import validate_leads
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.schema import Table
from scrape_assets.warehouse.tables.contacts import (
    EXTRACTED_EMAILS,
    EXTRACTED_PHONES,
    SITE_DETAILS,
    SITE_MATCHES,
)
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS
from scrape_assets.warehouse.tables.pages import CONTACT_PAGES

LATENCY = 0.02
TARGET_PER_MINUTE = 50_000
TARGET_SYNTAX = 163
ROW = pl.col("row")
# Of every ten domains: seven with MX, an implicit MX, a null MX, and one that does not exist.
KINDS = [Records(mx=[(10, "mx.host.example")])] * 7 + [
    Records(a=["192.0.2.1"]),
    Records(mx=[(0, ".")]),
    None,
]


def frame(table: Table, count: int, **columns: pl.Expr) -> pl.DataFrame:
    return pl.select(row=pl.int_range(count)).select(
        *(columns.get(name, pl.lit(None)).cast(t).alias(name) for name, t in table.schema.items()),
        ROW,
    )[:, :-1]


def businesses(count: int, domains: int) -> dict[str, pl.DataFrame]:
    """Each has a site of its own. Half of the addresses are at another domain than the site's."""
    domain = pl.format("shop{}.example", ROW % domains)
    site = pl.format("shop{}.example", pl.when(ROW % 2 == 0).then(ROW).otherwise(ROW + count))
    listings = frame(
        RAW_LISTINGS,
        count,
        listing_id=pl.format("listing-{}", ROW),
        name=pl.format("Corner Shop {}", ROW),
        address=pl.format("{} Long Market Street", ROW),
        site=site,
        website=pl.format("https://www.{}/", site),
        email=pl.format("person{}@{}", ROW, domain),
    )
    return {"listings": listings, "emails": EXTRACTED_EMAILS.frame()}


def chain(count: int) -> dict[str, pl.DataFrame]:
    site, page = pl.lit("shop0.example"), pl.format("https://shop0.example/stores/{}", ROW)
    return {
        "listings": frame(
            RAW_LISTINGS,
            count,
            listing_id=pl.format("listing-{}", ROW),
            name=pl.lit("Corner Shop"),
            city=pl.lit("Eastmere"),
            site=site,
            website=page,
        ),
        "emails": frame(
            EXTRACTED_EMAILS,
            count,
            site=site,
            email=pl.format("store{}@shop0.example", ROW),
            page_urls=pl.concat_list(page),
            confidence=pl.lit(0.9),
        ),
    }


def records_of(name: str) -> Records | None:
    return KINDS[int(name.removesuffix(".example")[-1])]


def measure_speed(inputs: dict[str, pl.DataFrame], *, offline: bool) -> bool:
    count = inputs["listings"].height
    with (
        tempfile.TemporaryDirectory() as folder,
        DnsServer(fallback=records_of, latency=LATENCY) as dns,
    ):
        run = RunContext(
            run_id="benchmark",
            campaign=parse_campaign({"name": "shops", "sources": [{"file": "shops.csv"}]}),
            options=RunOptions(offline=offline),
            started_at=datetime.now(UTC),
            settings=Settings(_env_file=None, blocklist_zone=None),
            warehouse=Warehouse(Home(Path(folder))),
            progress=lambda done, total: None,
            add_message=print,
        )
        started, cpu_started = time.perf_counter(), time.process_time()
        output = validate_leads(
            run,
            **inputs,
            pages=CONTACT_PAGES.frame(),
            phones=EXTRACTED_PHONES.frame(),
            details=SITE_DETAILS.frame(),
            matches=SITE_MATCHES.frame(),
            resolver=Resolver(DnsConfig(servers=(dns.address,))),
        )
        seconds, cpu = time.perf_counter() - started, time.process_time() - cpu_started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    rate = count / seconds * 60
    network = "offline" if offline else f"DNS in this process, {LATENCY * 1000:.0f} ms an answer"
    print(f"Method: the whole validation stage, with an empty cache; {network}.")
    print(f"{count:,} addresses, {len(dns.queries):,} DNS queries: {output.report}")
    print(f"{seconds:.1f} s ({cpu:.1f} s of CPU), {megabytes:,.0f} MB at the peak, input included")
    print(f"{rate:,.0f} validations a minute (target: {TARGET_PER_MINUTE:,})")
    # A quick run that left addresses unchecked has not validated them.
    return rate >= TARGET_PER_MINUTE and (offline or "email_unknown" not in output.report)


def measure_syntax(folder: Path) -> bool:
    cases = list(map(json.loads, (folder / "isemail.jsonl").read_bytes().splitlines()))
    domains = mail_domains(pl.Series([case["address"] for case in cases]))
    wrong = [
        case["address"]
        for case, domain in zip(cases, domains, strict=True)
        if (domain is None) == (case["category"] in ("ISEMAIL_VALID_CATEGORY", "ISEMAIL_DNSWARN"))
    ]
    right = len(cases) - len(wrong)
    print("Method: is_email's cases; those in its VALID and DNSWARN categories must be accepted.")
    print(f"{right} of {len(cases)} right (target: {TARGET_SYNTAX}); wrong: {wrong}")
    return right >= TARGET_SYNTAX


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--addresses", type=int, default=50_000)
    parser.add_argument("--domains", type=int, help="default: a tenth of the addresses")
    parser.add_argument("--chain", type=int, metavar="BRANCHES")
    parser.add_argument("--offline", action="store_true")
    parser.add_argument("--syntax", type=Path, metavar="FOLDER")
    args = parser.parse_args()
    if args.syntax:
        return not measure_syntax(args.syntax)
    domains = args.domains or max(args.addresses // 10, 1)
    inputs = chain(args.chain) if args.chain else businesses(args.addresses, domains)
    return not measure_speed(inputs, offline=args.offline)


if __name__ == "__main__":
    sys.exit(main())
