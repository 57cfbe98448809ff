import subprocess
import sys

import pytest

from scrape_assets_tests.leads_for_export import lead, names, read_rows, store_leads


@pytest.fixture(autouse=True)
def _leads(warehouse):
    store_leads(
        warehouse,
        lead("Acme", email="jane@acme.example", score=90, licences=["ODbL-1.0"]),
        lead("Branch", email="jane@acme.example", closed=True),
        lead("Beta", phone="+12025550188"),
    )


def test_export_says_what_it_wrote_and_what_it_folded(cli, tmp_path):
    options = ["--fields", "name,email", "--has-email", "--include", "closed,no-solicitation"]
    result = cli("export", "shops", "--to", "out.csv", *options)
    assert read_rows(tmp_path / "out.csv") == [{"name": "Acme", "email": "jane@acme.example"}]
    assert result.out.splitlines() == [
        f"Wrote 1 lead to {tmp_path / 'out.csv'}",
        "Left out: 1 not matching the filters, 1 folded into a row with the same email.",
        f"Pass it on with its sources' credits: {tmp_path / 'out.csv.attribution.txt'}",
    ]


def test_export_does_not_load_dagster():
    script = "import sys; from scrape_assets.cli.app import app; app(standalone_mode=False);"
    command = [sys.executable, "-c", f"{script} sys.exit('dagster' in sys.modules)"]
    assert subprocess.run([*command, "export", "shops", "--to", "out.xlsx"]).returncode == 0


def test_suppress_takes_values_and_files_and_can_be_undone(cli, tmp_path):
    (tmp_path / "optouts").write_text(
        "email\njane@acme.example\n" + "".join(f"{n}@x\n" for n in range(12))
    )
    result = cli("suppress", "optouts", "(202) 555-0188", "--region", "US")
    assert result.out.startswith("Suppressed 1 phone, 1 email (2 new).\n")
    assert "Passed over: '0@x'" in result.err
    assert "Passed over 2 more" in result.err
    listed = cli("suppress", "--remove", "+12025550188", "--list").out
    assert ["jane@acme.example" in listed, "+12025550188" in listed] == [True, False]
    cli("export", "shops", "--to", "out.json")
    assert names(tmp_path / "out.json") == ["Beta"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["export", "nope", "--to", "a.csv"], "no campaign named 'nope'"),
        (["export", "shops", "--to", "a.csv", "--email-kind", "x"], "'role' or 'named'"),
        (["suppress"], "name an email address"),
        (["suppress", "a@b.example", "not a contact"], "'not a contact' is not an email"),
        (["forget", "missing.csv"], "missing.csv"),
        (["forget", "x" * 300], "is not an email"),
        (["lookup", "Jane"], "'Jane' is not an email"),
    ],
)
def test_bad_input_is_status_2_and_changes_nothing(cli, warehouse, arguments, cause):
    result = cli(*arguments)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err
    assert warehouse.query("FROM audit_log").is_empty()
