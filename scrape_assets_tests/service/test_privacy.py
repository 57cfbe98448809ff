import duckdb
import pytest

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError, StoreError
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.erasure import forgetting, in_folders
from scrape_assets.pipeline.erasure.during_runs import apply_retention, finish_erasures
from scrape_assets.service.exports import export_campaign, parse_request
from scrape_assets.service.privacy import (
    forget,
    list_suppressions,
    look_up,
    read_contacts,
    suppress,
    unsuppress,
)
from scrape_assets.suppression import suppressions
from scrape_assets.suppression.contacts import parse_contact
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS
from scrape_assets_tests.data_folder_search import places_holding
from scrape_assets_tests.leads_for_export import lead, read_rows, store_leads

JANE = parse_contact("jane@acme.example")
LEADS = [lead("Acme", email=JANE.value), lead("Beta", email="bo@beta.example")]


def test_a_forgotten_value_does_not_stay_or_return_on_the_suppression_list(warehouse, home):
    at_beta = [parse_contact(f"{name}@beta.example") for name in ("al", "bo")]
    assert suppress(warehouse, [JANE, at_beta[0], parse_contact("kept.example")]).added == 3
    forget(Store(), [JANE, parse_contact("beta.example")])
    assert suppress(warehouse, [JANE, at_beta[1]]).added == 1
    assert unsuppress(warehouse, [JANE]) == 0
    assert list_suppressions(warehouse)["value"].drop_nulls().to_list() == ["kept.example"]
    assert not places_holding(home.root, "acme.example", "beta.example")
    assert look_up(warehouse, at_beta[1]).forgotten


def test_deleted_rows_and_marts_are_erased_and_the_file_stays_widely_readable(warehouse, home):
    store_leads(warehouse, *LEADS, *(lead(f"{n}", address=f"{n * 7919}") for n in range(3000)))
    store_leads(warehouse, LEADS[1])
    with warehouse.transaction() as session:
        session.execute(f"CREATE TABLE mart AS SELECT 'for {JANE.value}' AS category")
    assert forget(Store(), [JANE]).erasure.tables == ["mart"]
    assert not places_holding(home.root, JANE.value)
    with duckdb.connect(home.published, read_only=True) as database:
        sql = "SELECT tags.storage_version FROM duckdb_databases() WHERE NOT internal"
        assert database.sql(sql).fetchall() == [("v1.0.0+",)]
        assert database.sql("SELECT email FROM deduplicated_leads").fetchall() == [
            ("bo@beta.example",)
        ]


def test_our_exports_are_erased_and_those_elsewhere_that_held_it_are_listed(
    warehouse, home, tmp_path
):
    store_leads(warehouse, *LEADS)
    store_leads(warehouse, lead("Gamma", extra={"note": f"ask {JANE.value}"}), campaign="other")
    ours = [home.folder("exports") / "a.jsonl", home.root / "a.parquet"]
    exports = [
        *(("shops", path, {}) for path in [*ours, tmp_path / "held.xlsx"]),
        ("other", tmp_path / "in-a-note.csv", {}),
        ("shops", tmp_path / "names-only.csv", {"fields": ["name"]}),
    ]
    for campaign, path, request in exports:
        export_campaign(warehouse, campaign, path, parse_request(request))
    result = forget(Store(), [JANE])
    assert [path.name for path in result.exports_elsewhere] == ["held.xlsx", "in-a-note.csv"]
    assert read_rows(tmp_path / "held.xlsx")[0]["email"] == JANE.value
    for path in ours:
        assert [row["email"] for row in read_rows(path)] == [None, "bo@beta.example"]
    assert not places_holding(home.root, JANE.value)


@pytest.mark.parametrize("step", ["erase_rows", "compact", "erase_files"])
def test_the_next_run_finishes_an_erasure_that_was_killed(warehouse, home, make_run, step):
    def killed(*_):
        raise KeyboardInterrupt

    store_leads(warehouse, *LEADS)
    warehouse.publish()
    (home.folder("logs") / "old.log").write_text(JANE.value)
    (warehouse.path.with_name(".warehouse.duckdb.partial")).write_text(JANE.value)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(forgetting, step, killed)
        with pytest.raises(KeyboardInterrupt):
            forget(Store(), [JANE])
    assert places_holding(home.root, JANE.value)
    apply_retention(make_run())
    assert not places_holding(home.root, JANE.value)
    assert not suppressions.awaiting_erasure(warehouse)
    assert warehouse.read(DEDUPLICATED_LEADS, "shops").height == 2


def test_a_run_that_held_the_contact_in_memory_erases_it_as_it_ends(warehouse, home, make_run):
    run, campaigns = make_run(), Campaigns(home)
    campaigns.save(run.campaign)
    with campaigns.running("shops"):
        assert forget(Store(), [JANE]).erasure.running == ["shops"]
        store_leads(warehouse, *LEADS)
        finish_erasures(run)
    assert not places_holding(home.root, JANE.value)
    assert not suppressions.awaiting_erasure(warehouse)


def test_a_file_that_cannot_be_rewritten_leaves_the_erasure_open(
    warehouse, home, monkeypatch, make_run, told
):
    def disk_full(path, _):
        raise OSError(28, "No space left on device", str(path))

    (home.folder("logs") / "old.log").write_text(JANE.value)
    monkeypatch.setattr(in_folders, "erase_in_file", disk_full)
    with pytest.raises(StoreError, match=r"old\.log: No space left"):
        forget(Store(), [JANE])
    finish_erasures(make_run())
    assert told[0].startswith("An erasure is not complete")
    assert suppressions.awaiting_erasure(warehouse)


@pytest.mark.parametrize("domain", ["gmail.com", "facebook.com"])
def test_a_domain_that_many_share_cannot_be_forgotten(warehouse, domain):
    with pytest.raises(InputError, match="shared by many"):
        forget(Store(), [parse_contact(domain)])


def test_a_national_number_is_read_in_the_region_that_all_campaigns_share(
    warehouse, home, make_run
):
    def number(**region):
        return read_contacts(warehouse, ["020 7946 0018"], **region).contacts[0].value

    Campaigns(home).save(make_run(region="GB").campaign)
    assert number() == "+442079460018"
    Campaigns(home).save(make_run(name="other", region="US").campaign)
    assert number(region="uk") == "+442079460018"
    with pytest.raises(InputError, match="--region"):
        number()
    with pytest.raises(InputError, match="two-letter"):
        number(region="Britain")
