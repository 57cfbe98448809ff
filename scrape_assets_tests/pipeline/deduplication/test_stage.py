import json

import pytest

from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.deduplication.stage import deduplicate_leads
from scrape_assets.pipeline.validation.score import with_scores
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS, LEAD_MERGES, LEAD_REVIEWS
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS
from scrape_assets_tests.pipeline.deduplication.deduplicating import (
    MONDAY,
    OKAPI,
    TUESDAY,
    ZEPHYR,
    deduplicated,
    lead_ids,
    validated,
)

PHONE = {"phone": "+12025550140"}
ACROSS = {"deduplication": {"across_campaigns": True}}


def site(host):
    return {"website": f"https://{host}/", "site": host, "site_status": "ok"}


def column(output, name):
    return {"".join(ids): value for ids, value in output.rows["listing_ids", name].rows()}


@pytest.fixture
def deduplicate(make_run, store):
    return lambda **listings: deduplicated(make_run(), store, **listings)


def test_no_listings_give_empty_tables(make_run, store, tmp_path):
    crm = tmp_path / "crm.csv"
    crm.write_text("name,email\nOkapi,hi@okapi.example\n")
    deduplicated(make_run(name="other"), store, a=OKAPI)
    run = make_run(deduplication={"across_campaigns": True, "crm_file": crm})
    output = deduplicated(run, store)
    assert [rows.height for rows in (output.rows, *output.side_tables.values())] == [0] * 6


def test_a_place_found_by_two_searches_is_one_lead_with_both(deduplicate):
    place = {"name": "Pinecone Plumbing", "source": "google", "source_id": "p-501"}
    output = deduplicate(
        a=place | {"queries": ["plumber"]}, b=place | {"queries": ["boiler repair"]}
    )
    assert output.rows["queries"].to_list() == [["boiler repair", "plumber"]]


def test_branches_stay_apart_in_one_organisation_with_their_phone_flagged(deduplicate):
    chain = {"name": "Brightkettle Coffee", **PHONE, **site("www.brightkettle.example")}
    leads = deduplicate(
        a=chain | {"address": "14 Canal St", "city": "Eastmere"},
        b=chain | {"address": "902 Ridge Ave", "city": "Westmere"},
        c=chain | {"address": "5 Depot Sq", "city": "Northmere"},
    ).rows
    assert leads.height == 3
    assert leads["organisation_id"].n_unique() == 1
    assert leads["phone_is_shared"].all()


def test_organisations_need_more_than_a_name_or_a_social_host(deduplicate):
    social = {"website": "https://friendwall.example/x", "site_status": "social"}
    fields = {
        "a": {"name": "Okapi", **site("okapi.example")},
        "b": {"name": "Okapi", **site("shop.okapi.example")},
        "c": {"name": "Okapi"},
        "d": {"name": "Zephyr", **PHONE},
        "e": {"name": "Zephyr", **PHONE},
        "f": {"name": "Golden Dragon", **social},
        "g": {"name": "Golden Dragon", **social},
    }
    output = deduplicate(**{key: row | {"city": key * 3} for key, row in fields.items()})
    keys = output.rows.group_by("organisation_id").agg("listing_ids")["listing_ids"].to_list()
    found = sorted("".join(sorted(ids[0] for ids in group)) for group in keys)
    assert found == ["abc", "de", "f", "g"]


def test_a_renamed_business_goes_to_review(deduplicate):
    place = {"city": "Eastmere", "phone": "+12025550163"}
    output = deduplicate(
        a=place | {"name": "Sundial Motor Lodge", "address": "410 Quarry Road West"},
        b=place | {"name": "Thriftstay Inn", "address": "410 Quarry Rd W"},
    )
    (review,) = output.side_tables[LEAD_REVIEWS].to_dicts()
    assert {review["lead_id"], review["other_lead_id"]} == set(lead_ids(output).values())
    assert review["reason"] == "different names, same address, same phone"
    assert output.report["pairs_to_review"] == 1


def test_a_merged_lead_takes_the_best_of_each_field_and_says_whence(deduplicate, make_run):
    first = OKAPI | PHONE | site("old.example") | {"site_status": "dead", "name": "OKAPI BOOKS"}
    first |= {"email": "old@old.example", "email_status": "unknown", "email_kind": "named"}
    first |= {"rating": 4.5, "review_count": 90, "extra": '{"Owner": "Ann"}', "licence": "ODbL"}
    second = OKAPI | site("okapi.example") | {"postcode": "10001", "source": "osm"}
    second |= {"email": "hi@okapi.example", "email_status": "domain_accepts_mail"}
    second |= {"email_source_url": "https://okapi.example/contact", "last_seen": TUESDAY}
    second |= {"rating": 2.0, "review_count": 1, "extra": '{"Größe": "3"}'}
    output = deduplicate(a=first, b=second)
    (lead,) = output.rows.to_dicts()

    from_second = ("name", "postcode", "website", "site_status", "email", "email_source_url")
    assert [lead[field] for field in from_second] == [second[field] for field in from_second]
    assert (lead["phone"], lead["rating"], lead["email_kind"]) == (PHONE["phone"], 4.5, None)
    assert (lead["first_seen"], lead["last_seen"]) == (MONDAY, TUESDAY)
    assert (lead["sources"], lead["licences"]) == (["file", "osm"], ["ODbL"])
    assert json.loads(lead["extra"]) == {"Owner": "Ann", "Größe": "3"}
    sources = json.loads(lead["field_sources"])
    assert (sources["email"], sources["phone"], sources["latitude"]) == ("b", "a", None)
    assert lead["score"] == with_scores(output.rows, make_run().campaign.scoring)["score"][0] > 10
    (merge,) = output.side_tables[LEAD_MERGES].to_dicts()
    assert (merge["lead_id"], merge["reason"]) == (lead["lead_id"], "same name, same address")


