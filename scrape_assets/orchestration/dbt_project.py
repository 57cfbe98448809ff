"""Compiles `dbt_quality` with dbt, for `make marts`. No run imports this module."""

import json
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from graphlib import TopologicalSorter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, DagsterDbtTranslatorSettings, dbt_assets
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner

from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.core.home import Home
from scrape_assets.orchestration.compiled_marts import (
    COMPILED,
    PROJECT,
    CompiledProject,
    Mart,
    MartTest,
)

_UNIQUE_ID = "dagster_dbt/unique_id"


def invoke_dbt(command: list[str], *, warehouse: Path, scratch: Path) -> Any:
    """dbt's result for `command`."""
    arguments = [
        *command,
        *("--project-dir", str(PROJECT), "--profiles-dir", str(PROJECT)),
        *("--target-path", str(scratch), "--log-path", str(scratch)),
        *("--vars", json.dumps({"warehouse": str(warehouse)})),
        *("--log-level", "none", "--log-level-file", "none"),
        "--no-send-anonymous-usage-stats",
    ]
    try:
        # dbt moves into its project's folder and stays there. On a thread of its own, its many
        # inspections of the stack are short.
        with chdir(os.curdir), ThreadPoolExecutor(1) as thread:
            outcome = thread.submit(dbtRunner().invoke, arguments).result()
    finally:
        DuckDBConnectionManager.close_all_connections()
    if outcome.exception:
        raise outcome.exception
    return outcome.result


def compile_project() -> str:
    """The project's SQL, with the assets and checks that dagster-dbt makes of it."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # The SQL names its database, and DuckDB names that after the file.
        invoke_dbt(["compile"], warehouse=folder / Home(folder).warehouse.name, scratch=folder)
        manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
    settings = DagsterDbtTranslatorSettings(enable_duplicate_source_asset_keys=True)

    @dbt_assets(manifest=manifest, dagster_dbt_translator=DagsterDbtTranslator(settings))
    def translated() -> Iterator[Any]:
        yield from ()

    nodes = manifest["nodes"]
    found = (_mart(spec, nodes[spec.metadata[_UNIQUE_ID]]) for spec in translated.specs)
    marts = {mart.name: mart for mart in found}
    order = TopologicalSorter({name: marts[name].deps for name in sorted(marts)}).static_order()
    checks = sorted(translated.check_specs, key=lambda spec: spec.name)
    project = CompiledProject(
        marts=[marts[name] for name in order if name in marts],
        tests=[_test(spec, nodes[spec.metadata[_UNIQUE_ID]]) for spec in checks],
    )
    return project.model_dump_json(indent=1) + "\n"


def _mart(spec: dg.AssetSpec, node: dict[str, Any]) -> Mart:
    config = node["config"]
    if config["materialized"] != "table" or config["pre-hook"] or config["post-hook"]:
        raise ScrapeAssetsError(f"{node['name']}: a run builds only plain tables, without hooks")
    return Mart(
        name=spec.key.to_user_string(),
        description=spec.description or "",
        columns={name: column["description"] for name, column in node["columns"].items()},
        deps=_names(spec.deps),
        code_version=spec.code_version or "",
        sql=node["compiled_code"],
    )


def _test(spec: dg.AssetCheckSpec, node: dict[str, Any]) -> MartTest:
    return MartTest(
        name=spec.name,
        mart=spec.asset_key.to_user_string(),
        deps=_names(spec.additional_deps),
        sql=node["compiled_code"],
    )


def _names(deps: Iterable[dg.AssetDep]) -> list[str]:
    return sorted(dep.asset_key.to_user_string() for dep in deps)


if __name__ == "__main__":
    COMPILED.write_text(compile_project(), "utf-8")
