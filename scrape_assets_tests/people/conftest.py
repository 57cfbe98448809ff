"""Invented people, on invented sites."""

from functools import partial

import pytest

from scrape_assets.pages.document import Document
from scrape_assets.pages.self_description import main_text
from scrape_assets.pipeline.crawl.readings import ReadingOptions, read_page
from scrape_assets.pipeline.extraction.profiles import fact_columns, people_rows
from scrape_assets.pipeline.identity.judgement import judge_listings
from scrape_assets.pipeline.identity.listing import Listing
from scrape_assets.pipeline.identity.site import ReadPage
from scrape_assets_tests.loopback_web import authority, dns, http, on_loopback, quick_retries, web  # noqa: F401
from scrape_assets_tests.weeks.conftest import user  # noqa: F401

HOME = "https://okapi.example/"


def card(name, title, *more):
    return f"<div><h3>{name}</h3>{''.join(f'<p>{line}</p>' for line in (title, *more))}</div>"


def _read(pages, name, region):
    read = []
    for path, body in ({"": ""} | pages).items():
        url, html = HOME + path, f"<title>{name}</title>{body}"
        options = ReadingOptions(region, is_front=not path)
        document = Document(html, url)
        findings = read_page(document, html.encode(), options)
        read.append(ReadPage(url, url, *findings, partial(main_text, document)))
    return read, [Listing("1", HOME, name, city="Eastmere")]


def people_on(pages, name="Okapi Books", region="US"):
    """The rows of `site_people` for a site, given its pages by path."""
    read, listings = _read(pages, name, region)
    return list(people_rows(read, list(judge_listings(listings, read, HOME))))


def facts_of(pages, name="Okapi Books", region="US"):
    read, listings = _read(pages, name, region)
    return fact_columns(read, HOME, listings)


OKAPI_TEAM = (
    card("Marta Velloso", "Owner", "marta@okapi.example")
    + card("Ben Tarrow", "Sales Manager", "b.tarrow@okapi.example", "(202) 555-0142")
    + card("Clara Wexmoor", "Bookkeeper")
)


@pytest.fixture
def okapi(web):  # noqa: F811
    """The listing of a site with a general address, three people and some facts."""
    menu = '<a href="/contact">Contact</a> <a href="/team">Our team</a>'
    head = (
        '<html lang="en-US"><title>Okapi Books</title>'
        '<meta name="description" content="Rare books.">'
        '<link rel="stylesheet" href="/wp-content/themes/x/style.css">'
    )
    pages = {
        "/": f"{head}{menu}<p>Okapi Books was founded by Marta Velloso in 2004.</p>",
        "/contact": f"{head}<p>Write to info@okapi.example or call (202) 555-0101.</p>",
        "/team": f"{head}{OKAPI_TEAM}",
    }
    return {"name": "Okapi Books", "website": web.add("okapi.example", pages)}