def test_a_phone_found_on_a_shared_site_is_weaker_than_a_listed_one(deduplicate, warehouse):
    crawled = {**PHONE, "phone_source_url": "https://okapi.example/"}
    listings = {"a": OKAPI | crawled, "b": OKAPI | crawled | {"address": "80 Canal St"}}
    assert set(lead_ids(deduplicate(**listings))) == {"a", "b"}
    with warehouse.transaction() as session:
        listed = [
            {"listing_id": "a", **PHONE},
            {"listing_id": "b", "other_phones": [PHONE["phone"]]},
        ]
        session.write(RAW_LISTINGS, "shops", RAW_LISTINGS.frame(listed))
    assert set(lead_ids(deduplicate(**listings))) == {"ab"}


def test_row_order_changes_nothing(make_run):
    rows = validated(a=OKAPI, b=ZEPHYR, c=OKAPI | PHONE, d=ZEPHYR | {"name": "Zephyr"}, e={})
    first, second = (deduplicate_leads(make_run(), each).rows for each in (rows, rows.reverse()))
    assert first.sort("lead_id").equals(second.sort("lead_id"))


def test_ids_outlast_added_removed_and_returning_listings(deduplicate):
    first = lead_ids(deduplicate(m=OKAPI, z=ZEPHYR))
    assert lead_ids(deduplicate(a=OKAPI, m=OKAPI, z=ZEPHYR)) == {"am": first["m"], "z": first["z"]}
    assert lead_ids(deduplicate(z=ZEPHYR)) == {"z": first["z"]}
    assert lead_ids(deduplicate(a=OKAPI)) == {"a": first["m"]}


def test_the_older_id_survives_a_merge_and_both_return_after_a_split(deduplicate):
    deduplicate(m=OKAPI)
    apart = lead_ids(deduplicate(a=ZEPHYR, m=OKAPI))
    assert lead_ids(deduplicate(a=OKAPI, m=OKAPI)) == {"am": apart["m"]}
    assert lead_ids(deduplicate(a=ZEPHYR, m=OKAPI)) == apart


def test_two_leads_never_share_an_id(deduplicate):
    other = {"name": "Quillon Tiles", "address": "5 Depot Sq"}
    deduplicate(z=other)
    deduplicate(a=OKAPI, b=OKAPI)
    deduplicate(a=other, z=other)
    ids = lead_ids(deduplicate(a=ZEPHYR, b=OKAPI, z=other))
    assert len(set(ids.values())) == 3


def test_the_campaign_that_saw_a_business_first_keeps_it(make_run, store):
    old, new = make_run(name="old", **ACROSS), make_run(name="new", **ACROSS)
    later = {"first_seen": TUESDAY}
    for _ in range(2):
        kept = deduplicated(old, store, a=OKAPI, n={"name": "Nook"})
        marked = deduplicated(new, store, b=OKAPI | later, c=ZEPHYR, n={"name": "Nook"} | later)
        assert column(kept, "duplicate_of") == {"a": None, "n": None}
        ids = lead_ids(kept)
        expected = {"b": f"campaign:old/{ids['a']}", "c": None, "n": f"campaign:old/{ids['n']}"}
        assert column(marked, "duplicate_of") == expected
    assert deduplicated(make_run(name="new"), store, b=OKAPI | later).report["known_elsewhere"] == 0


def test_two_campaigns_that_run_at_once_do_not_both_drop_a_lead(make_run, store):
    runs = [make_run(name=name, **ACROSS) for name in ("one", "two")]
    for _ in range(3):
        outputs = [deduplicate_leads(run, validated(a=OKAPI)) for run in runs]
        for run, output in zip(runs, outputs, strict=True):
            store(run, DEDUPLICATED_LEADS, output)
    assert [output.report["known_elsewhere"] for output in outputs] == [0, 1]


def test_leads_in_the_crm_file_are_marked(make_run, store, tmp_path):
    crm = tmp_path / "crm.csv"
    crm.write_text(
        "Company,Street,City,Email,Website,Phone\n"
        "OKAPI BOOKS LTD,14 Canal Street,Eastmere,,okapi.example,\n"
        ",,,Hi@Zephyr.example,,\n"
        "Tarn Holdings,,,,www.tarn.example,\n"
        "Ann Lee,,,,,(202) 555-0140\n"
        "Quillon,,,,https://www.facebook.com/quillon,\n"
    )
    output = deduplicated(
        make_run(region="US", deduplication={"crm_file": crm}),
        store,
        a=OKAPI,
        b=ZEPHYR | {"email": "hi@zephyr.example"},
        c={"name": "Valley Tiles", **site("tarn.example")},
        d={"name": "Nook", **PHONE},
        e=OKAPI | {"address": "9 Ridge Ave", **site("okapi.example")},
        f={"name": "Sundial", "website": "https://www.facebook.com/sundial"},
    )
    assert column(output, "duplicate_of") == dict.fromkeys("abcd", "crm") | dict.fromkeys("ef")


def test_a_missing_crm_file_fails_the_stage(make_run, tmp_path):
    run = make_run(deduplication={"crm_file": tmp_path / "gone.csv"})
    with pytest.raises(InputError, match=r"gone\.csv"):
        deduplicate_leads(run, validated(a=OKAPI))
