from ipaddress import ip_network
from pathlib import Path

import pytest

from scrape_assets.core.errors import InputError
from scrape_assets.core.settings import load_settings


@pytest.mark.parametrize(
    ("text", "servers"),
    [
        ("192.0.2.1", (("192.0.2.1", 53),)),
        ("127.0.0.1:5353, ::1", (("127.0.0.1", 5353), ("::1", 53))),
        ("[::1]:5353,localhost:54", (("::1", 5353), ("127.0.0.1", 54))),
    ],
)
def test_name_servers(monkeypatch, text, servers):
    monkeypatch.setenv("SCRAPE_ASSETS_DNS_SERVERS", text)
    assert load_settings().dns_servers == servers


def test_a_dot_env_file_is_read(tmp_path):
    (tmp_path / ".env").write_text("SCRAPE_ASSETS_ALLOW_NETWORKS=127.0.0.1/8\r\n", "utf-8-sig")
    assert load_settings().allow_networks == (ip_network("127.0.0.0/8"),)


def test_the_default_home_is_absolute(monkeypatch):
    monkeypatch.delenv("SCRAPE_ASSETS_HOME")
    assert load_settings().home == Path.home() / ".scrape-assets"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("HOME", "leads?"),
        ("HOME", "leads [old]"),
        ("HOME", "job #2"),
        ("HOME", "caf\udce9"),
        ("SITE_DEADLINE", "soon"),
        ("SITE_DEADLINE", "0"),
        ("ALLOW_NETWORKS", "intranet"),
        ("DNS_SERVERS", "127.0.0.1:dns"),
        ("CONTACT", "me\r\nX-Injected: 1"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"SCRAPE_ASSETS_{name}", value)
    with pytest.raises(InputError, match=f"^SCRAPE_ASSETS_{name}: "):
        load_settings()
