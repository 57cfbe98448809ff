import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.core.normalise.websites import INVALID, normalise_url, read_websites
from scrape_assets.warehouse.schema import URL_PATTERN


@pytest.mark.parametrize(
    ("cell", "url"),
    [
        ("acme.example", "http://acme.example/"),
        ("HTTPS://WWW.ACME.EXAMPLE/Menu", "https://www.acme.example/Menu"),
        ("https://acme.example:443/?utm_source=a&id=3&fbclid=b#top", "https://acme.example/?id=3"),
        ("acme.example/about.#top", "http://acme.example/about"),
        ("acme.example/about,?utm_source=a", "http://acme.example/about"),
        ("acme.example:8080", "http://acme.example:8080/"),
        ("/url?q=https://acme.example/a%3Fb%3D1&opi=7", "https://acme.example/a?b=1"),
        ("https://www.google.de/url?sa=t&url=http%3A%2F%2Facme.example", "http://acme.example/"),
        ("https://l.facebook.com/l.php?u=https%3A%2F%2Facme.example&h=1", "https://acme.example/"),
        ("http://https://acme.example", "https://acme.example/"),
        ("https//acme.example", "https://acme.example/"),
        ("http:\\\\acme.example", "http://acme.example/"),
        ("<https://joe:secret@acme.example>.", "https://acme.example/"),
        ("müller.example/über uns", "http://xn--mller-kva.example/%C3%BCber%20uns"),
        ('=HYPERLINK("https://acme.example","Visit")', "https://acme.example/"),
        ("https://acme.example/@50.07,14.42,17z", "https://acme.example/@50.07,14.42,17z"),
        ("acme.example/l-York,-PA-jobs.html", "http://acme.example/l-York,-PA-jobs.html"),
        ("http://[::1]:81", "http://[::1]:81/"),
        ("http://127.0.0.1:81", "http://127.0.0.1:81/"),
    ],
)
def test_an_address_is_normalised(cell, url):
    assert read_websites(cell) == ([url], None)


@pytest.mark.parametrize("separator", [", ", ",", ";", " ", " | ", "\n", " ::: "])
def test_a_cell_may_hold_several(separator):
    cell = separator.join(["https://a.example", "b.example", "www.c.example/"])
    urls = ["https://a.example/", "http://b.example/", "http://www.c.example/"]
    assert read_websites(cell) == (urls, None)


@pytest.mark.parametrize(
    "cell",
    [
        *("coming soon", "acme", "4.5", "javascript:alert(1)", "ftp://acme.example", "http://"),
        *("file:///notes.txt", "joe@acme.example", "http://[", "a..example", "/url?opi=1"),
        *("acme.example:99999", pytest.param("a.example/" + "x" * 3000, id="long")),
        *("http://[8::%l]/", pytest.param("a.example/" + "ü" * 400, id="long-once-encoded")),
    ],
)
def test_other_text_is_refused(cell):
    assert read_websites(cell) == ([], INVALID)


@given(
    st.sampled_from(["", "http://", "HTTPS://"]),
    st.from_regex(r"[a-cA-C_-]{1,3}\.[a-cA-C]{2,3}", fullmatch=True),
    st.from_regex(r"(/[aB./~_-]{0,4})?(\?utm_a=[a%+]{0,2}(&(utm_)?b=1)?)?", fullmatch=True),
)
def test_the_fast_path_agrees_with_the_full_one(scheme, host, rest):
    url = normalise_url(scheme + host + rest)
    assert read_websites(scheme + host + rest)[0] == ([url] if url else [])


@given(st.text(), st.text("ab./:?&=#%@[] é"))
def test_a_result_is_always_a_url(noise, rest):
    for url in read_websites(noise)[0] + read_websites(f"acme.example/{rest}")[0]:
        assert re.match(URL_PATTERN, url)
