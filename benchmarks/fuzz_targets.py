"""What is fuzzed, what must hold for any input, and the samples and words to start from."""

import io
import json
import re
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import xlsxwriter

from scrape_assets.core import urls as url_rules
from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.errors import InputError
from scrape_assets.core.normalise.websites import normalise_url, read_websites
from scrape_assets.demo.directory import BUSINESSES
from scrape_assets.pages import content
from scrape_assets.pages.anchors import anchors_in
from scrape_assets.pages.bundles import page_of_script
from scrape_assets.pages.document import Document
from scrape_assets.pages.forwards import forward_target
from scrape_assets.pages.loaded_files import files_of_page
from scrape_assets.pages.markup import decode_page
from scrape_assets.pages.menu import menu_links
from scrape_assets.pages.page import extract_contacts
from scrape_assets.pages.self_description import describe, main_text
from scrape_assets.pipeline.crawl import places
from scrape_assets.pipeline.identity.judgement import judge_listings
from scrape_assets.pipeline.identity.listing import Listing
from scrape_assets.pipeline.identity.site import ReadPage
from scrape_assets.pipeline.listings.files.reader import read_listings
from scrape_assets.pipeline.recipes.files import load_recipe, shipped_files
from scrape_assets.pipeline.recipes.model import ListDiscovery
from scrape_assets.pipeline.recipes.page import ParsedPage
from scrape_assets.pipeline.recipes.reading import links_within, read_items, read_list, values_of
from scrape_assets.pipeline.recipes.site import RecipeSite
from scrape_assets.warehouse.schema import E164_PATTERN, URL_PATTERN

URL = "https://shop.example/contact"
_SCRATCH = TemporaryDirectory()
_SHEET = "xl/worksheets/sheet1.xml"
_ROWS = [
    {"name": "Café Ünal", "address": "1 Mill Rd", "phone": "+1 202 555 0101", "rating": 4.5},
    {"name": 'Bo, "B"', "address": "2 Elm St\nUnit 1", "phone": "020 7946 0018", "rating": 3},
]
_THING = {
    "@type": ["LocalBusiness", "Product"],
    "name": "Acme",
    "url": "/a",
    "email": "mailto:a@shop.example",
    "telephone": ["+1 202 555 0101"],
    "address": {"@id": "#a", "streetAddress": "1 Mill Rd", "addressCountry": {"name": "US"}},
    "aggregateRating": {"ratingValue": "4,5", "reviewCount": "1.2k"},
    "offers": [{"price": "1.299,00", "priceCurrency": "EUR", "availability": "s/InStock"}],
}
_LINKED = f'<script type="application/ld+json">{json.dumps({"@graph": [_THING]})}</script>'
_MICRODATA = (
    '<base href="/x/"><div itemscope itemtype="https://schema.org/LocalBusiness">'
    '<a itemprop="url" href="b">B</a><b itemprop="name">Acme</b>'
    '<meta itemprop="telephone" content="202 555 0101"></div>'
)
_JSON_WORDS = r'null true [] {} [[ ]] "" 1e999 -1 NaN \ud800 \u0000 99999999999999999999 '


def pages(data):
    found = extract_contacts(data, url=URL, region="US" if len(data) % 2 else None)
    for email in found.emails:
        assert re.fullmatch(r"[^@\s]+@[^@\s]+", email.address), email
        assert email.address.encode().decode().lower() == email.address, email
    assert all(re.fullmatch(E164_PATTERN, phone.number) for phone in found.phones), found.phones
    assert all(0 <= each.confidence <= 1 for each in (*found.emails, *found.phones))
    for rule in (content.is_challenge, content.is_refusal, content.is_maintenance):
        rule(data)
    content.is_empty_shell(data)
    forward_target(data, URL)
    document = Document(data, URL)
    menu_links(document, anchors_in(document), with_routes=True)
    files_of_page(document)
    page_of_script(decode_page(data), URL, [])
    text = main_text(document)
    read = ReadPage(URL, URL, found, describe(document, found, data), lambda: text)
    listing = Listing("1", URL, found.title, address="1 Mill Rd", city="Eastmere")
    assert len(list(judge_listings([listing], [read], URL))) == 1


def files(data):
    path = Path(_SCRATCH.name, "listings")
    # Mutated bytes hardly ever pass a zip's checksums, so a sheet is wrapped afresh.
    path.write_bytes(_workbook_with(data) if b"<sheetData" in data else data)
    with suppress(InputError):
        read_listings(FileSource(file=path), region="US")


def urls(data):
    text = data.decode(errors="replace")
    for rule in (url_rules.site_of, url_rules.is_social, url_rules.company_domain, read_websites):
        rule(text)
    if url := normalise_url(text):
        assert re.search(URL_PATTERN, url), url
        assert normalise_url(url) == url, url
        site = url_rules.site_of(url)
        assert site, url
        places.other_spellings(places.home_url(site, url))


def recipe_files(data):
    (path := Path(_SCRATCH.name, "recipe.yaml")).write_bytes(data)
    with suppress(InputError):
        recipe = load_recipe(str(path))
        for body in _recipe_pages()[0]:
            _read_with(recipe, body)


