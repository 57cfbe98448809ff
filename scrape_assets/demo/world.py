"""The demo's small internet: sixty businesses, served over real DNS and HTTP on loopback."""

import csv
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from html import escape
from pathlib import Path

from scrape_assets.demo import pages
from scrape_assets.demo.directory import (
    BUSINESSES,
    MAIL_ONLY_DOMAINS,
    TAKES_MAIL,
    ExpectedLead,
    Firm,
)
from scrape_assets.demo.dns import DnsServer
from scrape_assets.demo.web import Route, Web, redirect

_ZIP_CODES = {"Eastmere": "00101", "Westmere": "00102", "Northmere": "00103", "Southmere": "00104"}
_STREETS = (
    *("Canal St", "Ridge Ave", "Depot Sq", "Mill Rd", "Orchard Ln", "Harbor Blvd", "Foundry St"),
    *("Chapel Rd", "Beacon Ave", "Willow Dr", "Market St"),
)


@dataclass(frozen=True, slots=True)
class DemoWeb:
    web: Web
    dns: DnsServer
    listings: list[dict[str, str]]
    expected: dict[str, ExpectedLead]
    """By the name in each listing."""
    duplicates: list[tuple[str, str]]
    """The names of each business that is listed twice."""

    @property
    def environment(self) -> dict[str, str]:
        """The settings that point a run at this web."""
        return {
            "SCRAPE_ASSETS_DNS_SERVERS": self.dns.setting,
            "SCRAPE_ASSETS_ALLOW_NETWORKS": f"{self.web.address}/32",
        }

    def write_listings(self, path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, self.listings[0].keys())
            writer.writeheader()
            writer.writerows(self.listings)


@contextmanager
def demo_web(preferred_port: int = 0) -> Iterator[DemoWeb]:
    """Serve the businesses while the block lasts, on another port if the preferred one is taken."""
    with ExitStack() as stack:
        try:
            web = stack.enter_context(Web(port=preferred_port))
        except OSError:
            web = stack.enter_context(Web())
        dns = stack.enter_context(DnsServer(dict.fromkeys(MAIL_ONLY_DOMAINS, TAKES_MAIL)))
        world = DemoWeb(web, dns, [], {}, [])
        for number, business in enumerate(BUSINESSES):
            _open(world, business, number)
        yield world


def _open(world: DemoWeb, business: Firm, number: int) -> None:
    listing = _listing(business, number)
    if business.host:
        listing["Website"] = world.web.url(business.host, _listed_path(business))
        _host(world, business, business.host, _site(business, listing))
    listing.update(business.listed)
    world.listings.append(listing)
    world.expected[business.name] = business.expected
    if again := business.listed_again_as:
        phone = "+1 " + listing["Phone"].replace("(", "").replace(") ", "-")
        address = listing["Address"].replace(" St", " Street").replace(" Ave", " Avenue")
        world.listings.append({**listing, "Name": again, "Phone": phone, "Address": address})
        world.expected[again] = business.expected
        world.duplicates.append((business.name, again))


def _listing(business: Firm, number: int) -> dict[str, str]:
    city = business.branch or list(_ZIP_CODES)[number % len(_ZIP_CODES)]
    return {
        "Name": business.name,
        "Category": business.category,
        "Address": f"{3 + number * 37 % 400} {_STREETS[number % len(_STREETS)]}",
        "City": city,
        "ZIP": _ZIP_CODES[city],
        "Country": "US",
        # 555-0100 to 555-0199 are kept for fiction.
        "Phone": f"(202) 555-01{number:02}",
        "Website": "",
        "Email": "",
        "Rating": f"{3.6 + number * 7 % 15 / 10:.1f}",
        "Reviews": str(4 + number * 53 % 190),
        "Permanently closed": "",
    }


def _listed_path(business: Firm) -> str:
    return f"/cafes/{business.branch.lower()}" if business.branch else "/"


def _site(business: Firm, listing: dict[str, str]) -> dict[str, Route]:
    name = business.name.removesuffix(f" {business.branch}")
    details = pages.contact_details(
        f"{listing['Address']}, {listing['City']} {listing['ZIP']}",
        listing["Phone"],
        business.address and business.publish(business.address),
    )
    details_path = _listed_path(business) if business.branch else business.contact_path
    links = {"/": "Home"} if business.branch else {details_path: "Contact", "/": "Home"}
    contents = {"/": pages.welcome(name, business.category, listing["City"])}
    contents[details_path] = contents.get(details_path, "") + details + business.on_contact_page
    about = f"{business.category} in {listing['City']}."
    routes = {
        path: pages.page(
            name,
            "Welcome" if path == "/" else business.branch or "Contact us",
            main,
            links=links,
            footer=business.in_footer,
            head=f'<meta name="description" content="{escape(about)}">{business.in_head}',
        )
        for path, main in contents.items()
    }
    return {**routes, **business.routes}


def _host(world: DemoWeb, business: Firm, host: str, routes: dict[str, Route]) -> None:
    if business.dns is None:
        return
    world.dns.records[host] = business.dns
    if business.moved_to:
        world.dns.records[business.moved_to] = business.dns
        routes = {"/": redirect(world.web.add(business.moved_to, routes))}
    world.web.add(host, routes)
