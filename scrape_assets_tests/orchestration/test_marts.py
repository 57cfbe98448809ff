"""A run executes compiled SQL, which must do what dbt itself would."""

import sys

import duckdb
import pytest

from scrape_assets.orchestration.compiled_marts import COMPILED, load_compiled


@pytest.fixture
def dbt():
    if sys.version_info >= (3, 14):
        pytest.skip("dagster-dbt does not install on Python 3.14")
    from scrape_assets.orchestration import dbt_project

    return dbt_project


def test_the_committed_sql_is_current(dbt):
    assert COMPILED.read_text("utf-8") == dbt.compile_project(), "run `make marts`"


def marts_in(path):
    with duckdb.connect(path) as connection:
        tables = {mart.name: connection.table(mart.name) for mart in load_compiled().marts}
        return {
            name: (table.columns, table.types, table.order("ALL").fetchall())
            for name, table in tables.items()
        }


@pytest.mark.no_cover
@pytest.mark.slow
def test_a_run_builds_the_marts_that_dbt_builds(dbt, cli, demo_world, warehouse, tmp_path):
    for name in ("first", "second"):
        assert cli("run", "shops.csv", "--name", name, "--offline").status == 0
    copy = tmp_path / warehouse.path.name
    warehouse.copy_to(copy)
    ours = marts_in(copy)
    assert all(rows for _, _, rows in ours.values())
    with duckdb.connect(copy) as connection:
        for name in ours:
            connection.execute(f"DROP TABLE {name}")

    build = dbt.invoke_dbt(["build"], warehouse=copy, scratch=tmp_path / "dbt")

    assert marts_in(copy) == ours
    project = load_compiled()
    assert {result.node.name: result.status for result in build.results} == {
        **{mart.name: "success" for mart in project.marts},
        **{test.name: "pass" for test in project.tests},
    }


@pytest.mark.no_cover
def test_a_mart_that_fails_does_not_withhold_the_leads(cli, warehouse, published, tmp_path):
    (tmp_path / "one.csv").write_text("name\nAlder Dental\n")
    with warehouse.transaction() as session:
        session.execute("CREATE VIEW source_yield AS SELECT 1")
    result = cli("run", "one.csv", "--offline")
    assert result.status == 1
    assert "the leads are published, but the marts failed" in result.err
    assert published("SELECT name FROM deduplicated_leads") == [("Alder Dental",)]
