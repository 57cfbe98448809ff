"""The tutorial's invented dentists: an Overture catalogue, their sites and DNS, all on loopback.

To follow the tutorial by hand, run `python -m scrape_assets_tests.tutorial_world` and paste the
settings that it prints into another terminal.
"""

import select
import shlex
import socket
import socketserver
import ssl
import tempfile
import threading
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import trustme

from scrape_assets.demo import pages
from scrape_assets.demo import publishing as via
from scrape_assets.demo.directory import TAKES_MAIL
from scrape_assets.demo.dns import DnsServer
from scrape_assets.demo.web import CannedReply, Web
from scrape_assets_tests.stand_ins.businesses import LATITUDE, LONGITUDE
from scrape_assets_tests.stand_ins.overture import Overture, place

_DENTIST = "health_care > dental_clinic > general_dentistry"
_STREETS = ("Canal St", "Ridge Ave", "Mill Rd", "Orchard Ln", "Foundry St", "Willow Dr")
_DOWN = CannedReply("<h1>Internal Server Error</h1>", 500)


@dataclass(frozen=True)
class Practice:
    name: str
    host: str | None = None
    contact: str = ""
    """The HTML with which its contact page gives an address."""
    team: tuple[tuple[str, str, str], ...] = ()


LISTED_TWICE = Practice(
    "Avocet Dental",
    "avocet.example",
    via.mailto("hello@avocet.example"),
    (("Dr. Nadia Fernleigh", "Owner", ""), ("Tomas Quillfeather", "Dental Hygienist", "")),
)
DOWN_AT_FIRST = Practice("Tansy Dental Care", "tansy.example", via.mailto("info@tansy.example"))
CLOSING = Practice("Millrace Dentistry", "millrace.example", via.plain("desk@millrace.example"))
FIRST_WEEK = (
    LISTED_TWICE,
    Practice(
        "Bittern Smiles",
        "bittern.example",
        via.cloudflare("office@bittern.example"),
        (("Dr. Owen Tarrow", "Founder", "owen@bittern.example"),),
    ),
    Practice(
        "Juniper Dental",
        "juniper.example",
        via.bracketed("care@juniper.example"),
        (("Dr. Clara Wexmoor", "Owner", ""),),
    ),
    Practice("Dunlin Dental", "dunlin.example", via.entities("info@dunlin.example")),
    Practice(
        "Otterburn Family Dentistry",
        "otterburn.example",
        via.mailto("reception@otterburn.example"),
        (("Dr. Priya Ashgrove", "Owner", ""),),
    ),
    Practice("Saltmarsh Dental", "saltmarsh.example", via.concatenated("info@saltmarsh.example")),
    Practice("Whimbrel Dental", "whimbrel.example", via.button("contact@whimbrel.example")),
    CLOSING,
    DOWN_AT_FIRST,
    Practice("Curlew Dental", "curlew.example"),
    Practice("Pinefold Dental Clinic"),
)
NEWCOMERS = (
    Practice(
        "Kestrel Dental",
        "kestrel.example",
        via.mailto("hello@kestrel.example"),
        (("Dr. Ines Marlowick", "Owner", ""),),
    ),
    Practice("Linnet Dental", "linnet.example", via.plain("info@linnet.example")),
)
PRACTICES = (*FIRST_WEEK, *NEWCOMERS)


def _street(practice):
    number = PRACTICES.index(practice)
    return f"{103 + number * 37} {_STREETS[number % len(_STREETS)]}"


def _phone(practice):
    # 555-0100 to 555-0199 are kept for fiction.
    return f"(512) 555-01{10 + PRACTICES.index(practice)}"


def _listing(practice, *, name=None, closed=False):
    return place(
        name or practice.name,
        _DENTIST,
        LATITUDE + PRACTICES.index(practice) / 200,
        LONGITUDE,
        address={"freeform": _street(practice), "postcode": "78701"},
        websites=practice.host and [f"https://{practice.host}/"],
        phones=[_phone(practice)],
        operating_status="permanently_closed" if closed else "open",
    )


