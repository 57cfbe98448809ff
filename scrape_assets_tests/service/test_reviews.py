import pytest

from scrape_assets.core.errors import InputError, NotFoundError
from scrape_assets.service.reviews import pending_reviews, record_decision
from scrape_assets.warehouse.tables.leads import LEAD_DECISIONS, LEAD_MERGES, LEAD_REVIEWS
from scrape_assets.warehouse.tables.privacy import AUDIT_LOG
from scrape_assets_tests.pipeline.deduplication.deduplicating import (
    OKAPI,
    ZEPHYR,
    deduplicated,
    lead_ids,
)

OLD_NAME = OKAPI | {"phone": "+12025550163"}
NEW_NAME = OLD_NAME | {"name": "Thriftstay Inn"}


def merge_leads(warehouse, campaign, *ids):
    record_decision(warehouse, campaign, "merge", *ids)


def split_leads(warehouse, campaign, *ids):
    record_decision(warehouse, campaign, "split", *ids)


@pytest.fixture
def deduplicate(make_run, store):
    return lambda **listings: deduplicated(make_run(), store, **listings)


def test_a_merge_persists_with_its_reason_and_is_audited(deduplicate, warehouse):
    ids = lead_ids(deduplicate(a=OKAPI, b=ZEPHYR))
    merge_leads(warehouse, "shops", ids["a"], ids["b"])
    output = deduplicate(a=OKAPI, b=ZEPHYR)
    assert output.side_tables[LEAD_MERGES]["reason"].to_list() == ["merged by the user"]
    assert set(lead_ids(deduplicate(a=OKAPI))) == {"a"}
    assert set(lead_ids(deduplicate(a=OKAPI, b=ZEPHYR, c=ZEPHYR))) == {"abc"}
    assert warehouse.read(AUDIT_LOG, "shops")["action"].to_list() == ["merge_leads"]


def test_a_split_holds_although_a_third_listing_matches_both(deduplicate, warehouse):
    deduplicate(a=OKAPI, b=OKAPI)
    split_leads(warehouse, "shops", "b", "a")
    assert set(lead_ids(deduplicate(a=OKAPI, b=OKAPI, c=OKAPI))) in ({"ac", "b"}, {"a", "bc"})


def test_a_listing_can_be_taken_out_of_its_lead(deduplicate, warehouse):
    listings = dict.fromkeys("abc", OKAPI)
    lead = lead_ids(deduplicate(**listings))["abc"]
    split_leads(warehouse, "shops", lead, "b")
    ids = lead_ids(deduplicate(**listings))
    assert set(ids) == {"ac", "b"}
    assert ids["ac"] == lead


def test_the_later_decision_wins(deduplicate, warehouse):
    listings = {"a": OKAPI, "b": ZEPHYR, "c": {"name": "Nook"}}
    deduplicate(**listings)
    merge_leads(warehouse, "shops", "a", "b")
    merge_leads(warehouse, "shops", "b", "c")
    split_leads(warehouse, "shops", "c", "a")
    assert set(lead_ids(deduplicate(**listings))) == {"a", "bc"}
    merge_leads(warehouse, "shops", "a", "c")
    assert set(lead_ids(deduplicate(**listings))) == {"abc"}


@pytest.mark.parametrize("decide", [merge_leads, split_leads])
def test_a_decided_pair_leaves_the_review_at_once_and_for_good(deduplicate, warehouse, decide):
    deduplicate(a=OLD_NAME, b=NEW_NAME)
    (pair,) = pending_reviews(warehouse, "shops").to_dicts()
    assert {pair["name"], pair["other_name"]} == {"Okapi Books", "Thriftstay Inn"}
    decide(warehouse, "shops", pair["lead_id"], pair["other_lead_id"])
    assert pending_reviews(warehouse, "shops").is_empty()
    assert deduplicate(a=OLD_NAME, b=NEW_NAME).side_tables[LEAD_REVIEWS].is_empty()


def test_a_decision_that_cannot_be_kept_is_refused(deduplicate, warehouse):
    many = {f"{key}{n}": row for key, row in {"a": OKAPI, "b": ZEPHYR}.items() for n in range(101)}
    first, second = lead_ids(deduplicate(**many)).values()
    with pytest.raises(NotFoundError, match="'shops' has no lead or listing 'nobody'"):
        merge_leads(warehouse, "shops", first, "nobody")
    with pytest.raises(NotFoundError, match="'other' has no lead"):
        merge_leads(warehouse, "other", first, second)
    with pytest.raises(InputError, match="are the same"):
        split_leads(warehouse, "shops", "a1", "a1")
    with pytest.raises(InputError, match="up to 10,000 pairs"):
        merge_leads(warehouse, "shops", first, second)
    assert warehouse.read(LEAD_DECISIONS, "shops").is_empty()
