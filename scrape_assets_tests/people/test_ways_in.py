"""`enrich`, `site`, `run URL` and `mcp`, as a user starts them."""

import asyncio
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp import Client, StdioServerParameters

from scrape_assets.service import privacy
from scrape_assets.suppression.contacts import parse_contact
from scrape_assets_tests.leads_for_export import read_rows

COMMAND = [sys.executable, "-m", "scrape_assets"]
pytestmark = pytest.mark.usefixtures("on_loopback")


def output(*arguments):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def in_thread(work, *arguments, **options):
    """Playwright may keep an event loop on the test's own thread."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work, *arguments, **options).result()


def enrich(rows):
    from scrape_assets import enrich

    return in_thread(enrich, rows, region="US")


def test_site_answers_without_dagster_or_a_data_folder(okapi, tmp_path, monkeypatch):
    monkeypatch.setenv("SCRAPE_ASSETS_HOME", str(tmp_path / "none"))
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "site", okapi["website"], "--json"],
        capture_output=True,
        text=True,
        check=True,
    )

    lead = json.loads(done.stdout)
    assert (lead["email"], lead["contact_name"]) == ("info@okapi.example", "Marta Velloso")
    assert "dagster" not in done.stderr
    assert not (tmp_path / "none").exists()


def test_python_gives_a_dict_for_each_row_in_order(okapi):
    rows = [
        {"Company": "Zephyr", "id": 7},
        {},
        {**okapi, "email": "sam@okapi.example"},
        {**okapi, "email": float("nan")},
    ]

    found = enrich(rows)

    assert [(row["email"], row["no_email_reason"]) for row in found] == [
        *((None, "no_website"), (None, "not_a_listing")),
        *(("sam@okapi.example", None), ("info@okapi.example", None)),
    ]
    assert (found[0]["Company"], found[0]["id"]) == ("Zephyr", 7)


def test_robots_txt_is_obeyed(web):
    from scrape_assets.demo.pages import KEEP_OUT

    url = web.add("okapi.example", {"/robots.txt": KEEP_OUT, "/": "info@okapi.example"})

    (row,) = enrich([{"website": url}])

    assert (row["site_status"], row["email"]) == ("robots_denied", None)


@pytest.mark.parametrize("value", ["marta@okapi.example", "okapi.example", "+12025550101"])
def test_the_data_folders_opt_outs_hold(user, okapi, value):
    privacy.suppress(user.warehouse, [parse_contact(value)])

    (row,) = enrich([okapi])

    assert {name: value for name, value in row.items() if value} == {
        **okapi,
        "no_email_reason": "suppressed",
    }


def test_a_forgotten_person_is_not_given(user, okapi):
    privacy.forget(user.store, [parse_contact("marta@okapi.example")])

    (row,) = enrich([okapi])

    assert (row["email"], row["contact_name"]) == ("info@okapi.example", None)


def test_enrich_gives_the_sheet_back(user, okapi, tmp_path):
    path = user.write({"Company": okapi["name"], "URL": okapi["website"], "Mail": ""})

    said = output(*COMMAND, "enrich", path, "--to", tmp_path / "out.csv", "--region", "US")

    assert said.startswith("co: 1 lead, 1 with an email and 1 with a named contact\n")
    assert "latency" not in said
    (row,) = read_rows(tmp_path / "out.csv")
    assert list(row.values())[:3] == [okapi["name"], okapi["website"], "info@okapi.example"]


def test_the_same_url_names_the_same_campaign(user, okapi):
    from scrape_assets.operations.campaigns import campaign_named

    for _ in range(2):
        campaign = campaign_named(
            user.store, okapi["website"], name=None, changes={}, source_changes={}
        )
        (lead,) = user.run_campaign(campaign)

    assert campaign.name.startswith("okapi-example")
    assert lead["email"] == "info@okapi.example"


def test_an_assistant_looks_up_runs_lists_and_exports(user, okapi):
    zephyr = user.site("zephyr.example", "Zephyr Shoes", "hello@zephyr.example")
    privacy.suppress(user.warehouse, [parse_contact("hello@zephyr.example")])

    async def session():
        server = StdioServerParameters(
            command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=dict(os.environ)
        )
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result.content
                return result.structured_content

            schemas = json.dumps([tool.input_schema for tool in (await client.list_tools()).tools])
            assert not any(f'"{word}"' in schemas for word in ("path", "file", "to"))
            assert (await call("look_up_site", url=okapi["website"]))[
                "contact_name"
            ] == "Marta Velloso"
            refused = await client.call_tool(
                "start_campaign", {"name": "x", "websites": ["/etc/hosts"]}
            )
            assert "is not a web address" in refused.content[0].text
            state = await call("start_campaign", name="shops", websites=[okapi["website"], zephyr])
            while state["status"] in ("queued", "starting", "running"):
                await asyncio.sleep(0.5)
                (state,) = (await call("campaign_status", name="shops"))["result"]
            assert state["status"] == "succeeded"
            return await call("list_leads", campaign="shops"), await call(
                "export_leads", campaign="shops"
            )

    page, exported = in_thread(asyncio.run, session())

    assert {lead["email"] for lead in page["items"]} == {"info@okapi.example", None}
    assert exported["left_out"] == {"suppressed": 1}
    assert exported["path"].startswith(str(user.store.home.root))
