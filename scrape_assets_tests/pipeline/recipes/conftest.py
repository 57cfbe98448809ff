import json
from types import SimpleNamespace

import pytest
import yaml

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.pipeline.recipes import visits
from scrape_assets.pipeline.recipes.catalogue import build_catalogue
from scrape_assets.warehouse.tables.catalogue import CATALOGUE_ITEMS
from scrape_assets_tests.loopback_web import authority, dns, http, quick_retries, web

__all__ = ["authority", "dns", "http", "quick_retries", "web"]

HOST = "site.example"


@pytest.fixture(autouse=True)
def _no_waiting(quick_retries, monkeypatch):
    monkeypatch.setattr(visits, "RETRY_SECONDS", (0, 0, 0))


@pytest.fixture
def source(web, tmp_path):
    """A source on the loopback site, for a shipped recipe's name or a recipe's keys."""

    def make(recipe, **keys):
        if not isinstance(recipe, str):
            (tmp_path / "own.yaml").write_text(yaml.safe_dump({"kind": "catalogue", **recipe}))
            recipe = str(tmp_path / "own.yaml")
        return {"recipe": recipe, "base_url": web.url(HOST), **keys}

    return make


@pytest.fixture
def harvest(source, web, http, make_run, store):
    """Builds and stores a catalogue, and gives its items with the paths that it asked for."""

    def build(recipe, *, refresh=False, replace=False, offline=False, started_at=None, **keys):
        options = RunOptions(refresh=refresh, replace=replace, offline=offline)
        run = make_run(sources=[source(recipe, **keys)], options=options, started_at=started_at)
        web.log.clear()
        output, abort = build_catalogue(run, http)
        store(run, CATALOGUE_ITEMS, output)
        return SimpleNamespace(
            items={key: json.loads(data) for key, data in output.rows["item_id", "data"].rows()},
            rows=output.rows,
            skipped={row.content["url"].rpartition("/")[2]: row.reason for row in output.rejected},
            report=output.report,
            abort=abort and str(abort),
            paths=[path for path in web.paths(HOST) if path != "/robots.txt"],
        )

    return build
