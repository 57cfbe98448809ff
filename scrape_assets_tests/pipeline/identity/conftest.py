import csv

import pytest

from scrape_assets_tests.loopback_web import authority, dns, http, quick_retries, web  # noqa: F401
from scrape_assets_tests.pipeline.whole_runs import run_stages

FILLER = "<p>Open six days a week, with free parking and friendly advice for everyone.</p>" * 15


def page(title, body="", filler=FILLER):
    return f"<title>{title}</title><h1>{title}</h1>{filler}{body}"


def pick(lead, *columns):
    return tuple(lead[column] for column in columns)


@pytest.fixture
def leads_of(make_run, http, quick_retries, tmp_path):  # noqa: F811
    """The leads of some listings, in their order. Keyword arguments go to `make_run`."""

    def run(*listings, **fields):
        path = tmp_path / "listings.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(k for row in listings for k in row)))
            writer.writeheader()
            writer.writerows(listings)
        _, leads = run_stages(make_run(sources=[{"file": path}], region="US", **fields), http)
        by_name = leads.rows_by_key("name", named=True, unique=True, include_key=True)
        return [by_name[listing.get("name")] for listing in listings]

    return run
