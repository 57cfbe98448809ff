"""The address rule as a pure function. Nothing here opens a socket."""

from contextlib import suppress
from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.net.guard import is_allowed, literal_address, web_url
from scrape_assets.net.replies import FetchError

NOT_PUBLIC = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.0.0.8 192.0.2.1
192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 64:ff9b::10.0.0.1
64:ff9b:1::1 2001::1 2001:db8::1 2002:a00:1:: fc00::1 fe80::1 fec0::1 ff0e::1"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_address_is_refused(address):
    assert not is_allowed(address)


@pytest.mark.parametrize("address", ["11.0.0.1", "172.32.0.1", "2600::1", "64:ff9b::11.0.0.1"])
def test_public_address_passes(address):
    assert is_allowed(address)


def test_allowed_networks_admit_only_themselves():
    allowed = [ip_network("10.1.0.0/16"), ip_network("::1/128")]
    addresses = ("10.1.2.3", "::ffff:10.1.2.3", "::1", "10.2.0.1", "127.0.0.1")
    assert [is_allowed(each, allowed) for each in addresses] == [True] * 3 + [False] * 2


@given(st.ip_addresses(v=4))
def test_wrapping_an_address_changes_nothing(address):
    assert is_allowed(f"::ffff:{address}") == is_allowed(str(address))


@pytest.mark.parametrize("host", ["127.1", "2130706433", "0x7f.1", "0177.0.0.1", "app.localhost."])
def test_old_spellings_are_read_as_addresses(host):
    assert literal_address(host) == "127.0.0.1"


@given(st.sampled_from(["", "http://", "//", "https://a.example", "ftp://"]), st.text())
def test_any_location_is_a_web_url_or_a_named_failure(start, rest):
    with suppress(FetchError):
        url = web_url(start + rest, web_url("http://a.example/"))
        assert url.scheme in ("http", "https")
        assert not url.userinfo
        assert b" " not in url.raw_path
