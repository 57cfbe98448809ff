"""Saves a data folder, its backup and what the API says of it: `python make_folder.py VERSION`.

Run it with the release that has that format version, and with an empty, writable /data. It acts as
a user would, so that the same script works with each release.
"""

import io
import json
import os
import shutil
import sys
import tarfile
import time
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from scrape_assets.api.server import serving
from scrape_assets.cli.app import app
from scrape_assets.demo.world import demo_web
from scrape_assets.operations.store import Store

FOLDER = Path(__file__).absolute().parent
ROOT = Path("/data")
LISTINGS = "uploads/0/shops.csv"
LEADS = (
    "SELECT lead_id, listing_ids, name, email, email_status, email_source_url, phone"
    " FROM deduplicated_leads ORDER BY lead_id"
)
# IDNA 2003 and 2008 spell these differently.
SUPPRESSED_HOST, FORGOTTEN_HOST = "straße.example", "maße.example"
_BUSINESSES = 8
# Dagster's history is in Dagster's format, and holds paths of the machine that made it.
_LEFT_OUT = ("dagster", "locks")


@contextmanager
def _api():
    store = Store()
    with (
        serving(store, port=0) as served,
        httpx.Client(
            base_url=f"{served.url}/api",
            headers={"Authorization": f"Bearer {store.token}"},
            trust_env=False,
            timeout=120,
        ) as client,
    ):
        yield client


def api_replies(paths, root):
    """The reply to each path, as if the data folder were at ROOT."""
    with _api() as api:
        texts = {path: api.get(path).raise_for_status().text for path in paths}
    return {path: json.loads(text.replace(str(root), str(ROOT))) for path, text in texts.items()}


def _command(*arguments):
    with redirect_stdout(io.StringIO()) as output:
        app([*map(str, arguments)], standalone_mode=False)
    return output.getvalue()


def _leads():
    return json.loads(_command("sql", LEADS, "--json"))


def _build_leads():
    """Two runs, with a merge, a split, opt-outs and erasures between them."""
    with demo_web() as world:
        os.environ.update(world.environment)
        twice, apart = world.duplicates[:2]
        names = [name for name, outcome in world.expected.items() if outcome.email]
        kept = {*[name for name in names if name not in twice][: _BUSINESSES - 1], *twice, *apart}
        world.listings[:] = [row for row in world.listings if row["Name"] in kept]
        for name, host in (("Uferweg Glas", SUPPRESSED_HOST), ("Zollstock Holz", FORGOTTEN_HOST)):
            world.listings.append({"Name": name, "Website": f"http://{host}/"})
        (ROOT / LISTINGS).parent.mkdir(parents=True)
        world.write_listings(ROOT / LISTINGS)
        _command("run", ROOT / LISTINGS)
        (split,) = (lead["listing_ids"] for lead in _leads() if lead["name"] in apart)
        others = [lead for lead in _leads() if lead["email"] and lead["name"] not in apart]
        first, second, suppressed, forgotten, *_ = others
        _command("reviews", "merge", "shops", first["lead_id"], second["lead_id"])
        _command("reviews", "split", "shops", *split)
        _command("suppress", suppressed["email"], SUPPRESSED_HOST)
        _command("forget", forgotten["email"], FORGOTTEN_HOST)
        _command("run", "shops")
    return {
        "leads": _leads(),
        "merged": first["listing_ids"] + second["listing_ids"],
        "split": split,
        "suppressed": suppressed["email"],
        "forgotten": forgotten["email"],
    }


def _start_search(*options):
    _command("campaign", "start", "search", *options)
    return Store().queue.wanted("search")[0].process


def _operate():
    """A schedule, exports, an alert, spent requests, a pause and a run left in the queue."""
    _command("campaign", "schedule", "shops", "0 6 * * 1", "--timezone", "Europe/Berlin")
    _command("export", "shops", "--new-only", "--to", ROOT / "exports/sent.csv")
    with _api() as api:
        job = api.post("/campaigns/shops/exports", json={"format": "csv"}).json()["job_id"]
        while not api.get(f"/exports/{job}").json()["ended_at"]:
            time.sleep(0.2)
    # Nothing listens there, so the search counts its requests and fails.
    os.environ["SCRAPE_ASSETS_OVERPASS_URL"] = "http://127.0.0.1:9"
    _command("campaign", "create", "--find", "dentist", "--in", "Austin, TX", "--name", "search")
    _command("campaign", "edit", "search", "--set", "sources.0.source=osm")
    _start_search().wait()
    (cut_short := _start_search("--offline")).kill()
    cut_short.wait()
    with _api() as api:
        runs = [api.get(f"/campaigns/{name}/runs").json() for name in ("shops", "search")]
    return [f"/runs/{run['run_id']}" for each in runs for run in each]


def _anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main(version):
    for name in [name for name in os.environ if name.startswith("SCRAPE_ASSETS_")]:
        del os.environ[name]
    os.environ.update(SCRAPE_ASSETS_HOME=str(ROOT), SCRAPE_ASSETS_TOKEN="token")
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        expected = _build_leads()
        _command("campaign", "pause", "shops")
        paths = [*_operate(), "/campaigns", "/alerts", "/suppressions", "/logs"]
        paths += [f"/campaigns/shops/{each}" for each in ("runs", "exports", "quality")]
        expected["replies"] = api_replies(paths, ROOT)
    shutil.rmtree(ROOT / "dagster")
    _command("backup", FOLDER / f"version_{version}_backup.tar.gz")
    with tarfile.open(FOLDER / f"version_{version}.tar.xz", "w:xz") as archive:
        for path in sorted(ROOT.iterdir()):
            if path.name not in _LEFT_OUT:
                archive.add(path, path.name, filter=_anonymous)
    text = json.dumps(expected, indent=1, ensure_ascii=False)
    (FOLDER / f"version_{version}.json").write_text(f"{text}\n", "utf-8")


if __name__ == "__main__":
    main(int(sys.argv[1]))