def recipe_pages(data):
    for name in shipped_files():
        _read_with(load_recipe(name), data)


def _read_with(recipe, body):
    page, site = ParsedPage(decode_page(body), URL), RecipeSite.of(recipe, "https://shop.example")
    values = [values_of(item) for item in read_items(page, recipe, site)]
    if isinstance(recipe.discover, ListDiscovery):
        values += [each.values for each in read_list(page, recipe, recipe.discover, site).found]
    links_within(page, site)
    json.dumps(values, allow_nan=False, ensure_ascii=False).encode()


@cache
def _workbook():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate([_ROWS[0], *(row.values() for row in _ROWS)]):
            sheet.write_row(number, 0, list(cells))
        sheet.write_url(1, 4, URL)
    return file.getvalue()


def _workbook_with(sheet):
    with (
        zipfile.ZipFile(io.BytesIO(_workbook())) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, sheet if name == _SHEET else old.read(name))
    return file.getvalue()


def _pages():
    disguised = {each.publish("jo.ann@shop.example") for each in BUSINESSES}
    plain = '<a href="tel:+1-202-555-0101;ext=2">Fax: (202) 555-0102</a><a href="/kontakt">x</a>'
    refresh = '<meta charset="utf-8"><meta http-equiv="refresh" content="0;url=/a"><form>'
    words = (
        r"mailto: @ &#64; &#x &#xD800; &#1114112; %40 \x40 \u0040 [at] (dot) data-cfemail= atob("
        " String.fromCharCode( unescape( document.write( .reverse() <script> </script> <style>"
        " <!-- direction:rtl display:none href= http://[ charset= utf-16 idna xn-- ＠ İ ² ٣ "
    )
    samples = (*sorted(disguised), plain, refresh, _LINKED, _MICRODATA)
    return [text.encode() for text in samples], words + _JSON_WORDS


def _files():
    table = pl.DataFrame(_ROWS, strict=False)
    table.write_parquet(parquet := io.BytesIO(), compression="uncompressed")
    point = {"type": "Point", "coordinates": [1.5, 2.5]}
    features = [{"type": "Feature", "geometry": point, "properties": row} for row in _ROWS]
    node = {"type": "node", "id": 1, "lat": 1, "lon": 2, "tags": _ROWS[0] | {"shop": "bakery"}}
    texts = (
        *(table.write_csv(), table.write_json(), table.write_ndjson()),
        json.dumps({"type": "FeatureCollection", "features": features}),
        json.dumps({"version": 0.6, "elements": [node]}),
    )
    with zipfile.ZipFile(io.BytesIO(_workbook())) as book:
        sheet = book.read(_SHEET)
    tabs = table.write_csv(separator="\t").encode("utf-16")
    samples = [*(text.encode() for text in texts), tabs, parquet.getvalue(), _workbook(), sheet]
    return samples, 'sep=; "" ; website email latitude t="n" t="d" s="9" r="XFD9" ' + _JSON_WORDS


def _urls():
    samples = (
        *("https://www.Shop.example:8080/a/../b?utm_source=x&q=1#top", "münchen.example/ä"),
        *("/url?q=https%3A%2F%2Fshop.example&opi=1", "sites.google.com/view/a; fb.com/a"),
        *("http://me:pw@[2001:db8::1]:80/~joe", "http//192.0.2.1.", '=HYPERLINK("a.example")'),
    )
    words = "http:// https: www. xn-- %2F %00 :0 :99999 ß 。 ／ ² .. @"
    return [text.encode() for text in samples], words


def _recipe_files():
    cards = (
        "kind: catalogue\ndiscover: {list: '/l?p={page}', items: {css: div}, link: {xpath: .//a}}\n"
        "fields: {name: {css: 'b::text', pattern: {match: '(A)', gives: '\\1'}, default: 1}}\n"
    )
    words = (
        "css: xpath: jmespath: jsonld: type: many: default: pattern: gives: headers: fetch: json"
        r" time {id} {page} ${X} \9 \g<a> count( length( sort_by( [::0] ::attr( :not( a:b $x"
        " !!binary !!set .nan .inf 2026-01-01 ~ [] {} "
    )
    return [cards.encode(), *(path.read_bytes() for path in shipped_files().values())], words


def _recipe_pages():
    flow = {"id": 1, "name": "A", "createdAt": "2026-01-02T03:04:05Z", "price": 5, "nodes": []}
    flow |= {
        "description": "![](https://shop.example/a.png)",
        "workflow": {"nodes": [{"type": "a"}]},
    }
    reply = json.dumps({"totalWorkflows": 1, "workflows": [flow], "workflow": flow})
    return [
        text.encode() for text in (_LINKED, _MICRODATA, reply)
    ], "@id @graph http://[ " + _JSON_WORDS


SAMPLES = {
    "pages": _pages,
    "files": _files,
    "urls": _urls,
    "recipe_files": _recipe_files,
    "recipe_pages": _recipe_pages,
}
