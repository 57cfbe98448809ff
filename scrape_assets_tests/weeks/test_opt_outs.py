import pytest

from scrape_assets.demo.dns import Records
from scrape_assets.service.deletion import delete_campaign
from scrape_assets.service.reviews import decide
from scrape_assets_tests.leads_for_export import read_rows
from scrape_assets_tests.weeks.conftest import OKAPI, ZEPHYR, row_of

pytestmark = pytest.mark.no_cover


def reachable(user, slug="co"):
    """The leads that an export and the view for SQL users both give."""
    assert [name for name, _ in user.exported(slug, per_location=True)] == user.exportable(slug)
    return user.exportable(slug)


def test_an_opt_out_outlasts_the_contact_that_it_named(user, cli, dns):
    def run(*addresses, **fields):
        website = user.site("okapi.example", "Okapi Books", *addresses)
        user.run(
            OKAPI | {"email": "", "website": website} | fields, ZEPHYR, refresh=True, replace=True
        )
        return reachable(user)

    run("jo@okapi-books.example")
    assert "keeps 1 lead out" in cli("suppress", "jo@okapi-books.example").out
    assert run("jo@okapi-books.example", "info@okapi.example") == ["Zephyr Shoes"]
    dns.records["okapi-books.example"] = Records()
    assert run("jo@okapi-books.example") == ["Zephyr Shoes"]
    assert run("info@okapi.example", name="Okapi Book Shop", phone="") == ["Zephyr Shoes"]
    cli("suppress", "--remove", "jo@okapi-books.example")
    assert reachable(user) == ["Okapi Book Shop", "Zephyr Shoes"]
    # A reply may come long after the site has dropped the address.
    cli("suppress", OKAPI["phone"])
    assert reachable(user) == ["Zephyr Shoes"]


def test_any_contact_of_the_business_counts_in_any_spelling(user, cli, api):
    emails = "hello@okapi.example; Jo.Ann@gmail.com; orders+web@books.example"
    okapi = OKAPI | {"email": emails, "phone": f"{OKAPI['phone']}; +12025550144"}
    twin = OKAPI | {"name": "Okapi Books Ltd", "email": "twin@else.example", "phone": ""}
    user.run(okapi, twin, ZEPHYR | {"email": "jo.ann@zephyr.example"})
    for value in (
        *("jo.ann@gmail.com", "joann@gmail.com", "j.o.ann+shop@googlemail.com"),
        *("orders@books.example", "books.example", "+12025550144", "twin@else.example"),
    ):
        cli("suppress", value)
        assert user.exportable() == ["Zephyr Shoes"], value
        cli("suppress", "--remove", value)
    cli("suppress", "joann@zephyr.example", "ann@gmail.com")
    assert len(reachable(user)) == 2

    cli("suppress", "twin@else.example")
    shown = api.get("/campaigns/co/leads?q=okapi").json()["items"][0]
    assert (shown["suppressed"], shown["email"]) == (True, None)
    user.run(okapi, ZEPHYR, replace=True)
    assert reachable(user) == ["Zephyr Shoes"]


def test_a_split_frees_the_business_that_did_not_opt_out(user, cli):
    listings = [lead["listing_ids"][0] for lead in user.run(OKAPI, ZEPHYR)]
    decide(user.store, "co", "merge", *listings)
    cli("suppress", ZEPHYR["email"])
    assert reachable(user) == []
    decide(user.store, "co", "split", *listings)
    assert reachable(user) == ["Okapi Books"]


def test_an_opt_out_follows_the_business_into_other_campaigns(user, cli):
    user.run(OKAPI, ZEPHYR)
    cli("suppress", OKAPI["email"])
    delete_campaign(user.store, "co")
    respelt = {"name": "OKAPI BOOKS LTD", "address": "14 Canal St", "city": "Eastmere"}
    branch = {"name": "Okapi Books", "address": "9 Mill Road", "city": "Westmere"}
    user.run(respelt | {"email": "jo@else.example"}, branch, slug="other")
    assert reachable(user, "other") == ["Okapi Books"]


