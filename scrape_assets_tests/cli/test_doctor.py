import shutil
from importlib.metadata import requires
from types import SimpleNamespace

import pytest

from scrape_assets.core.home import FORMAT_VERSION
from scrape_assets.demo.dns import DnsServer, Records
from scrape_assets.demo.web import CannedReply, Web
from scrape_assets.pipeline.crawl.store import (
    HOME,
    CrawlStore,
    PageOutcome,
    SiteRecord,
    pages_folder,
)
from scrape_assets.service import doctor as checks
from scrape_assets_tests.conftest import NOWHERE, SERVICE_URLS


@pytest.fixture
def doctor(cli, monkeypatch):
    """Runs the command on a sound set-up without a browser, changed by keyword settings."""
    monkeypatch.setattr(checks, "find_chromium", lambda: None)
    for name in SERVICE_URLS:
        monkeypatch.delenv(f"SCRAPE_ASSETS_{name}")
    with DnsServer({}) as dns:

        def examine(**settings):
            for name, value in {"dns_servers": dns.setting, **settings}.items():
                monkeypatch.setenv(f"SCRAPE_ASSETS_{name.upper()}", value)
            result = cli("doctor")
            lines = result.out.splitlines()
            troubles = [i for i, line in enumerate(lines) if line.startswith(("warning", "broken"))]
            assert all(lines[i + 1].startswith(" " * 8) for i in troubles), "a remedy is missing"
            result.broken = "\n".join(line for line in lines if line.startswith("broken"))
            assert result.status == bool(result.broken)
            return result

        examine.dns = dns
        yield examine


def test_a_new_machine_is_sound_and_stays_untouched(doctor, home):
    result = doctor()
    assert result.broken == ""
    assert "a run will create it" in result.out
    assert "warning browser: none" in result.out
    assert [kind for _, kind in doctor.dns.queries] == ["NS"]
    assert not home.root.exists()


def test_the_browser_is_really_started(doctor, chromium, monkeypatch):
    monkeypatch.setattr(checks, "find_chromium", lambda: chromium)
    assert f"ok      browser: {chromium} " in doctor().out
    monkeypatch.setattr(checks, "find_chromium", lambda: shutil.which("false"))
    assert "does not start" in doctor().broken


def test_a_sandbox_that_cannot_start_is_named(doctor, chromium_without_sandbox, monkeypatch):
    monkeypatch.setattr(checks, "find_chromium", lambda: chromium_without_sandbox)
    assert "SCRAPE_ASSETS_BROWSER_SANDBOX=false" in doctor().broken
    assert "without its sandbox" in doctor(browser_sandbox="false").out


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"workers": "many"}, "settings: SCRAPE_ASSETS_WORKERS"),
        ({"home": "/dev/null/data"}, "data folder"),
        ({"nominatim_url": f"http://me:hunter2@{NOWHERE}/"}, f"nominatim: {NOWHERE} cannot be"),
        ({"nominatim_url": "nominatim"}, "must be a URL"),
        ({"overpass_url": "gone.osm.pbf"}, "does not exist"),
        ({"proxies": f"http://me:hunter2@{NOWHERE}"}, f"proxy: {NOWHERE} cannot be reached"),
        ({"proxies": "socks5://hunter2"}, "write each as"),
        ({"alert_urls": "hunter2"}, "is not an apprise URL"),
    ],
)
def test_a_wrong_setting_is_named_without_its_secret(doctor, settings, expected):
    result = doctor(**settings)
    assert expected in result.broken
    assert "hunter2" not in result.out + result.err


def test_a_misspelt_setting_gets_the_right_name(doctor, tmp_path):
    (tmp_path / ".env").write_text("SCRAPE_ASSETS_DNS_SERVER=1\n")
    assert "Rename it to SCRAPE_ASSETS_DNS_SERVERS." in doctor(contact="me@shop.example").out


def test_one_failing_name_server_is_a_warning_and_all_are_a_fault(doctor):
    with DnsServer(
        {}, fallback=lambda _: Records(fault="refused", fault_types=("NS",))
    ) as refusing:
        result = doctor(dns_servers=f"{refusing.setting},{doctor.dns.setting}")
        assert (result.broken, result.out.count("warning resolver")) == ("", 1)
        assert "refuses" in doctor(dns_servers=refusing.setting).broken


def test_services_are_asked_only_for_their_front_page(doctor, tmp_path):
    with Web() as web:
        web.add("127.0.0.1", {"/": [CannedReply("", status=404), CannedReply("", status=503)]})
        url = web.url("127.0.0.1", "/api/interpreter?key=k")
        assert doctor(overpass_url=url, overture_url=str(tmp_path), proxies=url).broken == ""
        assert [(request.method, request.path) for request in web.log] == [("HEAD", "/")]
        assert "answers HTTP 503" in doctor().broken


def test_missing_certificates_and_packages_are_faults(doctor, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "gone.pem")
    needed = [*requires("scrape-assets"), "duckdb<0.1", "not-installed-at-all"]
    monkeypatch.setattr(checks, "requires", lambda _: needed)
    broken = doctor().broken
    assert "SSL_CERT_FILE" in broken
    assert "but must be <0.1; not-installed-at-all is missing" in broken


@pytest.mark.parametrize(("free", "line"), [(0, "broken  data"), (10**8, "warning data")])
def test_little_space_is_reported(doctor, monkeypatch, free, line):
    monkeypatch.setattr(checks.shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    assert line in doctor().out


def test_stored_files_are_examined_and_each_remedy_works(doctor, home, warehouse, tmp_path):
    warehouse.publish()
    with CrawlStore(pages_folder(home)) as store:
        store.save(SiteRecord("shop.example", pages={HOME: PageOutcome("ok", 0)}), {})
    (home.folder("campaigns") / "shops.yaml").write_text("sources: [{file: ../../shops.csv}]")
    (tmp_path / "shops.csv").write_text("name,city\nAcme,Leeds\n")
    sound = doctor()
    assert f"ok      warehouse: format version {FORMAT_VERSION}\n" in sound.out
    assert "ok      campaigns: 1 of 1" in sound.out

    (bucket,) = pages_folder(home).iterdir()
    bucket.write_bytes(bucket.read_bytes()[:4096].ljust(bucket.stat().st_size, b"x"))
    home.published.unlink()
    home.published.write_bytes(b"x" * 20_000)
    (tmp_path / "shops.csv").rename(tmp_path / "moved.csv")
    subjects = [line[8:].partition(":")[0] for line in doctor().broken.splitlines()]
    assert subjects == ["published copy", "store", "campaign shops"]

    bucket.unlink()
    home.published.unlink()
    (tmp_path / "moved.csv").rename(tmp_path / "shops.csv")
    assert doctor().broken == ""


def test_a_newer_store_asks_for_an_upgrade(doctor, warehouse):
    with warehouse.transaction() as session:
        session.execute("UPDATE meta.store SET format_version = 99")
    assert "format version 99, but this release reads up to" in doctor().broken
