"""Time and memory of importing a large file: `python -m benchmarks.import_listings`."""

import argparse
import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

TARGET_ROWS, TARGET_SECONDS, TARGET_GIB = 1_000_000, 60, 2.0
HEADER = (
    *("Company Name", "Street Address", "City", "State", "ZIP", "Country", "Phone Number"),
    *("Web Site", "E-mail", "Category", "Rating", "Reviews", "Latitude", "Longitude", "Notes"),
)
_WORDS = ("Alder", "Bright", "Cobble", "Dove", "Ember", "Fern", "Gül", "Hazel", "Iris", "Józef")
_TRADES = ("Dentist", "Plumber", "Bakery", "Hair salon", "Law firm", "Café", "Car repair", "Gym")
_PHONES = {
    "United States": ("(202) {a}-{b}", "+1 512-{a}-{b}", "1-415-{a}-{b}", "312.{a}.{b}"),
    "GB": ("020 7{a} {b}", "+44 161 {a} {b}", "+44 (0)20 8{a} {b}"),
    "Deutschland": ("030 {a}{b}", "+49 89 {a}{b}", "040/{a}{b}"),
    "FR": ("01 4{a} {b}", "+33 4 7{a} {b}"),
}
_ODD_PHONES = ("4.41633E+11", "n/a", "{a}-{b}", "+1 202-{a}-{b} ext. 12", "Tel: +44 20 7{a} {b}")
_WEBSITES = (
    *("https://www.{host}/", "http://{host}", "{host}", "www.{host}/contact", "", "WWW.{upper}"),
    *("https://{host}/?utm_source=maps&utm_medium=organic", "https://www.facebook.com/{label}"),
    *("https://{host}/en/home.html", "/url?q=https://{host}/&opi=1"),
)


def write_listings(path, count, edit_every=None):
    """Invented businesses, with values of their own, so that no cache can stand in for the work."""
    rng = random.Random(5)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER)
        row = None
        for number in range(count):
            row = row if row and number % 50 == 0 else _row(rng, number)
            is_edited = edit_every and number % edit_every == 1
            writer.writerow((row[0], f"1{row[1]}", *row[2:]) if is_edited else row)


def _row(rng, number):
    word, trade, country = rng.choice(_WORDS), rng.choice(_TRADES), rng.choice(list(_PHONES))
    label = f"shop{number}"
    host = f"{label}.example"
    phone = rng.choice(_ODD_PHONES if rng.random() < 0.05 else _PHONES[country])
    return (
        f"{word} {trade} {number}, Ltd",
        f"{rng.randint(1, 999)} {rng.choice(_WORDS)} Street",
        f"{rng.choice(_WORDS)}ton",
        "TX" if country == "United States" else "",
        rng.randint(1000, 99999),
        country,
        phone.format(a=rng.randint(200, 999), b=rng.randint(1000, 9999)),
        rng.choice(_WEBSITES).format(host=host, upper=host.upper(), label=label),
        f"Info@{host}" if rng.random() < 0.3 else "",
        trade,
        round(rng.uniform(1, 5), 1),
        rng.randint(0, 3000),
        round(rng.uniform(25, 55), 6),
        round(rng.uniform(-120, 20), 6),
        f'Met at "stand {number % 400}"' if rng.random() < 0.5 else "",
    )


def import_once(file, home):
    """The stage and the write of its rows, as a run does them. Prints its figures as JSON."""
    from scrape_assets.core.campaign.model import RunOptions, parse_campaign
    from scrape_assets.core.home import Home
    from scrape_assets.core.settings import Settings
    from scrape_assets.net.clients import HttpClients
    from scrape_assets.net.config import DnsConfig
    from scrape_assets.pipeline.listings.stage import import_listings
    from scrape_assets.pipeline.run import RunContext
    from scrape_assets.warehouse.database import Warehouse
    from scrape_assets.warehouse.tables.listings import RAW_LISTINGS

    run = RunContext(
        run_id="benchmark",
        campaign=parse_campaign({"name": "benchmark", "sources": [{"file": file}]}),
        options=RunOptions(offline=True),
        started_at=datetime.now(UTC),
        settings=Settings(home=home),
        warehouse=Warehouse(Home(home)),
        progress=lambda done, total: None,
        add_message=lambda line: None,
    )
    output = import_listings(run, HttpClients.from_settings(run.settings, DnsConfig()))
    with run.warehouse.transaction() as session:
        for table, rows in {RAW_LISTINGS: output.rows, **output.side_tables}.items():
            session.write(table, "benchmark", rows)
    usage = resource.getrusage(resource.RUSAGE_SELF)
    gib = usage.ru_maxrss / 1024 ** (3 if sys.platform == "darwin" else 2)
    figures = {"cpu": usage.ru_utime + usage.ru_stime, "gib": gib, "stored": output.rows.height}
    print(json.dumps({**output.report, **figures}))


def measure(file, home):
    started = time.perf_counter()
    command = [sys.executable, "-m", __spec__.name, "--once", file, home]
    figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return {**figures, "seconds": time.perf_counter() - started}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=TARGET_ROWS)
    parser.add_argument("--once", nargs=2, type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.once:
        import_once(*arguments.once)
        return 0
    print(
        "Method: a fresh process reads the CSV, normalises it and stores its tables in DuckDB;"
        " start-up is included, Dagster and the quality check are not. 2% of the rows are repeats,"
        " 5% of the phones are odd, and 30% of the websites need more than a scheme."
    )
    print(f"Target: {TARGET_ROWS:,} rows in under {TARGET_SECONDS} s and {TARGET_GIB:g} GiB.")
    met = True
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "listings.csv")
        write_listings(file, arguments.rows)
        size = file.stat().st_size / 1e6
        print(f"Input: {arguments.rows:,} rows, {len(HEADER)} columns, {size:,.0f} MB.")
        for label in ("First import", "The same file again", "1% of house numbers changed"):
            if label.startswith("1%"):
                write_listings(file, arguments.rows, edit_every=100)
            result = measure(file, Path(folder, "home"))
            print(
                f"{label}: {result['seconds']:.1f} s ({result['cpu']:.1f} s of CPU),"
                f" peak {result['gib']:.2f} GiB; {result['rows_read']:,} read,"
                f" {result['stored']:,} stored, {result['listings_new']:,} new,"
                f" {result['listings_edited']:,} edited.",
                flush=True,
            )
            met &= result["rows_read"] == arguments.rows
            met &= result["seconds"] < TARGET_SECONDS and result["gib"] < TARGET_GIB
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