def test_an_opt_out_holds_when_street_and_phone_change_and_for_every_part_of_a_lead(user, cli):
    nook = {"name": "Nook Cafe", "address": "5 Ash Road", "city": "Eastmere"}
    first, second, _ = user.run(OKAPI, ZEPHYR, nook)
    decide(user.store, "co", "merge", first["lead_id"], second["lead_id"])
    cli("correct", "co", user.lead("Zephyr Shoes")["lead_id"], "name=Stride")
    cli("suppress", OKAPI["phone"], ZEPHYR["email"])
    moved = OKAPI | {"address": "9 Mill Road", "phone": "+12025550177"}
    user.run(moved, nook, ZEPHYR | {"name": "Stride", "email": ""}, slug="other")
    assert reachable(user, "other") == []


def test_a_contact_that_was_given_to_the_wrong_business_stops_counting_for_it(user, cli):
    user.run(OKAPI | {"phone": ZEPHYR["phone"]}, ZEPHYR)
    okapi, _ = user.run(OKAPI, ZEPHYR)
    cli("correct", "co", okapi["lead_id"], f"email={ZEPHYR['email']}")
    cli("correct", "co", okapi["lead_id"], "--undo", "email")
    cli("suppress", ZEPHYR["phone"], ZEPHYR["email"])
    assert reachable(user) == ["Okapi Books"]


def test_a_bounce_at_gmail_covers_the_mailboxs_spellings(user, cli):
    user.run(OKAPI | {"email": "jo.ann@gmail.com; joann+shop@gmail.com"})
    cli("suppress", "--bounced", "joann@gmail.com")
    assert user.exported() == [("Okapi Books", "")]


def test_a_campaigns_own_list_stays_its_own(user, cli):
    for slug in ("co", "other"):
        user.run(OKAPI, ZEPHYR, slug=slug)
    assert "for co" in cli("suppress", OKAPI["email"], "--campaign", "co").out
    assert (reachable(user), len(reachable(user, "other"))) == (["Zephyr Shoes"], 2)
    assert OKAPI["email"] not in cli("suppress", "--list", "--campaign", "other").out
    assert cli("lookup", OKAPI["email"]).out.startswith(f"{OKAPI['email']}: suppressed")
    assert "no campaign named 'typo'" in cli("suppress", OKAPI["email"], "--campaign", "typo").err
    assert "Took 0 of 1" in cli("suppress", "--remove", OKAPI["email"]).out
    cli("forget", OKAPI["email"])
    assert (reachable(user), len(reachable(user, "other"))) == (["Zephyr Shoes"], 2)


@pytest.mark.parametrize(
    ("suppressed", "left"),
    [
        pytest.param(OKAPI["email"], ["Zephyr Shoes"], id="the same address"),
        pytest.param("okapi.example", ["Zephyr Shoes"], id="its domain"),
        pytest.param(ZEPHYR["email"], ["Okapi Books"], id="another lead's address"),
    ],
)
def test_forgetting_lets_no_suppressed_lead_back(user, cli, suppressed, left):
    user.run(OKAPI, ZEPHYR)
    cli("suppress", suppressed)
    cli("forget", OKAPI["email"])
    user.run()
    assert reachable(user) == left
    linked = "FROM listing_markers JOIN suppressions USING (marker) WHERE forgotten_at IS NOT NULL"
    assert user.warehouse.query(linked).is_empty()


def test_a_forgotten_website_keeps_its_lead_out_although_the_file_loses_it(user, cli):
    user.run(OKAPI | {"website": user.site("okapi.example", "Okapi Books")}, ZEPHYR)
    cli("forget", "okapi.example")
    assert reachable(user) == ["Zephyr Shoes"]
    user.run(OKAPI | {"email": ""}, ZEPHYR)
    assert reachable(user) == ["Zephyr Shoes"]


