"""Saves a data folder of the current format: `python -m scrape_assets_tests.formats.make_folder`.

Run it once for each new format version. A released version's file is never made again.
"""

import io
import json
import os
import tarfile
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from scrape_assets.cli.app import app
from scrape_assets.core.home import Home
from scrape_assets.core.settings import ENV_PREFIX
from scrape_assets.demo.world import demo_web
from scrape_assets.operations.backup import kept_files
from scrape_assets.operations.relocation import relocate
from scrape_assets.pipeline.erasure.in_warehouse import compact
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.migrations import CURRENT_VERSION

FOLDER = Path(__file__).parent
# Where the saved folder says that it was.
ROOT = Path("/data")
LISTINGS = "uploads/0/shops.csv"
LEADS = (
    "SELECT lead_id, listing_ids, name, email, email_status, email_source_url, phone"
    " FROM deduplicated_leads ORDER BY lead_id"
)
_BUSINESSES = 8
# Dagster's history is in Dagster's format, and both hold paths of the machine that made them.
_LEFT_OUT = ("dagster", "logs")


def _command(*arguments):
    with redirect_stdout(io.StringIO()) as output:
        app([*map(str, arguments)], standalone_mode=False)
    return output.getvalue()


def _use(home):
    """A run, a merge, an opt-out, an erasure and an export; returns what they came to."""
    with demo_web() as world:
        os.environ.update(world.environment, SCRAPE_ASSETS_HOME=str(home.root))
        twice = world.duplicates[0]
        names = [name for name, outcome in world.expected.items() if outcome.email]
        kept = {*[name for name in names if name not in twice][: _BUSINESSES - 1], *twice}
        world.listings[:] = [row for row in world.listings if row["Name"] in kept]
        home.folder(*Path(LISTINGS).parent.parts)
        world.write_listings(home.root / LISTINGS)
        _command("run", home.root / LISTINGS)
        first, second, suppressed, forgotten, *_ = json.loads(_command("sql", LEADS, "--json"))
        _command("reviews", "merge", "shops", first["lead_id"], second["lead_id"])
        _command("suppress", suppressed["email"])
        _command("forget", forgotten["email"])
        _command("run", "shops")
    _command("export", "shops", "--new-only", "--to", home.folder("exports") / "sent.csv")
    return {
        "leads": json.loads(_command("sql", LEADS, "--json")),
        "merged": first["listing_ids"] + second["listing_ids"],
        "suppressed": suppressed["email"],
        "forgotten": forgotten["email"],
    }


def _disown(home):
    """Take the scratch folder's path out of everything."""
    relocate(home, [home.root], ROOT)
    warehouse = Warehouse(home)
    with warehouse.transaction() as session:
        for table, column in (("partition_builds", "config"), ("audit_log", "details")):
            sql = f"UPDATE {table} SET {column} = replace({column}, ?, ?)"
            session.execute(sql, [str(home.root), str(ROOT)])
    compact(warehouse)
    warehouse.publish()
    for table in warehouse.query("SHOW TABLES")["name"]:
        assert home.root.name not in warehouse.query(f"FROM {table}").write_json(), table


def _anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    for name in [name for name in os.environ if name.startswith(ENV_PREFIX)]:
        del os.environ[name]
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        home = Home(Path(scratch).resolve())
        expected = _use(home)
        _disown(home)
        with tarfile.open(FOLDER / f"version_{CURRENT_VERSION}.tar.xz", "w:xz") as archive:
            for path in (home.warehouse, home.published, *kept_files(home)):
                if (name := path.relative_to(home.root)).parts[0] not in _LEFT_OUT:
                    assert home.root.name.encode() not in path.read_bytes(), name
                    archive.add(path, name, filter=_anonymous)
    text = json.dumps(expected, indent=1, ensure_ascii=False)
    (FOLDER / f"version_{CURRENT_VERSION}.json").write_text(f"{text}\n", "utf-8")


if __name__ == "__main__":
    main()
