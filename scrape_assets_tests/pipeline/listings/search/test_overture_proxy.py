"""Overture behind a proxy. Its host is `localhost`, since a literal loopback address gets none."""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import suppress

import pytest
import trustme

from scrape_assets.core.errors import AbortError
from scrape_assets.demo.web import Web
from scrape_assets.pipeline.listings.overture.bucket import web_address
from scrape_assets_tests.pipeline.listings.search.conftest import names
from scrape_assets_tests.stand_ins.businesses import Business
from scrape_assets_tests.stand_ins.overture import BUCKET, Overture

RELEASE = "2026-12-16.0"
AUSTIN = [Business("Pecan Dental", 2, 3)]


class Tunnel(socketserver.BaseRequestHandler):
    """Joins every CONNECT to the one loopback server, whatever port it asks for."""

    def handle(self):
        self.server.targets.append(self.request.recv(65_536).split()[1].decode())
        with socket.create_connection(self.server.origin) as origin, suppress(OSError):
            self.request.sendall(b"HTTP/1.1 200 Connected\r\n\r\n")
            other_end = {origin: self.request, self.request: origin}
            while data := (ready := select.select(other_end, [], [])[0][0]).recv(65_536):
                other_end[ready].sendall(data)


@pytest.fixture
def web(monkeypatch, tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("localhost").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with Web(tls=tls) as web:
        yield web


@pytest.fixture
def proxy(web):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as server:
        server.daemon_threads, server.targets = True, []
        server.origin = (web.address, web.tls_port)
        server.url = f"http://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def overture(web, monkeypatch):
    """At a port where nothing listens, so that only the proxy reaches it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        overture = Overture(web, f"https://localhost:{held.getsockname()[1]}")
        monkeypatch.setenv("AWS_ENDPOINT_URL", overture.endpoint)
        yield overture


@pytest.mark.parametrize(
    ("variable", "url", "indexed"),
    [
        pytest.param("HTTPS_PROXY", "{endpoint}/stac", True, id="catalogue"),
        pytest.param("https_proxy", "{endpoint}/stac", True, id="lower-case"),
        pytest.param("ALL_PROXY", "{endpoint}/stac", True, id="all"),
        pytest.param("HTTPS_PROXY", "{endpoint}/stac", False, id="catalogue-without-index"),
        pytest.param("HTTPS_PROXY", "s3://{bucket}", True, id="bucket"),
        pytest.param("HTTPS_PROXY", "s3://{bucket}/{key}", True, id="object"),
        pytest.param("HTTPS_PROXY", "{endpoint}/{bucket}/{key}", True, id="file"),
    ],
)
def test_every_download_goes_through_the_proxy(
    search, overture, proxy, monkeypatch, variable, url, indexed
):
    monkeypatch.setenv(variable, proxy.url)
    monkeypatch.setenv("NO_PROXY", "other.example")
    overture.publish("2026-11-18.0", [Business("Bygone Dental")])
    [key] = overture.publish(RELEASE, AUSTIN, indexed=indexed)
    url = url.format(endpoint=overture.endpoint, bucket=BUCKET, key=key)

    assert names(search({"overture_url": url})) == ["Pecan Dental"]
    assert set(proxy.targets) == {overture.endpoint.removeprefix("https://")}


@pytest.mark.parametrize("exempt", ["other.example, localhost", "*"])
def test_a_host_in_no_proxy_is_asked_directly(search, web, proxy, monkeypatch, exempt):
    overture = Overture(web, web.url("localhost", "", secure=True))
    overture.publish(RELEASE, AUSTIN)
    monkeypatch.setenv("AWS_ENDPOINT_URL", overture.endpoint)
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    monkeypatch.setenv("NO_PROXY", exempt)

    assert names(search({"overture_url": overture.url})) == ["Pecan Dental"]
    assert proxy.targets == []


@pytest.mark.parametrize("scheme", ["socks5", "ftp"])
def test_a_proxy_of_another_kind_is_refused_without_its_password(
    search, overture, proxy, monkeypatch, scheme
):
    monkeypatch.setenv("ALL_PROXY", proxy.url.replace("http://", f"{scheme}://ann:s3cret@"))
    with pytest.raises(AbortError, match="ALL_PROXY must each be an http://") as raised:
        search({"overture_url": overture.url})
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize(
    ("bucket", "expected"),
    [
        (BUCKET, f"https://{BUCKET}.s3.us-west-2.amazonaws.com/theme%3Dplaces/a%20b"),
        ("mirror", "https://mirror.s3.eu-west-1.amazonaws.com/theme%3Dplaces/a%20b"),
        ("my.mirror", "https://s3.eu-west-1.amazonaws.com/my.mirror/theme%3Dplaces/a%20b"),
    ],
)
def test_the_https_address_of_an_object_at_amazon(monkeypatch, bucket, expected):
    monkeypatch.setenv("AWS_REGION", "eu-west-1")
    assert web_address(bucket, "theme=places/a b") == expected