def test_a_bounce_costs_only_that_mailbox(user, cli, api):
    website = user.site("okapi.example", "Okapi Books", "hello@okapi.example", "jo@okapi.example")
    before, _ = user.run(OKAPI | {"email": "", "website": website}, ZEPHYR)
    report = user.write(
        {"to": "Hello@okapi.example", "server": "mx.zephyr.example", "id": "202 555 0102"},
        name="bounces.csv",
    )
    assert "Marked 1 email as bounced" in cli("suppress", "--bounced", report).out
    for _ in range(2):
        rows = read_rows(user.export().batch.path)
        assert [(row["email"], row["email_kind"], row["email_source_url"]) for row in rows] == [
            ("jo@okapi.example", "named", website),
            (ZEPHYR["email"], "role", ""),
        ]
        user.run()
    emails = api.get(f"/campaigns/co/leads/{before['lead_id']}").json()["emails"]
    assert [each["reason"] for each in emails] == ["next_best", "bounced"]
    assert "only an email address can bounce" in cli("suppress", "--bounced", "okapi.example").err
    cli("suppress", "--bounced", "--remove", "hello@okapi.example")
    assert user.exported() == [row_of(OKAPI), row_of(ZEPHYR)]


def test_the_api_names_who_would_be_hit_and_takes_a_suppression_back(user, api):
    user.run(OKAPI, ZEPHYR | {"phone": OKAPI["phone"]}, {"name": "Nook", "email": "n@gmail.com"})
    wish = {"values": [OKAPI["phone"]]}
    reached = api.post("/suppressions/preview", json=wish).json()
    assert [lead["name"] for lead in reached["items"]] == ["Okapi Books", "Zephyr Shoes"]
    for route in ("/suppressions", "/suppressions/preview"):
        refusal = api.post(route, json={"values": ["gmail.com"]})
        assert (refusal.status_code, "shared by many" in refusal.text) == (422, True)
    assert len(reachable(user)) == 3

    api.post("/suppressions", json={"values": [OKAPI["phone"], "al@else.example"]})
    for words, found in (("(202) 555-01", OKAPI["phone"]), ("ELSE", "al@else.example")):
        assert [
            e["value"] for e in api.get("/suppressions", params={"q": words}).json()["items"]
        ] == [found]
    assert reachable(user) == ["Nook"]
    assert api.post("/suppressions/remove", json=wish).json() == {"removed": 1}
    assert len(reachable(user)) == 3


def test_the_view_leaves_out_what_an_export_holds_back(user):
    website = user.site("nook.example", "Nook Cafe. No soliciting.", "hi@nook.example")
    crm = user.write(ZEPHYR, name="crm.csv")
    user.run(
        OKAPI, ZEPHYR, {"name": "Tansy", "closed": "yes"}, {"name": "Nook Cafe", "website": website}
    )
    campaign = user.store.campaigns.load("co")
    options = campaign.deduplication.model_copy(update={"crm_file": crm})
    user.run_campaign(campaign.model_copy(update={"deduplication": options}))
    assert reachable(user) == ["Okapi Books"]


def test_a_suppressed_lead_is_not_found_by_its_contacts(user, cli, api):
    user.run(OKAPI | {"contact name": "Marta Velloso"}, ZEPHYR)

    def totals():
        searches = (OKAPI["email"], "(202) 555-0101", "velloso", "okapi canal", ZEPHYR["email"])
        return [api.get("/campaigns/co/leads", params={"q": q}).json()["total"] for q in searches]

    assert totals() == [1, 1, 1, 1, 1]
    cli("suppress", OKAPI["email"])
    assert totals() == [0, 0, 0, 1, 1]


def test_a_runs_summary_counts_leads_as_their_list_does(user, cli):
    path = user.write(OKAPI | {"contact name": "Marta Velloso"}, ZEPHYR)
    cli("suppress", OKAPI["email"])
    said = " ".join(cli("run", str(path), "--offline").out.split())
    assert "2 leads, 1 with an email and 0 with a named contact" in said
    assert "Leads with an email 1 " in said
    assert "Leads without an email suppressed 1" in said
