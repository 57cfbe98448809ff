"""Fixtures for crawling a web and a name server on loopback."""

import socket
import ssl
from dataclasses import replace
from ipaddress import ip_network
from itertools import pairwise

import pytest
import tenacity
import trustme

from scrape_assets.demo.dns import DnsServer, Records
from scrape_assets.demo.web import Web
from scrape_assets.net import exchange
from scrape_assets.net.clients import HttpClients
from scrape_assets.net.config import DnsConfig, HttpConfig
from scrape_assets.net.pace_store import pace_path

CERTIFIED = ("secure.example", "www.secure.example", "www.reedwarblerinn.example")


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture
def web(authority, monkeypatch, tmp_path):
    """Serves HTTPS too, with a trusted certificate for the names in CERTIFIED alone."""
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(*CERTIFIED).configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with Web(tls=tls) as server:
        yield server


@pytest.fixture
def dns():
    """Every name is on loopback, unless it holds the word `gone`."""
    here = Records(a=["127.0.0.1"], mx=[(10, "mx.mail.example")])
    with DnsServer(fallback=lambda name: None if "gone" in name else here) as server:
        yield server


@pytest.fixture
def on_loopback(monkeypatch, dns, web):
    """Settings with which the product reads `web`."""
    monkeypatch.setenv("SCRAPE_ASSETS_DNS_SERVERS", dns.setting)
    monkeypatch.setenv("SCRAPE_ASSETS_ALLOW_NETWORKS", "127.0.0.0/8")
    monkeypatch.setenv("SCRAPE_ASSETS_REQUESTS_PER_SECOND", "100")


def clients(home, **config):
    return HttpClients(HttpConfig(**config), pace_path(home))


def configured(http, **changes):
    return replace(http, config=replace(http.config, **changes))


@pytest.fixture
def http(home, dns):
    return clients(
        home,
        dns=DnsConfig(servers=(dns.address,)),
        allow_networks=(ip_network("127.0.0.1/32"),),
        requests_per_second=200,
    )


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(exchange, "_BACKOFF", tenacity.wait_fixed(0.01))


@pytest.fixture
def closed_port():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def gaps(requests):
    """The seconds between one request and the next, by the server's clock."""
    return [later.at - earlier.at for earlier, later in pairwise(requests)]
