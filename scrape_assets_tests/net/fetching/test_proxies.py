import select
import socket
import socketserver
import threading
from base64 import b64encode
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest

from scrape_assets.core.errors import AbortError, InputError
from scrape_assets.demo.dns import Records
from scrape_assets.demo.web import CannedReply
from scrape_assets.net.session import HttpSession

SITES = [f"shop{number}.example" for number in range(24)]


class Relay(socketserver.BaseRequestHandler):
    """A proxy that reaches nothing but loopback, one request to a connection unless tunnelling."""

    def handle(self):
        head = self.request.recv(65_536)
        if not head:
            return
        method, target, _ = head.decode().split(" ", 2)
        if b64encode(b"ann:s3cret") not in head:
            self.request.sendall(b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n")
            return
        url = urlsplit(f"//{target}" if method == "CONNECT" else target)
        self.server.hosts.append(url.hostname)
        try:
            site = socket.create_connection(("127.0.0.1", url.port))
        except OSError:
            self.request.sendall(b"HTTP/1.1 502 No\r\nContent-Length: 0\r\n\r\n")
            return
        with site, suppress(OSError):
            if method == "CONNECT":
                self.request.sendall(b"HTTP/1.1 200 Connected\r\n\r\n")
                self.tunnel(site)
            else:
                site.sendall(f"GET {url.path} HTTP/1.1\r\nHost: {url.netloc}\r\n\r\n".encode())
                reply = site.recv(65_536)
                self.request.sendall(reply.replace(b"\r\n", b"\r\nConnection: close\r\n", 1))

    def tunnel(self, site):
        other_end = {site: self.request, self.request: site}
        while data := (ready := select.select(other_end, [], [])[0][0]).recv(65_536):
            other_end[ready].sendall(data)


@pytest.fixture
def proxy():
    def start(credentials="ann:s3cret"):
        server = running.enter_context(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay))
        server.daemon_threads, server.hosts = True, []
        server.url = f"http://{credentials}@127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        running.callback(server.shutdown)
        return server

    with ExitStack() as running:
        yield start


def visiting(urls):
    async def work(client):
        outcomes = []
        for url in urls:
            with HttpSession(client, url) as session:
                fetched = await session.get(url)
            outcomes.append(fetched.error.status if fetched.error else "ok")
        return outcomes

    return work


def test_site_keeps_its_proxy_even_when_it_refuses(with_client, web, proxy):
    first, second = proxy(), proxy()
    urls = [web.add(host, {"/": CannedReply(status=403)}) for host in SITES[1:]]
    urls.append(web.add(SITES[0], {"/": [CannedReply(status=429), CannedReply(status=403)]}))
    for proxies in ((first.url, second.url), (second.url, first.url)):
        assert set(with_client(visiting(urls), proxies=proxies)) == {"blocked"}
    assert set(first.hosts) ^ set(second.hosts) == set(SITES)
    assert first.hosts
    assert second.hosts


def test_failure_of_the_proxy_itself_moves_its_sites(with_client, web, proxy, closed_port):
    working = proxy()
    proxies = (f"127.0.0.1:{closed_port}", proxy("ann:wrong").url, working.url)
    urls = [web.add(host, {"/": "Shop"}) for host in SITES]
    assert set(with_client(visiting(urls), proxies=proxies)) == {"ok"}
    assert set(working.hosts) == set(SITES)


def test_tunnel_goes_to_the_checked_address(with_client, web, dns, proxy, closed_port):
    relay = proxy()
    dns.records["inner.example"] = Records(a=["127.0.0.2"])
    web.add("secure.example", {"/": "Shop"})
    urls = [web.url(host, secure=True) for host in ("secure.example", "inner.example")]
    outcomes = with_client(
        visiting([*urls, f"https://shut.example:{closed_port}/"]), proxies=(relay.url,)
    )
    assert outcomes == ["ok", "unsafe_address", "dead"]
    assert set(relay.hosts) == {"127.0.0.1"}
    assert not any("proxy-authorization" in request.headers for request in web.log)


def test_no_working_proxy_aborts_without_showing_credentials(with_client, web, proxy, monkeypatch):
    monkeypatch.setattr("scrape_assets.net.proxies._PAUSES_BEFORE_GIVING_UP", (0.01,))
    with pytest.raises(AbortError, match="refuses the credentials") as raised:
        with_client(
            visiting([web.url("secure.example", secure=True)]), proxies=(proxy("ann:hush").url,)
        )
    assert "hush" not in str(raised.value)
    assert web.log == []


@pytest.mark.parametrize("url", ["socks5://ann:hush@127.0.0.1:1", "http://ann:hush@127.0.0.1:x"])
def test_unusable_proxy_setting_is_refused_without_quoting_it(with_client, url):
    with pytest.raises(InputError, match="SCRAPE_ASSETS_PROXIES") as raised:
        with_client(visiting([]), proxies=(url,))
    assert "hush" not in str(raised.value)
