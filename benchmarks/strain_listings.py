"""A million listings through an offline run: `python -m benchmarks.strain_listings`."""

import argparse
import csv
import sys
import tempfile
from pathlib import Path

from benchmarks.matching_listings import SHAPES, Listings
from benchmarks.strain_runs import Command, published_rows

TARGET_ROWS, TARGET_GB, TARGET_GROWTH = 1_000_000, 3.0, 1.25
_SMALLER = 5


def write_listings(path, count, seed=1):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, SHAPES["campaign"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(Listings(count, seed=seed).rows())


def run_offline(home, file, label):
    result = Command(home, "national", file, "--offline", "--region", "US").measure()
    [(listings, leads)] = published_rows(
        home, "SELECT sum(len(listing_ids)), count(*) FROM deduplicated_leads"
    )
    print(
        f"{label}: {listings:,} listings to {leads:,} leads in {result.seconds:.1f} s"
        f" ({result.cpu_seconds:.1f} s of CPU), peak {result.peak_bytes / 1e9:.2f} GB."
    )
    for name, span in result.stages.items():
        print(f"  {name:20}{span.seconds:7.1f} s{span.peak_bytes / 1e9:7.2f} GB", flush=True)
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=TARGET_ROWS)
    parser.add_argument("--rerun", action="store_true", help="also run the large file again")
    arguments = parser.parse_args()
    print(
        "Method: `scrape-assets run FILE --offline` into an empty data folder, from start-up to"
        " exit, with every export. The listings are invented; a quarter repeat a business in other"
        " words. Memory is the resident size of the command and its workers, sampled every 50 ms."
    )
    print(
        f"Target: at {TARGET_ROWS:,} rows, under {TARGET_GB:g} GB, and at most"
        f" {TARGET_GROWTH:g} times the time a row of a file {_SMALLER} times smaller."
    )
    with tempfile.TemporaryDirectory() as folder:
        results = []
        for rows in (arguments.rows // _SMALLER, arguments.rows):
            home, file = Path(folder, f"home-{rows}"), Path(folder, f"{rows}.csv")
            write_listings(file, rows)
            results.append(run_offline(home, file, f"{rows:,} rows"))
        if arguments.rerun:
            results.append(run_offline(home, file, "The same file again"))
    growth = results[1].seconds / results[0].seconds / _SMALLER
    print(f"Time a row, large over small: {growth:.2f}.")
    peak = max(result.peak_bytes for result in results)
    return 0 if growth <= TARGET_GROWTH and peak < TARGET_GB * 1e9 else 1


if __name__ == "__main__":
    sys.exit(main())
