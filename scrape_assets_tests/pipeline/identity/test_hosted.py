"""Listings that link to their page on somebody else's site."""

import csv

import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.demo.web import redirect
from scrape_assets_tests.pipeline.identity.conftest import page, pick
from scrape_assets_tests.pipeline.whole_runs import run_and_store

MALL = "lakeside.example"
FOOTER = "<footer>info@lakeside.example, lakeside.office@gmail.com, phone (202) 555-0100</footer>"
HOME = page("Lakeside Galleria", f"<p>Marl Shoes, Tern Toys</p>{FOOTER}")


@pytest.mark.parametrize(
    ("shown", "email", "phone"),
    [
        ("", None, None),
        ("leasing@lakeside.example", None, None),
        ("jo1962@gmail.com, phone (202) 555-0143", "jo1962@gmail.com", "+12025550143"),
        ("marlshoes@lakeside.example", "marlshoes@lakeside.example", None),
        ("hi@marlshoes.example. Nearby: al77@gmail.com", "hi@marlshoes.example", None),
        ("jo1962@gmail.com. Nearby: al77@gmail.com", None, None),
        ("(202) 555-0143. Nearby: (202) 555-0144, (202) 555-0145", None, None),
        ("<h2>Similar shops nearby</h2>al77@gmail.com, phone (202) 555-0144", None, None),
        ("jo1962@gmail.com<h2>You may also like</h2>al77@gmail.com", "jo1962@gmail.com", None),
        ("<p>Free parking nearby</p>jo1962@gmail.com", "jo1962@gmail.com", None),
        ("support@lakeside-group.example", None, None),
        ("marl@lakeside.example", "marl@lakeside.example", None),
    ],
)
def test_only_what_its_page_gives_for_it_is_taken(leads_of, web, shown, email, phone):
    web.add(MALL, {"/": HOME, "/s/17": page("Marl Shoes", f"<p>{shown}</p>{FOOTER}")})
    shop, mall = leads_of(
        {"name": "Marl Shoes", "website": web.url(MALL, "/s/17")},
        {"name": "Lakeside Galleria", "website": web.url(MALL)},
    )
    assert pick(shop, "site_match", "email", "phone") == ("hosted", email, phone)
    assert pick(mall, "site_match", "email") == ("confirmed", "info@lakeside.example")
    assert shop["organisation_id"] != mall["organisation_id"]


@pytest.mark.parametrize("way", ["list", "home", "forward", "number", "scraped", "name", "phone"])
def test_the_hosts_contacts_are_never_taken(leads_of, web, way):
    shops = page("Our shops", "<p>Marl Shoes. Tern Toys: al77@gmail.com</p>")
    marl = page("Marl Shoes", f"<a href='/'>Home</a>{FOOTER}")
    web.add(MALL, {"/": HOME, "/shops": shops, "/marl-shoes": marl, "/s/4711": marl})
    own_page = web.url(MALL, "/marl-shoes")
    fields = {
        "list": {"website": web.url(MALL, "/shops")},
        "home": {"website": web.url(MALL)},
        "forward": {"website": web.add("marl.example", {"/": redirect(own_page)})},
        "number": {"website": web.add("shoes.example", {"/": redirect(web.url(MALL, "/s/4711"))})},
        "name": {"website": own_page, "name": "Marl Shoes Lakeside"},
        "phone": {"website": own_page, "phone": "(202) 555-0100"},
        "scraped": {"website": own_page, "email": "info@lakeside.example"},
    }
    (lead,) = leads_of({"name": "Marl Shoes", **fields[way]})
    listed_phone = "+12025550100" if way == "phone" else None
    assert pick(lead, "site_match", "email", "phone") == ("hosted", None, listed_phone)


def test_tenants_with_a_subdomain_do_not_get_the_hosts_footer(leads_of, web):
    footer = "<p>help@pagehub.example, phone (202) 555-0100</p>"
    marl, tern = leads_of(
        *(
            {"name": name, "website": web.add(f"{label}.pagehub.example", {"/": page(name, body)})}
            for name, label, body in (
                ("Marl Shoes", "marl-shoes", f"<p>jo1962@gmail.com</p>{footer}"),
                ("Tern Toys", "p17", footer),
            )
        )
    )
    assert pick(marl, "site_match", "email", "phone") == ("hosted", "jo1962@gmail.com", None)
    assert pick(tern, "site_match", "email", "phone") == ("hosted", None, None)


def test_a_franchises_branches_keep_its_site(leads_of, web):
    routes = {f"/{town}": page(f"Dozy Inn {town}") for town in ("leeds", "york")}
    web.add("dhg.example", {"/": page("DHG", "<p>Dozy Inn. stay@dhg.example</p>"), **routes})
    leads = leads_of(
        *({"name": f"Dozy Inn {p[1:]}", "website": web.url("dhg.example", p)} for p in routes)
    )
    assert {pick(lead, "site_match", "email") for lead in leads} == {
        ("confirmed", "stay@dhg.example")
    }
    assert leads[0]["organisation_id"] == leads[1]["organisation_id"]


UNREAD = {
    "Marl Shoes": "http://marl-shoes.hubb.example",
    "Hubb Cafe": "http://hubb-cafe-2.hubb.example",
    "Tern Toys": "http://p17.hubb.example",
    "Ebbor Books": "http://p18.hubb.example",
    "Gannet Grill": "http://menus.example/r/101",
    "Sorrel Bistro": "http://menus.example/r/102",
    "Elvet Bar": "http://elvet-bar.lone.example",
    "Dozy Inn Leeds": "http://dhg.example/dozy-inn/leeds",
    "Dozy Inn York": "http://dhg.example/dozy-inn/york",
    "Slumber Suites": "http://dhg.example/slumber-suites/bath",
}


def test_a_campaigns_urls_tell_hosts_from_franchises_without_a_crawl(leads_of):
    listings = [{"name": name, "website": website} for name, website in UNREAD.items()]
    leads = leads_of(*listings, options=RunOptions(offline=True))
    assert [lead["site_match"] for lead in leads] == ["hosted"] * 7 + [None] * 3
    organisations = [lead["organisation_id"] for lead in leads]
    assert (len(set(organisations)), len(set(organisations[7:]))) == (8, 1)


def test_hubspot_is_not_given_a_hosts_domain(cli, tmp_path, make_run, http):
    rows = "".join(f"{name},{website}\n" for name, website in UNREAD.items())
    (tmp_path / "shops.csv").write_text(f"name,website\n{rows}")
    run_and_store(make_run(options=RunOptions(offline=True)), http)
    assert cli("export", "shops", "--preset", "hubspot", "--to", "crm.csv").status == 0
    with (tmp_path / "crm.csv").open(encoding="utf-8-sig") as file:
        domains = sorted(row["Company domain name"] for row in csv.DictReader(file))
    assert domains == [""] * 7 + ["dhg.example"] * 3
