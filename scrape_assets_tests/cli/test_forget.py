"""The whole pipeline, over real HTTP and DNS, before and after someone asks to be forgotten."""

import json
import shutil
from pathlib import Path

import pytest

from scrape_assets.demo.dns import DnsServer, Records
from scrape_assets.demo.web import Web
from scrape_assets_tests.data_folder_search import places_holding
from scrape_assets_tests.leads_for_export import read_rows

JANE = "jane.quillfeather@acme.example"
CDN_HIDDEN = "2a" + bytes(byte ^ 0x2A for byte in JANE.encode()).hex()
AS_ENTITIES = "".join(f"&#{ord(letter)};" for letter in JANE)
PHONES = ("2025550188", "555-0188")
TRACES = ("quillfeather", CDN_HIDDEN, AS_ENTITIES, *PHONES, "closing-down.example")


def page(body):
    return (
        f"<html><title>Welcome</title><body><p>Open every day of the week.</p>{body}</body></html>"
    )


@pytest.fixture
def listings(monkeypatch, tmp_path):
    here = Records(a=["127.0.0.1"], mx=[(10, "mx.mail.example")])
    with Web() as web, DnsServer(fallback=lambda name: here) as dns:
        monkeypatch.setenv("SCRAPE_ASSETS_DNS_SERVERS", dns.setting)
        monkeypatch.setenv("SCRAPE_ASSETS_ALLOW_NETWORKS", "127.0.0.1/32")
        monkeypatch.setenv("SCRAPE_ASSETS_REQUESTS_PER_SECOND", "200")
        links = '<a href="/contact">Contact</a> <a href="/about">About us</a>'
        acme = {
            "/": page(f'<a href="mailto:{JANE}">{JANE}</a>, tel. (202) 555-0188 {links}'),
            "/contact": page(f"<p>Write to {AS_ENTITIES} or orders@acme.example</p>"),
            "/about": page(f'<a class="__cf_email__" data-cfemail="{CDN_HIDDEN}">[email]</a>'),
        }
        beta = {"/": page("<p>bo@beta.example, or jane.quillfeather [at] acme [dot] example</p>")}
        closing = {"/": page("<p>hello@closing-down.example</p>")}
        path = tmp_path / "shops.csv"
        path.write_text(
            "name,website,email,phone,notes\n"
            f"Acme,{web.add('acme.example', acme)},{JANE},(202) 555-0188,\n"
            f"Beta,{web.add('beta.example', beta)},,(202) 555-0199,referred by {JANE.upper()}\n"
            f"Closing,{web.add('closing-down.example', closing)},,,\n"
            f"Broken row,,,,,{JANE},surplus\n"
        )
        yield path, web


@pytest.mark.no_cover
def test_a_forgotten_contact_is_nowhere_before_and_after_a_fresh_crawl(
    cli, listings, home, published, tmp_path
):
    path, web = listings
    assert cli("run", path, "--region", "US").status == 0
    shutil.copy(path, home.folder("uploads", "1"))
    cli("export", "shops", "--to", tmp_path / "sent.xlsx")
    cli("export", "shops", "--to", home.folder("exports") / "kept.parquet")

    holders = {Path(place).parts[0] for place in places_holding(home.root, *TRACES)}
    assert holders == {"warehouse", "leads.duckdb", "crawl", "cache", "exports", "uploads"}
    held = json.loads(cli("lookup", JANE, "--json").out)
    assert set(held["tables"]) >= {"raw_listings", "extracted_emails", "quarantined_rows"}
    assert len(held["pages"]) == 4
    assert web.url("acme.example") in cli("lookup", JANE).out

    result = cli("forget", JANE, "202-555-0188", "closing-down.example")
    assert result.status == 0
    assert result.out.endswith(f"mend them:\n  {tmp_path / 'sent.xlsx'}\n")
    assert places_holding(home.root, *TRACES) == set()
    assert "forgotten\nNothing is held" in cli("lookup", JANE).out

    requests = len(web.requests("acme.example"))
    assert cli("run", "shops", "--refresh").status == 0
    assert len(web.requests("acme.example")) >= requests + 3
    assert places_holding(home.root, *TRACES) == set()
    exported = read_rows(home.root / "exports/shops/shops.json")
    assert {row["name"]: (row["email"], row["phone"], row["notes"]) for row in exported} == {
        "Acme": ("orders@acme.example", None, None),
        "Beta": ("bo@beta.example", "+12025550199", "referred by [forgotten]"),
    }
    actions = [
        action for (action,) in published("SELECT action FROM audit_log ORDER BY happened_at")
    ]
    assert actions[-4:] == ["export", "export", "forget", "erase"]