def _site(practice):
    address = f"{_street(practice)}, Austin, TX 78701"
    details = pages.contact_details(address, _phone(practice), practice.contact)
    contents = {
        "/": ("Welcome", pages.welcome(practice.name, "dental practice", "Austin")),
        "/contact": ("Contact", details if practice.contact else details + pages.CONTACT_FORM),
    }
    if practice.team:
        contents["/team"] = ("Team", pages.team(*practice.team))
    links = {path: heading for path, (heading, _) in contents.items()}
    return {
        path: pages.page(practice.name, heading, main, links=links)
        for path, (heading, main) in contents.items()
    }


class _Tunnel(socketserver.BaseRequestHandler):
    """Leads every CONNECT to the loopback web, so that the sites' URLs need no port."""

    def handle(self):
        with suppress(OSError):
            if not self.request.recv(65_536).startswith(b"CONNECT"):
                return
            with socket.create_connection(self.server.target) as site:
                self.request.sendall(b"HTTP/1.1 200 Connected\r\n\r\n")
                other_end = {site: self.request, self.request: site}
                while data := (ready := select.select(other_end, [], [])[0][0]).recv(65_536):
                    other_end[ready].sendall(data)


class World:
    def __init__(self, web, settings):
        self.web = web
        self._overture = Overture(web)
        self.environment = {**settings, "SCRAPE_ASSETS_OVERTURE_URL": self._overture.url}
        for practice in PRACTICES:
            if practice.host:
                web.add(practice.host, _site(practice))
        web.add(DOWN_AT_FIRST.host, {"/": _DOWN})
        self._release("2026-01-21.0", map(_listing, FIRST_WEEK))

    def begin_second_week(self):
        """A site is mended, and Overture's next release has two openings and a closure."""
        self.web.add(DOWN_AT_FIRST.host, _site(DOWN_AT_FIRST))
        listings = (_listing(each, closed=each is CLOSING) for each in PRACTICES)
        self._release("2026-02-18.0", listings)

    def _release(self, name, listings):
        listed_twice = _listing(LISTED_TWICE, name="Avocet Dental PLLC")
        other_trade = place("Okapi Pizza", "food_and_drink > restaurant > pizza_restaurant")
        self._overture.publish(name, [*listings, listed_twice, other_trade])


@contextmanager
def tutorial_world(folder):
    """Serves the first week while the block lasts. The sites' authority is kept in `folder`."""
    hosts = [practice.host for practice in PRACTICES if practice.host]
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(*hosts).configure_cert(tls)
    authority.cert_pem.write_to_path(folder / "authority.pem")
    with ExitStack() as running:
        web = running.enter_context(Web(tls=tls))
        dns = running.enter_context(DnsServer(dict.fromkeys(hosts, TAKES_MAIL)))
        proxy = running.enter_context(socketserver.ThreadingTCPServer((web.address, 0), _Tunnel))
        proxy.daemon_threads, proxy.target = True, (web.address, web.tls_port)
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        running.callback(proxy.shutdown)
        settings = {
            "SCRAPE_ASSETS_HOME": str(folder / ".scrape-assets"),
            "SCRAPE_ASSETS_DNS_SERVERS": dns.setting,
            "SCRAPE_ASSETS_ALLOW_NETWORKS": f"{web.address}/32",
            "SCRAPE_ASSETS_PROXIES": "http://{}:{}".format(*proxy.server_address),
            "SSL_CERT_FILE": str(folder / "authority.pem"),
        }
        yield World(web, settings)


def main():
    with tempfile.TemporaryDirectory() as folder, tutorial_world(Path(folder)) as world:
        for name, value in world.environment.items():
            print(f"export {name}={shlex.quote(value)}", flush=True)
        with suppress(EOFError, KeyboardInterrupt):
            input("# It is the first week. Press Enter for the second.")
            world.begin_second_week()
            input("# It is the second week. Press Enter to stop and delete the data folder.")


if __name__ == "__main__":
    main()
