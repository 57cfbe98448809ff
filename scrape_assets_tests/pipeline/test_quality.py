import json
from datetime import UTC, datetime

import polars as pl
import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.listing import RejectedRow
from scrape_assets.pipeline.quality.check import check_partition
from scrape_assets.pipeline.quality.record import record_partition
from scrape_assets.pipeline.quality.rows import ShapeError, split_valid_rows
from scrape_assets.pipeline.run import StageOutput
from scrape_assets.warehouse.tables.contacts import EXTRACTED_EMAILS, EXTRACTED_PHONES
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS
from scrape_assets.warehouse.tables.pages import CONTACT_PAGES
from scrape_assets.warehouse.tables.quality import QUALITY_SCORES, QUARANTINED_ROWS

NOW = datetime(2026, 3, 1, tzinfo=UTC)
WHOLE = {
    "source": "csv",
    "name": "Tansy Tea Rooms",
    "address": "7 Lime Walk",
    "phone": "+442079460018",
    "website": "https://tansy.example/",
    "first_seen": NOW,
    "last_seen": NOW,
}


def listings(*changes):
    return RAW_LISTINGS.frame(
        {**WHOLE, "listing_id": str(number), **change} for number, change in enumerate(changes)
    )


def pages(*statuses):
    return CONTACT_PAGES.frame(
        {"site": f"s{n}", "url": f"https://s{n}.example/", "role": "home", "status": status}
        for n, status in enumerate(statuses)
    )


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"phone": "020 7946"}, "phone is not in its format"),
        ({"latitude": 91.0}, "latitude is outside -90 to 90"),
        ({"source": None}, "source is missing"),
        ({"listing_id": "0"}, "repeats an earlier row's listing_id"),
        ({"source": None, "country": "Peru"}, "country is not in its format; source is missing"),
    ],
)
def test_a_bad_row_is_set_aside_with_its_reason(change, reason):
    rows = listings({}, change, {})
    good, rejected = split_valid_rows(RAW_LISTINGS, rows)
    assert good.equals(rows[[0, 2]])
    assert [row.reason for row in rejected] == [reason]


def test_every_bad_row_is_found_however_many():
    good, rejected = split_valid_rows(RAW_LISTINGS, listings({}, *[{"phone": "x"}] * 3000))
    assert (good.height, len(rejected)) == (1, 3000)


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda rows: rows.drop("name"), "name is missing"),
        (lambda rows: rows.with_columns(rating=pl.lit("good")), "rating is String"),
        (lambda rows: rows.with_columns(stray=1), "stray is Int32"),
    ],
)
def test_a_wrong_shape_blocks(spoil, fault):
    with pytest.raises(ShapeError, match=fault):
        split_valid_rows(RAW_LISTINGS, spoil(listings({})))


@pytest.mark.parametrize(
    ("rows", "score"),
    [
        pytest.param(listings({}, {}), 1.0, id="whole"),
        pytest.param(listings({}, {"phone": None}), 0.875, id="a-blank"),
        pytest.param(listings({}, {"phone": "x"}), 0.5, id="a-bad-row"),
        pytest.param(listings(), 0.0, id="empty"),
    ],
)
def test_the_score_falls_as_listings_get_worse(make_run, rows, score):
    assert check_partition(make_run(), RAW_LISTINGS, StageOutput(rows), {}).score == score


def test_yield_counts_only_the_sites_that_were_read(make_run):
    found = {"method": "text", "source_url": "https://s0.example/", "confidence": 1.0}
    emails = EXTRACTED_EMAILS.frame(
        [{"site": "s0", "email": "a@s0.example", "fetched_at": NOW, **found}]
    )
    inputs = {"contact_pages": pages("ok", "ok", "dead"), "raw_listings": listings()}
    checked = check_partition(make_run(), EXTRACTED_EMAILS, StageOutput(emails), inputs)
    assert checked.parts == {"valid": 1.0, "yield": 0.5}


@pytest.mark.parametrize("table", [EXTRACTED_EMAILS, EXTRACTED_PHONES])
@pytest.mark.parametrize("is_listed", [True, False])
def test_a_site_need_not_repeat_its_listings_contact(make_run, table, is_listed):
    given = {"email": "a@s0.example"} if is_listed else {"phone": None}
    inputs = {"contact_pages": pages("ok"), "raw_listings": listings({"site": "s0", **given})}
    assert (
        check_partition(make_run(), table, StageOutput(table.frame()), inputs).passed is is_listed
    )


@pytest.mark.parametrize(
    ("statuses", "offline", "passed", "warning"),
    [
        (["ok", "dead"], False, True, None),
        (["ok", "dead"], True, True, None),
        (["ok", *["dead"] * 4], False, False, "score 0.20 is under 0.3: reach is 20%"),
        (["not_crawled"], True, None, None),
        (["ok", "melted"], True, False, "1 of 2 rows were quarantined"),
        ([], False, None, None),
    ],
)
def test_when_a_check_passes_warns_or_is_skipped(make_run, statuses, offline, passed, warning):
    run = make_run(options=RunOptions(offline=offline))
    checked = check_partition(run, CONTACT_PAGES, StageOutput(pages(*statuses)), {})
    assert (checked.passed, checked.warning) == (passed, warning)


def test_scores_accumulate_and_the_quarantine_is_replaced(make_run, warehouse):
    unreadable = RejectedRow("has no name", {"Firma": ""}, line=7)
    for output in (
        StageOutput(listings({}, {"phone": "x"})),
        StageOutput(listings({}, {}, {}), rejected=[unreadable]),
    ):
        with warehouse.transaction() as session:
            record_partition(session, check_partition(make_run(), RAW_LISTINGS, output, {}))
    assert warehouse.read(QUALITY_SCORES, "shops")["score"].to_list() == [0.5, 0.75]
    ((line, reason, content),) = warehouse.read(
        QUARANTINED_ROWS, "shops", ["line", "reason", "content"]
    ).rows()
    assert (line, reason, json.loads(content)) == (7, "has no name", {"Firma": ""})
