import json
from datetime import UTC, datetime, timedelta

import pytest

from scrape_assets.pipeline.erasure.retention import expire
from scrape_assets.service import privacy
from scrape_assets.service.deletion import delete_campaign
from scrape_assets_tests.weeks.conftest import OKAPI, ZEPHYR


def reviewed(listing, *texts):
    return listing | {"reviews": json.dumps([{"rating": 5, "text": text} for text in texts])}


def reviews(user):
    sql = "SELECT name, text FROM listing_reviews LEFT JOIN raw_listings USING (listing_id)"
    return user.warehouse.query(f"{sql} ORDER BY ALL").rows()


def test_reviews_follow_their_listing_until_it_goes(user):
    now = datetime.now(UTC)
    user.run(reviewed(OKAPI, "Old"), reviewed(ZEPHYR, "Snug"), started_at=now - timedelta(days=9))
    user.run(reviewed(OKAPI | {"name": "Okapi Bookshop"}, "New"))
    assert reviews(user) == [("Okapi Bookshop", "New"), ("Zephyr Shoes", "Snug")]

    expire(user.warehouse, "co", now - timedelta(days=5))
    assert reviews(user) == [("Okapi Bookshop", "New")]

    delete_campaign(user.store, "co")
    assert reviews(user) == []


def test_a_forgotten_person_leaves_the_reviews_and_does_not_come_back(user):
    texts = ("Ask for Marta Velloso", "Good", "Mail marta@okapi.example first")
    row = reviewed(
        OKAPI | {"email": "marta@okapi.example", "contact name": "Marta Velloso"}, *texts
    )
    user.run(row)
    asked = privacy.read_contacts(user.warehouse, [row["email"]], with_people=True)
    privacy.forget(user.store, asked.contacts)

    expected = ["Good", "Mail [forgotten] first", None]
    assert [text for _, text in reviews(user)] == expected
    user.run(row)
    assert [text for _, text in reviews(user)] == expected


@pytest.mark.parametrize(
    ("name", "text", "is_kept"),
    [
        ("a.csv", "name,review_text,author\nOkapi,Good,Bo\nTern,Good, very,Ann Quill\n", False),
        ("a.csv", "name,reviews\nOkapi,\nTern,[{'text':'Good','name':'Ann Quill'}]\n", False),
        ("a.jsonl", '{"name":"Okapi"}\n{"name":"Tern","reviews":[{"name":"Ann Quill"\n', False),
        ("a.csv", "name,reviews\nOkapi,12\nTern, Ann Quill,3\n", True),
    ],
)
def test_a_broken_row_is_set_aside_without_its_reviewers(user, name, text, is_kept):
    (user.folder / name).write_text(text)
    user.run(file=name, offline=True)
    ((line, content),) = user.warehouse.query("SELECT line, content FROM quarantined_rows").rows()
    assert (line, "Quill" in content) == (text.count("\n"), is_kept)
