import codecs
import json
import subprocess
import sys
from dataclasses import asdict, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scrape_assets
from scrape_assets.pages.document import Document
from scrape_assets.pages.markup import decode_page
from scrape_assets.pages.page import contacts_without_links
from scrape_assets.pages.records import Business
from scrape_assets.pages.structured import StructuredData
from scrape_assets_tests.pages.emails.test_decoders import WAYS
from scrape_assets_tests.pages.pages import URL, addresses, json_ld, read, script

BAKERY = {
    "@type": "Bakery",
    "name": "Acme &amp; Sons",
    "address": {
        "streetAddress": "1 Mill Lane",
        "addressLocality": "Leeds",
        "postalCode": "ZZ9 4QT",
        "addressCountry": {"name": "GB"},
    },
    "aggregateRating": {"ratingValue": "9,2", "bestRating": 10, "reviewCount": "1,204"},
}
DETAILS = Business(
    name="Acme & Sons",
    address="1 Mill Lane",
    city="Leeds",
    postcode="ZZ9 4QT",
    country="GB",
    rating=4.6,
    review_count=1204,
)
MICRODATA = """
    <div itemscope itemtype="https://schema.org/Bakery"><h1 itemprop="name">Acme &amp; Sons</h1>
    <p itemprop="address" itemscope itemtype="https://schema.org/PostalAddress">
    <b itemprop="streetAddress">1 Mill Lane</b>, <b itemprop="addressLocality">Leeds</b>
    <b itemprop="postalCode">ZZ9 4QT</b><meta itemprop="addressCountry" content="GB"></p>
    <p itemprop="aggregateRating" itemscope itemtype="https://schema.org/AggregateRating">
    <b itemprop="ratingValue">4.6</b> from <b itemprop="reviewCount">1204</b></p></div>
"""


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (json_ld(BAKERY), DETAILS),
        (json_ld({"@graph": [{"@type": "Organization", "name": "Group"}, BAKERY]}), DETAILS),
        (MICRODATA, DETAILS),
        (json_ld([BAKERY, BAKERY | {"address": "2 High St"}]), Business(name="Acme & Sons")),
        (json_ld({"@type": "Event", "name": "Fair", "location": BAKERY}), None),
        (json_ld({"@type": "Product", "name": "Loaf", "brand": BAKERY}), None),
        (json_ld({"@type": "Store", "aggregateRating": {"ratingValue": 80}}), None),
        ('<script type="application/ld+json">{"name": </script>', None),
    ],
)
def test_business_details_are_the_page_owners(html, expected):
    assert read(html).business == expected


def test_social_links_are_profiles_only():
    hrefs = [
        "https://www.facebook.com/AcmeBakes/?ref=page",
        "http://de-de.facebook.com/acmebakes",
        "https://facebook.com/profile.php?id=123&amp;sk=about",
        "https://twitter.com/acme",
        "//uk.linkedin.com/company/acme/about/",
        "https://www.facebook.com/sharer/sharer.php?u=x",
        "https://www.facebook.com/sharer.php?u=x",
        "https://twitter.com/intent/tweet?text=x",
        "https://www.instagram.com/p/abc123/",
        "https://www.instagram.com/wix",
        "https://www.youtube.com/watch?v=1",
        "https://notfacebook.com/acme",
    ]
    html = "".join(f'<a href="{href}">x</a>' for href in hrefs)
    html += json_ld({"@type": "Bakery", "sameAs": ["https://www.tiktok.com/@acme"]})
    assert read(html).social_links == [
        "https://facebook.com/AcmeBakes",
        "https://facebook.com/profile.php?id=123",
        "https://x.com/acme",
        "https://linkedin.com/company/acme",
        "https://tiktok.com/@acme",
    ]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<form><input type="email"><textarea></textarea></form>', True),
        ('<iframe src="https://form.jotform.com/1"></iframe>', True),
        ('<form><input type="email"><button>Subscribe</button></form>', False),
        ('<form><input type="email"><textarea name="g-recaptcha-response"></textarea>', False),
        ('<form id="commentform"><textarea></textarea><input name="email"></form>', False),
    ],
)
def test_a_contact_form_takes_a_message_and_a_reply_address(html, expected):
    assert read(html).has_contact_form is expected


def test_the_title_is_the_pages_not_an_icons():
    assert read("<TITLE>\n Acme &amp; Sons </TITLE>").title == "Acme & Sons"
    assert read("<svg><title>Arrow</title></svg>").title is None


