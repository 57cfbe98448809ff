import os
import time
from datetime import date

import pytest

from scrape_assets.core.errors import AbortError
from scrape_assets.demo.web import CannedReply
from scrape_assets.pipeline.listings.osm.overpass import overpass_allowance
from scrape_assets_tests.pipeline.listings.osm.test_pbf import write_pbf
from scrape_assets_tests.pipeline.listings.search.conftest import names
from scrape_assets_tests.stand_ins.businesses import Business, grid, json_reply
from scrape_assets_tests.stand_ins.overpass import Overpass, element

AUSTIN = [
    Business("Pecan Dental", 2, 3),
    Business("Bluebonnet Smiles", -4, 1),
    Business("Lakeline Plumbing", 1, 1, kind="plumber"),
    Business("Forno Nuovo", 1, 2, kind="pizzeria"),
]
DENTISTS = ["Bluebonnet Smiles", "Pecan Dental"]


@pytest.mark.parametrize("path", ["", "api", "api/interpreter"])
def test_one_honest_query_finds_nodes_and_buildings_of_every_trade(search, web, path):
    url = Overpass(web, AUSTIN).url + path

    found = search({"overpass_url": url}, source="osm", find=["dentist", "pizza"])

    assert [(each.source_id, each.query, each.licence) for each in found] == [
        ("node/1", "dentist in Austin, TX, US", "ODbL-1.0"),
        ("way/2", "dentist in Austin, TX, US", "ODbL-1.0"),
        ("way/4", "pizzeria in Austin, TX, US", "ODbL-1.0"),
    ]
    [request] = web.log
    assert request.headers["user-agent"].endswith("(+https://agency.example)")


def test_a_partial_answer_is_split_until_nothing_is_missing_and_then_cached(search, web):
    businesses = grid(10, step_km=1)
    settings = {"overpass_url": Overpass(web, businesses, capacity=20).url}

    assert names(search(settings, source="osm")) == names(businesses)
    asked = len(web.log)
    assert names(search(settings, source="osm")) == names(businesses)
    assert len(web.log) == asked


def test_an_area_that_never_finishes_aborts_after_few_queries(search, web):
    timeout = json_reply({"elements": [], "remark": "runtime error: Query ran out of memory"})
    url = Overpass(web, AUSTIN, faults=[timeout] * 100).url
    with pytest.raises(AbortError, match=r"cannot finish.*out of memory"):
        search({"overpass_url": url}, source="osm")
    assert len(web.log) == 7


@pytest.mark.parametrize(
    ("fault", "pause"),
    [
        (CannedReply(status=429), 30),
        (CannedReply(status=504), 1),
        (CannedReply("<p>Dispatcher error</p>"), 1),
    ],
    ids=["no-slot", "overloaded", "html-200"],
)
def test_a_busy_server_is_asked_again_later(search, web, pauses, fault, pause):
    url = Overpass(web, AUSTIN, faults=[fault]).url
    assert names(search({"overpass_url": url}, source="osm")) == DENTISTS
    assert pauses == [pause]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (CannedReply(status=400), "does not accept the query"),
        (CannedReply(status=406), "SCRAPE_ASSETS_CONTACT"),
        (json_reply({"elements": ["junk"]}), "not an Overpass reply"),
    ],
)
def test_a_refusal_is_final(search, web, fault, message):
    with pytest.raises(AbortError, match=message):
        search({"overpass_url": Overpass(web, AUSTIN, faults=[fault]).url}, source="osm")
    assert len(web.log) == 1


@pytest.mark.parametrize(
    ("hours", "options", "queries"),
    [(1, [], 1), (1, ["refresh"], 2), (13, [], 2), (13, ["offline"], 1)],
)
def test_a_reply_is_reused_while_it_is_fresh(search, web, home, hours, options, queries):
    settings = {"overpass_url": Overpass(web, AUSTIN).url}
    search(settings, source="osm")
    [reply] = home.folder("cache", "search", "overpass").iterdir()
    os.utime(reply, (time.time() - hours * 3600,) * 2)

    assert names(search(settings, source="osm", options=options)) == DENTISTS
    assert len(web.log) == queries


def test_a_local_extract_is_searched_offline(search, tmp_path):
    businesses = [*AUSTIN, Business("Prairie Dental", 900)]
    nodes = [element(2 * number + 1, each) for number, each in enumerate(businesses)]
    path = write_pbf(tmp_path / "texas.osm.pbf", nodes)
    found = search({"overpass_url": str(path)}, source="osm", options=["offline"])
    assert names(found) == DENTISTS


@pytest.mark.parametrize(
    ("url", "scheduled", "queries"),
    [
        ("https://overpass-api.de/api/interpreter", False, 10_000),
        ("https://z.overpass-api.de/api/interpreter", True, 100),
        ("https://my-overpass-api.de/api/interpreter", True, float("inf")),
    ],
)
def test_only_the_public_server_has_a_daily_allowance(url, scheduled, queries):
    assert overpass_allowance(url, scheduled=scheduled, today=date(2026, 1, 1)).requests == queries
