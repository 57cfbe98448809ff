"""The web and name server of the crawl benchmark, as cheap as can be, since they share the cores.

Run by `benchmarks.crawl`. It prints its ports, then its counts for each line that it is sent.
"""

import asyncio
import json
import random
import socket
import ssl
import struct
import sys
import time
from pathlib import Path

import trustme
import uvloop

LATENCY = 0.2
PAGE_BYTES = 60_000
ADDRESSES = 8
PATHS = ("/", "/contact", "/about", "/team")
_NAMES_PER_CERTIFICATE = 50
_MIN_GAP = 0.5
_ROBOTS = b"User-agent: *\nDisallow: /admin/\n"
_WORDS = """fresh local quality family seasonal order delivery garden kitchen timber repair design
morning weekend harvest market recipe classic modern value choice range stock collection material
the and with for from our your every since made by of in a to is are we"""


def host_of(number):
    return f"shop{number}.example"


def phone_of(number):
    return f"(512) {250 + number // 10_000}-{number % 10_000:04}"


def address_of(host):
    return f"127.0.0.{1 + int(host[4:].partition('.')[0]) % ADDRESSES}"


def _template(path):
    """A page like a site builder's: styles, a menu, cards of text, a script and a footer."""
    pick = random.Random(path)
    vocabulary = _WORDS.split()

    def words(count, glue=" "):
        return glue.join(pick.choices(vocabulary, k=count))

    styles = "".join(f".{words(2, '-')}{{margin:{n}px;color:#{n * 37:06x}}}" for n in range(150))
    menu = [(f"/shop/{words(2, '-')}", words(2)) for _ in range(30)]
    menu += [(link, link[1:].title()) for link in PATHS[1:]]
    items = "".join(f'<li class="item"><a href="{url}">{label}</a></li>' for url, label in menu)
    html = (
        '<!doctype html><html lang="en"><head><meta charset="utf-8"><title>HOST</title>'
        f"<style>{styles}</style></head><body><nav><ul>{items}</ul></nav><main>"
    )
    if path == "/contact":
        html += '<h1>Contact</h1><p>Write to <a href="mailto:info@HOST">info@HOST</a>.</p>'
    data = json.dumps({words(2, "_"): pick.randrange(10**6) for _ in range(200)})
    end = f"</main><script>var data={data}</script><footer>Call PHONE</footer></body></html>"
    while len(html) + len(end) < PAGE_BYTES:
        html += (
            f'<div class="card"><h3>{words(3)}</h3><img src="/img/{pick.randrange(10**5)}.jpg">'
            f'<p>{words(70)}</p><a href="/shop/{words(3, "-")}">{words(2)}</a></div>\n'
        )
    return (
        (html + end).replace("%", "%%").replace("HOST", "%(h)b").replace("PHONE", "%(p)b").encode()
    )


class _Counts:
    def __init__(self):
        self.requests = self.too_soon = 0
        self.last_seen = {}
        self.cpu = time.process_time()


class _Site(asyncio.Protocol):
    pages = {path.encode(): _template(path) for path in PATHS}  # noqa: RUF012
    counts = _Counts()

    def connection_made(self, transport):
        self.transport, self.buffer = transport, b""

    def data_received(self, data):
        self.buffer += data
        if not self.buffer.endswith(b"\r\n\r\n"):
            return
        head, self.buffer = self.buffer.lower(), b""
        host = head.partition(b"\r\nhost: ")[2].partition(b":")[0]
        counts, now = self.counts, time.monotonic()
        counts.requests += 1
        counts.too_soon += now - counts.last_seen.get(host, 0) < _MIN_GAP
        counts.last_seen[host] = now
        asyncio.get_running_loop().call_later(LATENCY, self.reply, host, head.split(b" ", 2)[1])

    def reply(self, host, path):
        status, kind, body = b"404 Not Found", b"text/plain", b""
        if path == b"/robots.txt":
            status, body = b"200 OK", _ROBOTS
        elif path in self.pages:
            phone = phone_of(int(host[4:].partition(b".")[0])).encode()
            status, kind, body = (
                b"200 OK",
                b"text/html",
                self.pages[path] % {b"h": host, b"p": phone},
            )
        head = b"HTTP/1.1 %b\r\nContent-Type: %b\r\nContent-Length: %d\r\n\r\n"
        if not self.transport.is_closing():
            self.transport.writelines([head % (status, kind, len(body)), body])


class _Names(asyncio.DatagramProtocol):
    """Gives each shop an address, and itself as its mail server."""

    def connection_made(self, transport):
        self.transport = transport
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)

    def datagram_received(self, query, client):
        end = query.index(0, 12) + 5
        label, kind = query[13 : 13 + query[12]].decode(), query[end - 3]
        data = b""
        if label.startswith("shop"):
            data = {1: socket.inet_aton(address_of(label)), 15: b"\0\x0a\xc0\x0c"}.get(kind, b"")
        answer = struct.pack(">HHHIH", 0xC00C, kind, 1, 300, len(data)) + data if data else b""
        head = query[:2] + struct.pack(">HHHHH", 0x8180, 1, bool(data), 0, 0)
        self.transport.sendto(head + query[12:end] + answer, client)


def _tls(sites, authority_file):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(authority_file)
    contexts = []
    for first in range(0, sites, _NAMES_PER_CERTIFICATE):
        contexts.append(ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
        names = map(host_of, range(first, first + _NAMES_PER_CERTIFICATE))
        authority.issue_cert(*names).configure_cert(contexts[-1])

    def choose(connection, name, _):
        connection.context = contexts[int(name[4:].partition(".")[0]) // _NAMES_PER_CERTIFICATE]

    contexts[0].sni_callback = choose
    return contexts[0]


async def _serve(sites, authority_file):
    loop, ports = asyncio.get_running_loop(), {}
    for scheme, tls in (("http", None), ("https", _tls(sites, authority_file))):
        for number in range(ADDRESSES):
            address, port = address_of(host_of(number)), ports.get(scheme, 0)
            server = await loop.create_server(_Site, address, port, ssl=tls, backlog=4096)
            ports[scheme] = server.sockets[0].getsockname()[1]
    names, _ = await loop.create_datagram_endpoint(_Names, ("127.0.0.1", 0))
    print(json.dumps(ports | {"dns": names.get_extra_info("sockname")[1]}), flush=True)
    while await asyncio.to_thread(sys.stdin.readline):
        counts, _Site.counts = _Site.counts, _Counts()
        cpu = time.process_time() - counts.cpu
        figures = {"requests": counts.requests, "too_soon": counts.too_soon, "cpu": cpu}
        print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    uvloop.run(_serve(int(sys.argv[1]), Path(sys.argv[2])))
