"""A user who comes back week after week: files, sites that change, runs and exports."""

import csv
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.operations.campaigns import campaign_named, check_sources, save_campaign
from scrape_assets.operations.store import Store
from scrape_assets.service.exports import export_campaign, parse_request
from scrape_assets_tests.api.conftest import api, served  # noqa: F401
from scrape_assets_tests.background_runs import service  # noqa: F401
from scrape_assets_tests.leads_for_export import read_rows
from scrape_assets_tests.loopback_web import authority, dns, http, quick_retries, web  # noqa: F401
from scrape_assets_tests.pipeline.identity.conftest import page
from scrape_assets_tests.pipeline.whole_runs import run_and_store

OKAPI = {
    "name": "Okapi Books",
    "address": "14 Canal Street",
    "city": "Eastmere",
    "phone": "+12025550101",
    "email": "hello@okapi.example",
}
ZEPHYR = {
    "name": "Zephyr Shoes",
    "address": "902 Ridge Ave",
    "city": "Westmere",
    "phone": "+12025550102",
    "email": "hello@zephyr.example",
}


class User:
    def __init__(self, folder, make_run, clients, server):
        self.folder, self.store = folder, Store()
        self.warehouse = self.store.warehouse
        self._make_run, self._clients, self._server = make_run, clients, server
        self._numbers = count()

    def write(self, *rows, name="co.csv"):
        path = self.folder / name
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
            writer.writeheader()
            writer.writerows(rows)
        return path

    def site(self, host, name, *addresses):
        links = "".join(f'<p><a href="mailto:{each}">{each}</a></p>' for each in addresses)
        return self._server.add(host, {"/": page(name, links)})

    def run(self, *rows, file="co.csv", slug="co", reading=None, **options):
        """As `run FILE --name SLUG --region US`, after writing any `rows` to the file."""
        path = self.write(*rows, name=file) if rows else self.folder / file
        campaign = campaign_named(
            self.store, str(path), name=slug, changes={"region": "US"}, source_changes=reading or {}
        )
        return self.run_campaign(campaign, **options)

    def run_campaign(self, campaign, *, started_at=None, **options):
        check_sources(self.store.settings, campaign, self.warehouse)
        save_campaign(self.store, campaign)
        fields = campaign.model_dump(mode="json")
        run = self._make_run(options=RunOptions(**options), started_at=started_at, **fields)
        # Playwright keeps an event loop on the test's own thread.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(run_and_store, run, self._clients).result()
        return self.leads(campaign.name)

    def leads(self, slug="co"):
        sql = "FROM deduplicated_leads WHERE campaign = ? ORDER BY name, address"
        return self.warehouse.query(sql, [slug]).to_dicts()

    def lead(self, name, slug="co"):
        (found,) = (lead for lead in self.leads(slug) if lead["name"] == name)
        return found

    def export(self, slug="co", to=None, **request):
        path = self.folder / (to or f"export-{next(self._numbers)}.csv")
        return export_campaign(self.warehouse, slug, path, parse_request(request))

    def exported(self, slug="co", **request):
        """The name and email of each row of a new export."""
        rows = read_rows(self.export(slug, **request).batch.path)
        return sorted((row["name"], row["email"]) for row in rows)

    def new(self, slug="co", **request):
        return self.exported(slug, new_only=True, **request)

    def exportable(self, slug="co"):
        sql = "SELECT name FROM exportable_leads WHERE campaign = ? ORDER BY 1"
        return self.warehouse.query(sql, [slug])["name"].to_list()


@pytest.fixture
def user(tmp_path, make_run, http, web, quick_retries):  # noqa: F811
    return User(tmp_path, make_run, http, web)


def row_of(listing):
    return listing["name"], listing.get("email") or ""
