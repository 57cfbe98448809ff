"""Runs `dbt_quality` in this process, and writes the manifest that Dagster's assets come from."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

_PACKAGE = Path(__file__).parents[1]
# The wheel carries the project inside the package; a checkout keeps it at the top.
PROJECT = next(
    folder
    for folder in (_PACKAGE / "dbt_quality", _PACKAGE.parent / "dbt_quality")
    if folder.is_dir()
)
MANIFEST = PROJECT / "manifest.json"

# What varies from one parse or machine to the next, and Dagster does not read.
_VOLATILE = ("created_at", "root_path", "build_path", "compiled_path", "checksum")


def invoke_dbt(command: list[str], *, warehouse: Path, scratch: Path) -> Any:
    """dbt's result for `command`.

    A child process could outlive a killed run and write to the warehouse without its lock.
    """
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    arguments = [
        *command,
        *("--project-dir", str(PROJECT), "--profiles-dir", str(PROJECT)),
        *("--target-path", str(scratch), "--log-path", str(scratch)),
        *("--vars", json.dumps({"warehouse": str(warehouse)})),
        *("--log-level", "none", "--log-level-file", "none"),
        *("--no-send-anonymous-usage-stats", "--no-write-json"),
    ]
    try:
        # dbt moves into its project's folder and stays there. On a thread of its own it is
        # never interrupted halfway, and its many inspections of the stack are short.
        with chdir(os.curdir), ThreadPoolExecutor(1) as thread:
            outcome = thread.submit(dbtRunner().invoke, arguments).result()
    finally:
        DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]
    if outcome.exception:
        raise outcome.exception
    return outcome.result


def parse_manifest() -> str:
    """The part of dbt's manifest that describes this project, the same on every machine."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        parsed = invoke_dbt(["parse"], warehouse=folder / "warehouse.duckdb", scratch=folder)
    manifest = parsed.writable_manifest().to_dict(omit_none=False)
    kept = {key: manifest[key] for key in ("nodes", "sources", "parent_map", "child_map")}
    for node in (*kept["nodes"].values(), *kept["sources"].values()):
        for key in _VOLATILE:
            node.pop(key, None)
    for node in kept["nodes"].values():
        node["sources"].sort()
        node["depends_on"]["nodes"].sort()
    metadata = {key: manifest["metadata"][key] for key in ("project_name", "adapter_type")}
    empty: dict[str, Any] = {"metrics": {}, "exposures": {}}
    return json.dumps({**kept, **empty, "metadata": metadata}, indent=1, sort_keys=True) + "\n"


if __name__ == "__main__":
    MANIFEST.write_text(parse_manifest(), "utf-8")
