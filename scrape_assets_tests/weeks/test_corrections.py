"""Corrections, merges and splits show at once, last, and can be taken back."""

from datetime import UTC, datetime

import pytest

from scrape_assets.pipeline.deduplication.stage import catch_up
from scrape_assets.service.privacy import forget
from scrape_assets.suppression.contacts import parse_contact
from scrape_assets_tests.background_runs import foreign_run
from scrape_assets_tests.data_folder_search import places_holding
from scrape_assets_tests.weeks.conftest import OKAPI, ZEPHYR


def pick(lead, *columns):
    return tuple(lead[column] for column in columns)


def test_a_correction_outranks_the_rules_lasts_and_can_be_undone(user, cli, published):
    website = user.site("okapi.example", "Okapi Books", "hello@okapi.example", "jo@okapi.example")
    row = OKAPI | {"email": "", "website": website, "closed": "yes"}
    (before,) = user.run(row)
    values = ("email=Jo@Okapi.example", "phone=(202) 555-0177", "closed=no", "city=")
    assert cli("correct", "co", before["lead_id"], *values).status == 0

    columns = "email, email_source_url, email_kind, phone, closed, city, corrected, tier"
    corrected = [
        (
            "jo@okapi.example",
            website,
            "named",
            "+12025550177",
            False,
            None,
            ["city", "closed", "email", "phone"],
            "A",
        )
    ]
    assert published(f"SELECT {columns} FROM exportable_leads") == corrected
    user.run(row | {"name": "Okapi Book Shop", "address": "41 Canal Street"}, replace=True)
    assert published(f"SELECT {columns} FROM exportable_leads") == corrected

    result = cli("correct", "co", before["lead_id"], "--undo", "email", "--undo", "closed")
    assert "+12025550177" in result.out
    assert pick(user.leads()[0], "email", "closed") == ("hello@okapi.example", True)
    assert "@" not in str(published("SELECT details FROM audit_log"))


def test_the_next_run_reads_a_corrected_site_and_checks_a_corrected_address(user, api):
    okapi, zephyr = user.run(
        OKAPI
        | {"email": "", "website": user.site("wrong.example", "Okapi Books", "hi@wrong.example")},
        ZEPHYR,
    )
    website = user.site("okapi.example", "Okapi Books", "hello@okapi.example")
    leads = "/campaigns/co/leads"
    shown = api.patch(f"{leads}/{okapi['lead_id']}", json={"website": website}).json()["lead"]
    assert pick(shown, "website", "site_status", "email") == (website, "not_crawled", None)
    shown = api.patch(f"{leads}/{zephyr['lead_id']}", json={"email": "al@else.example"}).json()[
        "lead"
    ]
    assert pick(shown, "email", "email_status") == ("al@else.example", "unknown")

    okapi, zephyr = user.run(ZEPHYR)
    assert pick(okapi, "site_status", "email") == ("ok", "hello@okapi.example")
    assert pick(zephyr, "email", "email_status") == ("al@else.example", "domain_accepts_mail")
    reasons = [
        (e["email"], e["reason"]) for e in api.get(f"{leads}/{zephyr['lead_id']}").json()["emails"]
    ]
    assert reasons == [("al@else.example", "given_by_user"), (ZEPHYR["email"], "outranked")]
    undone = api.delete(f"{leads}/{zephyr['lead_id']}/corrections/email").json()["lead"]
    assert pick(undone, "email", "corrected") == (ZEPHYR["email"], None)


def test_a_correction_that_cannot_hold_is_refused_whole(user, cli, home):
    lead_id = user.run(OKAPI)[0]["lead_id"]
    cli("correct", "co", lead_id, "email=erased@okapi.example")
    forget(user.store, [parse_contact("erased@okapi.example")])
    assert not places_holding(home.root, "erased@okapi.example")
    cli("suppress", "--bounced", "dead@okapi.example")
    (before,) = user.run()
    assert before["email"] == OKAPI["email"]
    causes = {
        "score=100": "'score' cannot be corrected",
        "email": "FIELD=VALUE",
        "email=nobody": "email is not an address",
        "email=a@okapi.example, b@okapi.example": "give only one",
        "email=erased@okapi.example": "forgotten",
        "email=dead@okapi.example": "has bounced",
        "phone=12": "phone: ",
        "website=not a site": "website: ",
        "country=Narnia": "country not recognised",
        "closed=maybe": "true or false",
    }
    for value, cause in causes.items():
        result = cli("correct", "co", lead_id, "name=Other", value)
        assert (result.status, cause in result.err) == (2, True), result.err
    assert "no lead 'nobody'" in cli("correct", "co", "nobody", "name=Other").err
    assert "no correction of its name" in cli("correct", "co", lead_id, "--undo", "name").err
    assert user.leads() == [before]


def test_decisions_show_at_once_and_can_be_listed_and_undone(user, cli, api):
    okapi, zephyr = user.run(OKAPI, ZEPHYR)
    cli("correct", "co", zephyr["lead_id"], "category=Shoes")
    before = user.leads()
    merged = cli("reviews", "merge", "co", okapi["lead_id"], zephyr["lead_id"])
    assert merged.out == "They are one lead.\n"
    (lead,) = api.get("/campaigns/co/leads").json()["items"]
    assert lead["category"] == "Shoes"

    (decision,) = api.get("/campaigns/co/decisions").json()
    assert pick(decision, "decision", "names") == ("merge", ["Okapi Books", "Zephyr Shoes"])
    assert decision["decision_id"] in cli("reviews", "decisions", "co").out
    assert cli("reviews", "undo", "co", decision["decision_id"]).status == 0
    assert user.leads() == before
    assert api.get("/campaigns/co/leads").json()["total"] == 2
    assert api.delete(f"/campaigns/co/decisions/{decision['decision_id']}").status_code == 404


@pytest.mark.parametrize("said", [True, False])
def test_a_decision_during_a_run_shows_when_that_ends(user, cli, make_run, said):
    okapi, zephyr = user.run(OKAPI, ZEPHYR)
    run = make_run(name="co", started_at=datetime.now(UTC))
    with foreign_run(user.store, "co"):
        if said:
            result = cli("reviews", "merge", "co", okapi["lead_id"], zephyr["lead_id"])
            assert "run has ended" in result.out
        assert len(user.leads()) == 2
        assert catch_up(run) is said
    assert len(user.leads()) == 2 - said
