"""Invented shops and directories, shaped like the sites that the shipped recipes are for."""

import gzip
import json

from scrape_assets.demo.web import CannedReply

DARWIN = "https://darwin.md"


def marked_up(*things, body=""):
    scripts = "".join(
        f'<script type="application/ld+json">{json.dumps(t)}</script>' for t in things
    )
    return f"<html><head>{scripts}</head><body>{body}</body></html>"


def sitemap(urls, root="urlset"):
    """`urls` maps each to its lastmod, or only lists them."""
    tag, dates = "url" if root == "urlset" else "sitemap", urls if isinstance(urls, dict) else {}
    entries = "".join(
        f"<{tag}><loc>{url}</loc><lastmod>{dates.get(url, '')}</lastmod></{tag}>" for url in urls
    )
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def product(number, price="12999.00"):
    name = f"Telefon {number} &amp; husă"
    crumbs = [{"name": each} for each in ("Acasă", "Telefoane", "Smartphone", name)]
    return marked_up(
        {"@type": "ItemList", "itemListElement": [{"@type": "Product", "name": "Other", "sku": 1}]},
        {"@type": "BreadcrumbList", "itemListElement": crumbs},
        {
            "@type": "Product",
            "name": name,
            "sku": str(500 + number),
            "brand": {"@type": "Brand", "name": "Acme"},
            "image": [f"/media/{number}.webp", {"url": f"{DARWIN}/media/{number}b.webp"}],
            "offers": {
                "price": price,
                "priceCurrency": "MDL",
                "availability": "https://schema.org/InStock",
            },
        },
    )


def shop_sitemap(count, changed=()):
    dates = {n: "2026-02-02" if n in changed else "2026-01-01" for n in range(count)}
    urls = {f"{DARWIN}{tree}/p{n}.html": dates[n] for tree in ("/ru", "") for n in dates}
    xml = sitemap({**urls, f"{DARWIN}/telefoane": ""})
    return CannedReply(gzip.compress(xml.encode()), content_type="application/gzip")


def shop(count):
    """Its sitemaps name the real host, as a copy of the site's would."""
    files = ("categories.xml", "blogs.xml", "telefoane-7.xml.gz")
    return {
        "/sitemap.xml": sitemap([f"{DARWIN}/media/sitemaps/{f}" for f in files], "sitemapindex"),
        "/media/sitemaps/telefoane-7.xml.gz": shop_sitemap(count),
        **{f"{tree}/p{n}.html": product(n) for tree in ("", "/ru") for n in range(count)},
    }


def member_page(home, number, website):
    owner = {"@type": "Organization", "name": "Chamber", "url": home, "telephone": "2025550100"}
    member = {
        "@type": ["LocalBusiness", "Dentist"],
        "name": f"{('Alder', 'Birch', 'Cedar', 'Dogwood')[number]} Dental",
        "url": f"{home}member/{number}",
        "sameAs": [website],
        "telephone": f"(202) 555-014{number}",
        "address": {"streetAddress": f"{number + 1}0 Elm St", "addressCountry": {"name": "US"}},
    }
    return marked_up({"@graph": [owner, member]})
