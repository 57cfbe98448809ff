import json
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.exports.stage import export_leads
from scrape_assets.pipeline.listings.stage import import_listings
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS
from scrape_assets_tests.loopback_web import clients

MONDAY = datetime(2026, 1, 5, tzinfo=UTC)
TUESDAY = MONDAY + timedelta(days=1)


def imported(run):
    return import_listings(run, clients(run.home))


@pytest.fixture
def run_import(make_run, store, tmp_path):
    """Imports files with these contents, each CSV text or a list of rows, and stores the result."""

    def run(*contents, at=MONDAY, replace=False, **campaign):
        sources = []
        for number, content in enumerate(contents):
            text = content if isinstance(content, str) else pl.DataFrame(content).write_csv()
            path = tmp_path / f"list{number}.csv"
            path.write_text(text, encoding="utf-8")
            sources.append({"file": path})
        options = RunOptions(replace=replace)
        run = make_run(sources=sources, started_at=at, options=options, **campaign)
        output = imported(run)
        store(run, RAW_LISTINGS, output)
        return output

    return run


def by_name(output):
    return {row["name"]: row for row in output.rows.to_dicts()}


def test_every_row_is_accounted_for_and_the_user_is_told(run_import, told):
    output = run_import(
        "Firma,Tel,Branche,Notiz\nAcme,030 123456,Dentist,x\nAcme,030 123456,,\n,,,y\n"
    )
    counts = [output.report[f"rows_{each}"] for each in ("read", "repeated", "rejected")]
    assert (counts, output.rows["trade"].to_list()) == ([3, 1, 1], ["dentist"])
    assert [(row.line, row.content["Notiz"]) for row in output.rejected] == [(4, "y")]
    shown = "\n".join(told)
    for part in ("name <- Firma", "export: Notiz", "set --region", "(line 4)"):
        assert part in shown
    assert "123456" not in shown


@pytest.mark.parametrize("content", ["name,website\n", "[]", '{"features": []}'])
def test_no_rows_is_an_empty_success(run_import, content):
    output = run_import(content)
    assert (output.rows.height, output.report["rows_read"]) == (0, 0)


def test_a_missing_file_fails_the_import(make_run):
    with pytest.raises(InputError, match=r"shops\.csv: no such file"):
        imported(make_run())


def test_a_missed_listing_keeps_its_last_seen_and_is_not_closed(run_import):
    first = by_name(run_import("name\nA\nB\nC\n"))
    second = by_name(run_import("name\nC\nA\n", at=TUESDAY))
    assert second["B"] == {**first["B"], "listed": False}
    assert (second["B"]["last_seen"], second["B"]["closed"]) == (MONDAY, False)
    assert second["A"] == {**first["A"], "last_seen": TUESDAY}
    assert len(second) == 3


def test_replace_drops_what_the_input_no_longer_has(run_import):
    run_import("name\nA\nB\n")
    output = run_import("name\nA\n", at=TUESDAY, replace=True)
    assert output.rows.select("name", "first_seen").rows() == [("A", MONDAY)]
    assert output.report["listings_dropped"] == 1


def test_an_expired_listing_goes(run_import, warehouse):
    rows = run_import("name\nA\nB\n").rows.with_columns(
        expires_at=pl.Series([TUESDAY, TUESDAY + timedelta(days=1)])
    )
    with warehouse.transaction() as session:
        session.replace(RAW_LISTINGS, "shops", rows)
    assert list(by_name(run_import("name\n", at=TUESDAY))) == ["B"]


def test_overlapping_queries_give_one_listing_across_rows_and_runs(run_import):
    def row(query):
        return {"name": "Pinecone Plumbing", "place_id": "p-501", "query": query}

    output = run_import([row("plumber"), row("boiler repair")])
    assert output.rows["queries"].to_list() == [["boiler repair", "plumber"]]
    output = run_import([{**row("drains"), "name": "Pinecone & Co"}], at=TUESDAY)
    assert output.rows.select("name", "queries").rows() == [
        ("Pinecone & Co", ["boiler repair", "drains", "plumber"])
    ]


