import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.core.urls import (
    company_domain,
    is_social,
    registered_domain,
    site_of,
    top_level_domains,
)


@pytest.mark.parametrize(
    ("url", "site", "domain"),
    [
        ("https://WWW.Acme.example/contact?a=1", "acme.example", "acme.example"),
        ("http://shop.acme.co.uk:80/", "shop.acme.co.uk", "acme.co.uk"),
        ("http://user:secret@acme.example.:8080", "acme.example:8080", "acme.example"),
        ("acme.example/contact", "acme.example", "acme.example"),
        ("http://127.0.0.1:81/", "127.0.0.1:81", "127.0.0.1"),
        ("http://[::1]:81/", "[::1]:81", "::1"),
        ("https://www.acme.blogspot.com/p/1", "acme.blogspot.com", "acme.blogspot.com"),
        ("http://acme.free.fr/", "acme.free.fr", "acme.free.fr"),
        ("https://acme.business.site/", "acme.business.site", "acme.business.site"),
        ("https://wordpress.com/", "wordpress.com", None),
        ("https://joe.wixsite.com/Cafe/contact", "joe.wixsite.com/cafe", "joe.wixsite.com"),
        ("https://sites.google.com/view/acme/home", "sites.google.com/view/acme", None),
        ("https://sites.google.com/a/x.example/b/c", "sites.google.com/a/x.example/b", None),
        ("http://isp.example/%7Ejoe/contact.html", "isp.example/~joe", None),
        ("https://bit.ly/AbC", "bit.ly/AbC", None),
        ("http://[broken/", "", None),
        ("http://acme.example:port/", "", None),
        ("", "", None),
    ],
)
def test_a_business_has_its_own_site_and_domain(url, site, domain):
    assert (site_of(url), company_domain(url), is_social(url)) == (site, domain, False)


@pytest.mark.parametrize(
    "url",
    [
        "https://m.facebook.com/acme",
        "https://www.tripadvisor.co.uk/Restaurant_Review-1",
        "https://de.yelp.ch/biz/acme",
        "https://www.just-eat.ie/acme",
        "https://maps.google.com.au/?cid=1",
        "https://maps.app.goo.gl/abc",
        "https://linktr.ee/acme",
        "https://acme.etsy.com",
        "INSTAGRAM.COM/acme",
    ],
)
def test_a_page_on_a_shared_host_is_social(url):
    assert is_social(url)
    assert company_domain(url) is None


@pytest.mark.parametrize(
    "url",
    [
        "https://notfacebook.com/",
        "https://facebook.com.acme.example/",
        "https://yelp.acme.de/",
        "https://facebook.com@acme.example/",
        "https://acme.example/facebook.com",
        "https://acme.example\\@facebook.com",
    ],
)
def test_a_look_alike_is_not_social(url):
    assert not is_social(url)


def test_top_level_domains():
    assert {"com", "uk", "png"} & top_level_domains() == {"com", "uk"}


def test_a_campaign_adds_hosts():
    url = "https://m.friendwall.example/nettle"
    assert not is_social(url)
    assert is_social(url, ["friendwall.example"])


@given(st.text() | st.text("htp:/[]@.1a?#\\ %~"))
def test_no_text_raises(text):
    assert isinstance(site_of(text), str)
    assert isinstance(registered_domain(text), str)
    assert not (is_social(text) and company_domain(text))
