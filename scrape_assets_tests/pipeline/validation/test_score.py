import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.core.campaign.options import ScoringOptions, Weights
from scrape_assets.core.status import SiteStatus
from scrape_assets.pipeline.validation.score import with_scores
from scrape_assets.warehouse.tables.validated import VALIDATED_LEADS

BEST = {
    "name": "Wickerwell",
    "address": "4 Osier Lane",
    "city": "Leeds",
    "postcode": "LS1",
    "category": "Craft shop",
    "website": "https://wickerwell.example/",
    "site_status": "ok",
    "email": "info@wickerwell.example",
    "email_status": "mailbox_verified",
    "email_confidence": 1.0,
    "phone": "+12025550100",
    "rating": 5.0,
    "review_count": 100,
    "social_links": ["https://social.example/wickerwell"],
}
PARTS = list(Weights.model_fields)


def scored(lead, **options):
    return with_scores(VALIDATED_LEADS.frame([lead]), ScoringOptions(**options)).row(0, named=True)


@pytest.mark.parametrize(
    ("change", "score", "tier"),
    [
        ({}, 100, "A"),
        ({"email_status": "domain_accepts_mail", "email_confidence": 0.9}, 93, "A"),
        ({"email_status": "unknown"}, 82, "A"),
        ({"email": None}, 55, "B"),
        ({"email": None, "contact_form_url": "https://wickerwell.example/"}, 62, "B"),
        ({"no_solicitation": True}, 55, "B"),
        ({"email": None, "phone": None}, 35, "C"),
        ({"rating": 10.0}, 100, "A"),
        ({"site_status": "dead"}, 74, "B"),
        ({"site_status": "parked"}, 74, "B"),
        ({"closed": True}, 24, "D"),
    ],
)
def test_the_score_and_tier(change, score, tier):
    lead = scored({**BEST, **change})
    assert (lead["score"], lead["tier"]) == (score, tier)


def test_completeness_is_the_share_of_main_fields():
    assert scored(BEST)["completeness"] == 1
    assert scored({"name": "Wickerwell", "city": "Leeds"})["completeness"] == 0.25


def test_weights_and_tiers_are_the_campaigns():
    weights = {**dict.fromkeys(PARTS, 0), "phone": 3, "email": 1}
    lead = scored({"phone": "+12025550100"}, weights=weights, tiers={"A": 90})
    assert (lead["score"], lead["tier"]) == (75, "B")


def test_some_weight_must_count():
    with pytest.raises(ValueError, match="above 0"):
        Weights(**dict.fromkeys(PARTS, 0))


@given(
    weights=st.fixed_dictionaries({part: st.floats(0.001, 1000) for part in PARTS}),
    missing=st.sets(st.sampled_from(sorted(BEST))),
    site_status=st.sampled_from(SiteStatus),
    closed=st.booleans(),
)
def test_parts_add_up_and_the_gone_are_never_top_tier(weights, missing, site_status, closed):
    fields = {**BEST, **dict.fromkeys(missing), "site_status": site_status, "closed": closed}
    lead = scored(fields, weights=weights)
    assert 0 <= lead["score"] == sum(json.loads(lead["score_parts"]).values()) <= 100
    assert not (lead["tier"] == "A" and (closed or site_status in ("dead", "parked")))
    assert scored(BEST, weights=weights)["score"] == 100
