"""Accuracy of whole runs on saved sites, served on loopback.

    python -m benchmarks.site_accuracy FOLDER

FOLDER holds ID.json.gz files, each an object of a site's HTML by path, and labels.jsonl with a line
for each site: `id`, `host`, `name`, `country`, `best` (the right emails), `phones` (E.164),
`leaders` (objects with a `name`), `platform` and `booking` (true or false).

Every site is renamed into `.example` and validation is offline, so no real name is looked up.

The published figures use sites from public GitHub repositories, each named in its label. The pages
belong to their sites, and are model-labelled.
"""

import argparse
import csv
import gzip
import json
import re
import tempfile
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from ipaddress import ip_network
from pathlib import Path
from urllib.parse import unquote

from scrape_assets.core.campaign.model import RunOptions, parse_campaign
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings
from scrape_assets.demo.dns import DnsServer, Records
from scrape_assets.demo.web import ANY, CannedReply, Web, redirect
from scrape_assets.net.clients import HttpClients
from scrape_assets.net.config import DnsConfig, HttpConfig
from scrape_assets.net.pace_store import pace_path
from scrape_assets.pages.people.names import name_key
from scrape_assets.pipeline.run import RunContext
from scrape_assets.warehouse.database import Warehouse
from scrape_assets_tests.pipeline.whole_runs import run_and_store


def renamed(label, text):
    domain = label["host"].removeprefix("www.")
    pattern = rf"(?:www\.)?{re.escape(domain)}"
    return re.sub(pattern, f"{domain.partition('.')[0]}.example", text, flags=re.IGNORECASE)


def saved_site(folder, label, web):
    """Answers as a static host does."""
    host = renamed(label, label["host"])
    saved = json.loads(gzip.decompress((folder / f"{label['id']}.json.gz").read_bytes()))
    origin = re.compile(rf"(?:https?:)?//{re.escape(host)}")
    pages = {
        path: origin.sub(web.url(host, ""), renamed(label, html)) for path, html in saved.items()
    }
    return partial(answer, pages)


def answer(pages, request):
    path = unquote(request.path.partition("?")[0])
    bare = path.removesuffix("index.html").removesuffix(".html").rstrip("/")
    for name in (
        unquote(request.path),
        path,
        f"{bare}/",
        f"{bare}/index.html",
        f"{bare}.html",
        bare,
    ):
        if name in pages:
            is_folder = name.endswith(("/", "/index.html")) and bare == path
            return redirect(f"{request.path.partition('?')[0]}/") if is_folder else pages[name]
    return CannedReply(status=404)


def leads_of(labels, web):
    here = Records(a=["127.0.0.1"])
    with tempfile.TemporaryDirectory() as folder, DnsServer(fallback=lambda name: here) as server:
        path, home = Path(folder, "listings.csv"), Home(Path(folder, "home"))
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = ((e["name"], e["country"], web.url(renamed(e, e["host"]))) for e in labels)
            csv.writer(file).writerows([("name", "country", "website"), *rows])
        run = RunContext(
            run_id="benchmark",
            campaign=parse_campaign(
                {"name": "sites", "sources": [{"file": path}], "crawl": {"render": False}}
            ),
            options=RunOptions(),
            started_at=datetime.now(UTC),
            settings=Settings(_env_file=None),
            warehouse=Warehouse(home),
            progress=lambda done, total: None,
            add_message=lambda message: None,
        )
        dns = DnsConfig(servers=(server.address,))
        config = HttpConfig(dns=dns, allow_networks=(ip_network("127.0.0.1/32"),))
        http = HttpClients(config, pace_path(home))
        offline = replace(run, options=RunOptions(offline=True))
        _, leads = run_and_store(run, http, validating=offline)
    leads = leads.rows_by_key("name", named=True, unique=True)
    return [leads[label["name"]] for label in labels]


def verdict(label, found, wanted):
    if found is None:
        return "missed" if wanted else "rightly blank"
    return "right" if renamed(label, found) in [renamed(label, e) for e in wanted] else "wrong"


# For each column, its value and its label as sets.
_PROFILE = {
    "contact_name": (
        lambda name: {name_key(name)} if name else set(),
        lambda label: {name_key(person["name"]) for person in label["leaders"]},
    ),
    "platform": (lambda name: {name} - {None}, lambda label: {label["platform"]} - {None}),
    "booking_url": (
        lambda url: {True} if url else set(),
        lambda label: {label["booking"]} - {False},
    ),
}


def _overlap(found, wanted):
    if not found:
        return "missed" if wanted else "rightly blank"
    return "right" if found & wanted else "wrong"


def own_sites(folder, labels):
    with Web() as web:
        for label in labels:
            web.add(renamed(label, label["host"]), {ANY: saved_site(folder, label, web)})
        leads = leads_of(labels, web)
        print(f"{len(labels)} sites, {len(web.log) / len(labels):.1f} requests each")
    for column, key in (("email", "best"), ("phone", "phones")):
        pairs = zip(labels, leads, strict=True)
        print(f"  {column}:", dict(Counter(verdict(e, lead[column], e[key]) for e, lead in pairs)))
    for column, (found, wanted) in _PROFILE.items():
        pairs = ((found(lead[column]), wanted(e)) for e, lead in zip(labels, leads, strict=True))
        print(f"  {column}:", dict(Counter(_overlap(*pair) for pair in pairs)))
    print("  site_match:", dict(Counter(lead["site_match"] for lead in leads)))


def strangers_sites(folder, labels, *, redirects):
    """Each listing's domain has passed to the next business, which redirects it or serves on it."""
    with Web() as web:
        for label, stranger in zip(labels, labels[1:] + labels[:1], strict=True):
            site = saved_site(folder, stranger, web)
            if redirects:
                moved = web.add(f"www.{renamed(stranger, stranger['host'])}", {ANY: site})
                site = redirect(moved)
            web.add(renamed(label, label["host"]), {ANY: site})
        fooled = sum(bool(lead["email"] or lead["phone"]) for lead in leads_of(labels, web))
    way = "redirects to" if redirects else "serves"
    print(f"the domain {way} a stranger's site: {fooled} of {len(labels)} took a contact")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    lines = (folder / "labels.jsonl").read_text("utf-8").strip().split("\n")
    labels = [json.loads(line) for line in lines]
    own_sites(folder, labels)
    for redirects in (True, False):
        strangers_sites(folder, labels, redirects=redirects)


if __name__ == "__main__":
    main()