@pytest.mark.parametrize(
    ("header", "first", "second"), [("id", 1, 2), ("ID", "row-1", "row-2"), ("place_id", 1, 2)]
)
def test_a_row_number_is_not_an_id(run_import, header, first, second):
    before = by_name(run_import(f"{header},name\n{first},A\n{second},B\n"))
    after = by_name(run_import(f"{header},name\n{first},C\n{second},A\n", at=TUESDAY))
    assert sorted(after) == ["A", "B", "C"]
    assert after["A"]["listing_id"] == before["A"]["listing_id"]
    assert json.loads(after["A"]["extra"]) == {header: str(second)}


def test_the_user_can_vouch_for_an_id(make_run, store, tmp_path):
    path = tmp_path / "crm.csv"
    for name in ("Old Name", "New Name"):
        path.write_text(f"id,name\n17,{name}\n")
        run = make_run(sources=[{"file": path, "columns": {"source_id": "id"}}])
        output = imported(run)
        store(run, RAW_LISTINGS, output)
    assert output.rows.select("source_id", "name").rows() == [("17", "New Name")]


def test_an_id_that_businesses_share_folds_nothing(run_import):
    output = run_import("id,name\n9f3c1a7e,A\n77ab01cd,B\n", "id,name\n9f3c1a7e,C\n")
    assert dict(output.rows.select("name", "source_id").rows()) == {
        "A": None,
        "B": "77ab01cd",
        "C": None,
    }


def test_a_row_for_each_contact_folds_into_one_listing(run_import):
    rows = run_import(
        "place_id,name,email\np-1,Acme,a@acme.example\np-1,ACME,b@acme.example\n"
    ).rows
    assert rows.select("email", "other_emails").rows() == [("a@acme.example", ["b@acme.example"])]


def test_an_ordinary_id_never_overwrites_another_business(run_import):
    run_import("id,name,phone\n20260105001,A,+442079460018\n")
    output = run_import("id,name,phone\n20260105001,B,+441134960018\n", at=TUESDAY)
    assert sorted(by_name(output)) == ["A", "B"]


def test_social_pages_are_kept_but_have_no_site(run_import):
    rows = [
        {
            "name": "Nettle & Comb Barbers",
            "website": "https://www.friendwall.example/nettleandcomb",
        },
        {"name": "Ember Street Kebabs", "website": "friendwall.example", "address": "3 Ember St"},
        {"name": "Dovecote Nails", "website": "friendwall.example", "address": "88 Mill Rd"},
    ]
    assert run_import(rows).rows["site"].to_list() == ["friendwall.example"] * 3
    output = run_import(rows[1:], social_hosts=["www.Friendwall.example"], at=TUESDAY)
    assert (output.rows["site"].to_list(), output.rows["website"].count()) == ([None] * 3, 3)


def test_a_phone_that_a_spreadsheet_damaged_is_flagged_and_not_guessed(run_import):
    output = run_import([{"name": "Tansy Tea Rooms", "phone": "4.41633E+11"}], region="GB")
    assert output.rows.select("phone", "warnings").rows() == [
        (None, ["phone damaged by a spreadsheet"])
    ]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "json", "jsonl", "parquet"])
def test_our_own_export_imports_back(run_import, make_run, ending):
    rows = [
        {"name": "Gümüşdere Çiçekçisi", "city": "Şirinköy", "latitude": -1.5, "longitude": 2.0},
        {"name": 'The "Wonky" Spoon, Cafe', "address": "7 Lime Walk\nUpper floor", "query": "a\nb"},
        {
            "name": "=Cobblegate",
            "phone": "+12025550188",
            "postcode": "01999",
            "email": "a@c.example",
        },
        {"name": "@Home", "website": "home.example", "cid": "9182736450918273645", "rating": 4.5},
    ]
    listings = run_import(rows).rows.sort("name")
    leads = DEDUPLICATED_LEADS.frame(
        {**row, "lead_id": row["listing_id"], "listing_ids": ["x"], "organisation_id": "o"}
        | {"score": 50, "tier": "B", "sources": ["file"], "licences": ["CC0-1.0"]}
        for row in listings.to_dicts()
    )
    [path] = export_leads(make_run(exports={"formats": [ending]}), leads).rows["path"]
    again = imported(make_run(name="again", sources=[{"file": path}]))
    same = pl.exclude(
        "listing_id",
        "source",
        "source_id",
        "licence",
        "first_seen",
        "last_seen",
        "input",
        "row_key",
    )
    assert again.rows.sort("name").select(same).to_dicts() == listings.select(same).to_dicts()
    assert set(again.rows.select("source", "licence").rows()) == {("scrape-assets", "CC0-1.0")}
