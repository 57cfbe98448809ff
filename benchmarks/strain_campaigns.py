"""A small run beside 200 other campaigns: `python -m benchmarks.strain_campaigns`."""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median
from uuid import uuid4

from benchmarks.strain_listings import write_listings
from benchmarks.strain_runs import Command
from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.home import Home
from scrape_assets.demo.world import demo_web
from scrape_assets.operations.runs import RunStatus, RunStore
from scrape_assets.pipeline.crawl.store import (
    HOME,
    CrawlStore,
    PageCopy,
    PageOutcome,
    SiteRecord,
    pages_folder,
)
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables import ALL_TABLES

TARGET_CAMPAIGNS, TARGET_RATIO = 200, 2.0
_MODEL = "model"
_PACKED_PAGE_BYTES = 8000
_TEXTS_OF_ITS_OWN = {"listing_id", "lead_id", "run_id", "export_id", "name", "address", "email"}
_COPIED = {
    **{column: f'$1 || "{column}"' for column in _TEXTS_OF_ITS_OWN},
    "campaign": "$1",
    "site": "$1 || site",
    "listing_ids": "list_transform(listing_ids, lambda id: $1 || id)",
    # Ten campaigns share each number, so that there is some overlap to report.
    "phone": "left(phone, 2) || (300 + $2 // 10) || right(phone, 7)",
}


def fill(home, count):
    """Copy the model campaign's rows, a transaction a campaign, with its file, run and pages."""
    campaigns, runs, warehouse = Campaigns(home), RunStore(home), Warehouse(home)
    model, now = campaigns.load(_MODEL), runs.latest(_MODEL).started_at.timestamp()
    sites = warehouse.query("SELECT site FROM contact_pages WHERE role = 'home'")["site"]
    with warehouse.connect() as connection, CrawlStore(pages_folder(home)) as pages:
        for number in range(1, count):
            slug = f"town-{number}"
            connection.begin()
            for table in ALL_TABLES:
                values = ", ".join(_COPIED.get(c, f'"{c}"') for c in ("campaign", *table.schema))
                connection.execute(
                    f"INSERT INTO {table.name} SELECT {values} FROM {table.name}"
                    f" WHERE campaign = '{_MODEL}' AND $2 > 0",
                    [slug, number],
                )
            connection.commit()
            campaigns.save(model.model_copy(update={"name": slug}))
            runs.end(runs.begin(str(uuid4()), slug, RunOptions()).run_id, RunStatus.SUCCEEDED)
            copy = PageCopy("", now, "page", "text/html", None, None, bytes(_PACKED_PAGE_BYTES))
            for site in sites:
                pages.save(
                    SiteRecord(slug + site, pages={HOME: PageOutcome("ok", now)}), {HOME: copy}
                )
    warehouse.publish()


def _megabytes(*paths):
    return f"{sum(path.stat().st_size for path in paths) / 1e6:,.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--campaigns", type=int, default=TARGET_CAMPAIGNS)
    parser.add_argument("--rows", type=int, default=1000, help="listings in each campaign")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print(
        f"Method: one campaign of {arguments.rows:,} invented listings is run offline, and its rows"
        " in every table are copied under other names and ids, with a stored page for each site."
        " Dagster's history is not filled. The small run is the demo's 63 listings as a new"
        " campaign, crawled on loopback with --refresh, from start-up to exit; the median counts."
    )
    print(f"Target: beside {TARGET_CAMPAIGNS} campaigns, at most {TARGET_RATIO:g} times as slow.")
    with tempfile.TemporaryDirectory() as name, demo_web() as world:
        folder, full = Path(name), Home(Path(name, "full"))
        write_listings(folder / "model.csv", arguments.rows)
        Command(full.root, _MODEL, folder / "model.csv", "--offline", "--region", "US").measure()
        fill(full, arguments.campaigns)
        print(
            f"Filled: {arguments.campaigns} campaigns, a warehouse of {_megabytes(full.published)},"
            f" stored pages of {_megabytes(*pages_folder(full).iterdir())}."
        )
        world.write_listings(small := folder / "small.csv")
        # At the usual pace, waiting for the sites would hide the warehouse's share.
        environment = {**world.environment, "SCRAPE_ASSETS_REQUESTS_PER_SECOND": "100"}
        results = {"Empty": [], "Full": []}
        for turn in range(arguments.repeats):
            for label, home in (("Empty", folder / f"empty-{turn}"), ("Full", full.root)):
                run = Command(home, f"small-{turn}", small, "--refresh", environment=environment)
                results[label].append(run.measure())
    seconds = {label: median(run.seconds for run in runs) for label, runs in results.items()}
    for label, runs in results.items():
        cpu = median(run.cpu_seconds for run in runs)
        stages = ", ".join(f"{name} {span.seconds:.1f}" for name, span in runs[-1].stages.items())
        print(f"{label}: {seconds[label]:.1f} s ({cpu:.1f} s of CPU). Last run: {stages}.")
    ratio = seconds["Full"] / seconds["Empty"]
    print(f"Full over empty: {ratio:.2f}.")
    return 0 if ratio <= TARGET_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
