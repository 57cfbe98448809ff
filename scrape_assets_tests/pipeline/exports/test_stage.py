import pytest

from scrape_assets.core.errors import InputError, StoreError
from scrape_assets.pipeline.exports.stage import export_leads
from scrape_assets.service.exports import export_campaign, parse_request
from scrape_assets.warehouse.tables.exports import LEAD_EXPORTS
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS
from scrape_assets_tests.leads_for_export import lead, names, read_rows, store_leads

LEADS = [
    lead("A", email="a@a.example", licences=["ODbL-1.0"]),
    lead("B", email="a@a.example"),
    lead("C", closed=True),
    lead("D"),
]


def test_a_run_writes_three_files_and_says_what_it_left_out(make_run, home, told):
    run = make_run()
    output = export_leads(run, DEDUPLICATED_LEADS.frame(LEADS))
    paths = [home.root / "exports/shops" / f"shops.{ending}" for ending in ("csv", "xlsx", "json")]
    assert output.rows.select("path", "row_count", "run_id").rows() == [
        (str(path), 2, run.run_id) for path in paths
    ]
    assert [names(path) for path in paths] == [["A", "D"]] * 3
    assert output.report.items() >= {"rows": 2, "folded": 1, "closed": 1, "suppressed": 0}.items()
    assert told == [
        "Left out of the exports: 1 closed for good, 1 folded into a row with the same email."
    ]


def test_a_runs_files_do_not_count_as_exported(make_run, store, warehouse, tmp_path):
    run = make_run()
    store_leads(warehouse, *LEADS)
    store(run, LEAD_EXPORTS, export_leads(run, DEDUPLICATED_LEADS.frame(LEADS)))
    request = parse_request({"new_only": True})
    assert export_campaign(warehouse, "shops", tmp_path / "new.csv", request).batch.row_count == 2


def test_the_campaign_chooses_formats_and_leads_and_older_files_go(make_run, home):
    leads = DEDUPLICATED_LEADS.frame(LEADS)
    export_leads(make_run(), leads)
    export_leads(
        make_run(exports={"formats": "parquet", "has_email": False, "fields": "name"}), leads
    )
    (path,) = (home.root / "exports/shops").iterdir()
    assert read_rows(path) == [{"name": "D"}]


def test_no_leads_give_empty_files(make_run, home, told):
    output = export_leads(make_run(), DEDUPLICATED_LEADS.frame())
    assert output.rows["row_count"].to_list() == [0, 0, 0]
    assert [read_rows(path) for path in (home.root / "exports/shops").iterdir()] == [[], [], []]
    assert told == []


def test_an_unknown_format_is_refused_with_the_campaign(make_run):
    with pytest.raises(InputError, match=r"exports\.formats"):
        make_run(exports={"formats": ["pdf"]})


def test_a_file_that_cannot_be_replaced_is_named(make_run, home):
    home.folder("exports", "shops", "shops.csv")
    with pytest.raises(StoreError, match=r"cannot write .*shops\.csv"):
        export_leads(make_run(), DEDUPLICATED_LEADS.frame(LEADS))