@pytest.mark.parametrize(
    ("page", "title"),
    [
        ("<title>Café</title>".encode(), "Café"),
        ("<title>Café</title>".encode("utf-16"), "Café"),
        (codecs.BOM_UTF8 + "<title>Café</title>".encode(), "Café"),
        ("<title>Café</title>".encode("cp1252"), "Café"),
        ('<meta charset="latin1"><title>Café</title>'.encode("cp1252"), "Café"),
        ("<title>Свежий хлеб каждый день</title>".encode("cp1251"), "Свежий хлеб каждый день"),
        ('<meta charset="windows-1251"><title>Хлеб</title>'.encode("cp1251"), "Хлеб"),
        ('<meta charset="iso-2022-jp"><title>パン</title>'.encode("iso-2022-jp"), "パン"),
        ('<meta charset="utf-16"><title>Café</title>'.encode(), "Café"),
        ('<meta charset="hex"><title>Café</title>'.encode("cp1252"), "Café"),
    ],
)
def test_bytes_are_decoded(page, title):
    assert read(page).title == title


@pytest.mark.parametrize("charset", ["utf-7", "hex", "idna", "punycode", "é", "\udcff", ""])
def test_a_charset_that_browsers_do_not_know_is_ignored(charset):
    assert decode_page("<p>Café".encode(), f"text/html; charset={charset}") == "<p>Café"


@given(
    st.lists(st.binary() | st.sampled_from([b"<meta", b" charset=", b"<?xml", b"\xff\xfe"])),
    st.sampled_from(["utf-16", "iso-2022-kr", "x-user-defined", "gbk"]) | st.text(),
)
def test_any_bytes_decode_to_valid_unicode(pieces, charset):
    decode_page(b"".join(pieces), f"text/html; charset={charset}").encode()


def test_a_page_may_be_cut_off_anywhere():
    start, rest = "<title>Café</title>".encode("cp1252"), b'<META charset="latin1"><a href="/">'
    assert {read(start + rest[:end]).title for end in range(len(rest))} == {"Café"}


def test_links_can_be_left_out():
    html = '<a href="/contact">jo@acme.example</a> +44 20 7946 0018'
    assert read(html).links
    document = Document(html, URL)
    found = contacts_without_links(document, StructuredData(document), None, decode=True)
    assert found == replace(read(html), links=[])


@pytest.mark.parametrize(
    "noise",
    [
        "a@" * 50_000,
        "1" * 100_000,
        "<div>" * 20_000,
        f'<img src="data:image/png;base64,{"QUJD" * 50_000}">',
        "&#" + "9" * 5_000,
        script("a='@';" + "a=a+a;" * 500),
        script("x='@'+" + "(" * 3_000),
        '<script type="application/ld+json">' + "[" * 50_000 + "</script>",
    ],
    ids=lambda noise: noise[:12],
)
def test_an_address_is_found_after_hostile_content(noise):
    assert addresses(f"{noise}<p>jo@acme.example</p>") == {"jo@acme.example"}


SAMPLES = [*(page for pages in WAYS.values() for page in pages), MICRODATA, json_ld(BAKERY)]
SAMPLES += ['<base href="/a/"><a href="../contact">Tel +44 (0)20 7946 0018 x1 fax</a>']


@st.composite
def damaged_pages(draw):
    page = "".join(draw(st.lists(st.sampled_from(SAMPLES), min_size=1, max_size=3)))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(page)))
        noise = draw(st.text(max_size=3) | st.sampled_from([*"<>\"'@\\%&[(\0\1\ud800İ", "\\ud800"]))
        page = page[:start] + noise + page[start + draw(st.integers(0, 5)) :]
    return page


@settings(max_examples=400)
@given(
    html=st.binary() | damaged_pages(),
    url=st.just(URL) | st.text(),
    region=st.sampled_from([None, "US", "DE", ""]),
)
def test_any_input_gives_contacts_that_can_be_stored(html, url, region):
    found = read(html, url=url, region=region)
    assert json.dumps(asdict(found), ensure_ascii=False).encode()
    for email in found.emails:
        assert email.address == email.address.lower()
        assert email.address.count("@") == 1
    assert all(0 < each.confidence <= 1 for each in (*found.emails, *found.phones))


def test_the_public_api_loads_on_first_use():
    code = (
        "import sys, scrape_assets; assert 'phonenumbers' not in sys.modules;"
        "scrape_assets.extract_contacts;"
        "print(sorted({'dagster', 'duckdb', 'polars', 'pydantic'} & set(sys.modules)))"
    )
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert result.stdout.strip() == "[]"
    assert all(callable(getattr(scrape_assets, name)) for name in scrape_assets.__all__)
    assert set(scrape_assets.__all__) <= set(dir(scrape_assets))
    assert not hasattr(scrape_assets, "nothing")
