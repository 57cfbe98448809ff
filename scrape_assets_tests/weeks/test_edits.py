import openpyxl
import pytest

from scrape_assets.core.campaign.model import parse_campaign
from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.errors import InputError
from scrape_assets.operations.campaigns import campaign_for_search, campaign_named
from scrape_assets.service import editing
from scrape_assets.service.lead_records import LeadQuery
from scrape_assets.service.leads import find_leads
from scrape_assets.service.reviews import decide
from scrape_assets_tests.stand_ins.businesses import Business
from scrape_assets_tests.stand_ins.overpass import Overpass
from scrape_assets_tests.weeks.conftest import OKAPI, ZEPHYR, row_of

pytestmark = pytest.mark.no_cover

KEPT = ("lead_id", "first_seen")


def kept(leads):
    return sorted(tuple(lead[name] for name in KEPT) for lead in leads)


@pytest.mark.parametrize("replace", [False, True])
def test_edits_take_and_the_leads_keep_their_ids_decisions_and_deliveries(user, replace):
    nook = {"name": "Nook Cafe", "city": "Eastmere", "phone": "+12025550199"}
    tansy = {"name": "Tansy Tea", "address": "3 Mill Street", "closed": "yes"}
    twin = ZEPHYR | {"name": "Zephyr Shoes Ltd", "email": "twin@zephyr.example"}
    user.run(OKAPI | {"name": "Okapi Boks"}, nook, tansy, ZEPHYR, twin)
    (merged,) = (lead for lead in user.leads() if len(lead["listing_ids"]) == 2)
    decide(user.store, "co", "split", *merged["listing_ids"])
    before = user.leads()
    assert len(user.new()) == 4

    after = user.run(
        twin | {"address": "920 Ridge Ave"},
        ZEPHYR | {"address": "920 Ridge Ave"},
        tansy | {"address": "3 Mill St", "closed": "no"},
        nook | {"phone": "+12025550103"},
        OKAPI | {"email": ""},
        replace=replace,
    )
    assert kept(after) == kept(before)
    assert [(lead["name"], lead["email"], lead["phone"], lead["address"]) for lead in after] == [
        ("Nook Cafe", None, "+12025550103", None),
        ("Okapi Books", None, OKAPI["phone"], OKAPI["address"]),
        ("Tansy Tea", None, None, "3 Mill St"),
        ("Zephyr Shoes", ZEPHYR["email"], ZEPHYR["phone"], "920 Ridge Ave"),
        ("Zephyr Shoes Ltd", twin["email"], ZEPHYR["phone"], "920 Ridge Ave"),
    ]
    assert user.new() == [("Tansy Tea", "")]


def test_a_row_that_is_gone_stays_but_gives_way_to_a_current_one(user):
    stale = OKAPI | {"name": "Okapi Books Ltd", "closed": "yes", "email": "wrong@okapi.example"}
    user.run(stale, OKAPI | {"email": ""}, ZEPHYR)
    okapi, zephyr = user.run(OKAPI | {"email": ""})
    assert (okapi["listed"], okapi["closed"], okapi["email"]) == (True, False, None)
    assert len(okapi["listing_ids"]) == 2
    assert zephyr["listed"] is False
    assert user.exported(listed=False) == [row_of(ZEPHYR)]


def test_among_current_sources_the_later_wins_a_tie(user):
    files = [
        {"file": user.write(OKAPI | {"address": street, "phone": phone}, name=f"{phone}.csv")}
        for street, phone in (("14 Canal Street", "+12025550101"), ("14 Canal St", "+12025550102"))
    ]
    for sources in (files, files[::-1]):
        (lead,) = user.run_campaign(parse_campaign({"name": "co", "sources": sources}))
        assert lead["phone"] == sources[1]["file"].stem


def test_the_same_ids_in_a_newer_file_are_other_leads_here_and_in_other_campaigns(user):
    first = [{"place_id": f"L-00{n}", "name": name} for n, name in enumerate(("Alder", "Birch"))]
    second = [{"place_id": f"L-00{n}", "name": name} for n, name in enumerate(("Cedar", "Dove"))]
    user.run(*first, file="a.csv")
    assert len(user.run(*second, file="b.csv")) == 4
    user.run(*second, file="b.csv", slug="other")
    assert user.lead("Cedar", "other")["listing_ids"] != user.lead("Alder")["listing_ids"]


def test_a_changed_search_takes_its_old_leads_out_of_the_exports(user, web, monkeypatch, told):
    austin, missed, dallas = (
        Business("Pecan Dental"),
        Business("Oak Dental", 1),
        Business("Elm Dental", 279, 90),
    )
    overpass = Overpass(web, [austin, missed, dallas])
    monkeypatch.setenv("SCRAPE_ASSETS_OVERPASS_URL", overpass.url)
    monkeypatch.setattr("scrape_assets.net.usage.sleep", lambda seconds: None)

    def search(*places, **options):
        source = {"find": "dentist", "in": places, "source": "osm"}
        user.run_campaign(
            campaign_for_search(user.store, [source], name="co", changes={}), **options
        )
        listed = find_leads(user.store, "co", LeadQuery(sort="name")).items
        assert (
            [lead.name for lead in listed]
            == user.exportable()
            == [name for name, _ in user.exported()]
        )
        return user.exportable()

    assert search("Austin, TX") == ["Oak Dental", "Pecan Dental"]
    overpass.businesses.remove(missed)
    assert search("Austin, TX", refresh=True) == ["Oak Dental", "Pecan Dental"]
    before = user.lead("Pecan Dental")
    assert search("Dallas, TX") == ["Elm Dental"]
    assert any(line.startswith("2 listings were found for a trade or a place") for line in told)
    assert user.export().batch.left_out == {"old_search": 2}
    assert len(user.exported(include=["old_search"])) == 3
    assert search("Dallas, TX", "Austin, TX") == ["Elm Dental", "Oak Dental", "Pecan Dental"]
    assert kept([user.lead("Pecan Dental")]) == kept([before])

    user.run_campaign(parse_campaign({"name": "co", "sources": [{"file": user.write(OKAPI)}]}))
    assert user.exportable() == ["Okapi Books"]


SEARCH = {"find": ["dentist"], "in": ["Austin, TX"]}
DIRECTORY = {"recipe": "schema-org-directory", "base_url": "https://members.example"}


@pytest.mark.parametrize(
    ("before", "given", "after"),
    [
        pytest.param([SEARCH, DIRECTORY], "fix.csv", [SEARCH, DIRECTORY, "fix.csv"], id="added"),
        pytest.param(["a.csv", SEARCH], "fix.csv", ["fix.csv", SEARCH], id="takes its place"),
        pytest.param(["a.csv", "b.csv"], "a.csv", ["a.csv", "b.csv"], id="one of them"),
        pytest.param(["a.csv", "b.csv"], "new/b.csv", ["a.csv", "new/b.csv"], id="same name"),
        pytest.param(["a.csv", "b.csv"], "c.csv", ["a.csv", "b.csv", "c.csv"], id="no one place"),
    ],
)
def test_a_file_takes_only_an_older_files_place(user, before, given, after):
    def campaign(sources):
        listed = [{"file": user.write(OKAPI, name=s)} if isinstance(s, str) else s for s in sources]
        return parse_campaign({"name": "co", "sources": listed, "schedule": {"cron": "0 6 * * 1"}})

    (user.folder / "new").mkdir()
    user.store.campaigns.save(campaign(before))
    path = user.write(OKAPI, name=given)
    changed = campaign_named(user.store, str(path), name="co", changes={}, source_changes={})
    assert changed == campaign(after)


def test_a_newer_file_inherits_what_fits_it(user, api):
    def workbook(name, sheet, *headers):
        book = openpyxl.Workbook()
        book.active.append(["name", "phone"])
        book.active.append(["A supplier", "+12025550150"])
        for row in (headers, ("Okapi Books", OKAPI["phone"], "Books")):
            (book[sheet] if sheet in book else book.create_sheet(sheet)).append(row[: len(headers)])
        book.save(user.folder / name)
        return name

    def source():
        return user.store.campaigns.load("co").sources[0]

    mapping = {"name": "Wer", "category": "Was"}
    reading = {"sheet": "Leads", "columns": mapping, "encoding": "cp1250"}
    user.run(file=workbook("a.xlsx", "Leads", "Wer", "phone", "Was"), reading=reading)
    (lead,) = user.run(file=workbook("b.xlsx", "Leads", "Wer", "phone", "Was"))
    assert (lead["category"], source().columns, source().sheet) == ("Books", mapping, "Leads")

    older = source().model_copy(update={"encoding": "cp1250"}).model_dump(mode="json")
    for encoding, inherited in (("utf-8", None), ("cp1250", "cp1250")):
        content = "Wer,phone\nKnihy Plzeň,+12025550101\n".encode(encoding)
        file = api.post("/uploads", files={"file": ("c.csv", content)}).json()["file"]
        reply = api.post("/uploads/successor", json={"source": {"file": file}, "older": older})
        heir = FileSource(**reply.json())
        assert (heir.columns, heir.encoding) == ({"name": "Wer"}, inherited)


def test_a_run_whose_mapping_has_lost_the_name_stores_nothing(user):
    rows = [{"Wer": each["name"], "phone": each["phone"]} for each in (OKAPI, ZEPHYR)]
    before = user.run(*rows, reading={"columns": {"name": "Wer"}})
    campaign = user.store.campaigns.load("co")
    renamed = [{"Wie": row["Wer"], "phone": row["phone"]} for row in rows]
    with pytest.raises(InputError, match="no column is read as the name"):
        user.run(*renamed, file="next.csv")
    assert user.store.campaigns.load("co") == campaign

    # A schedule or the Dagster UI starts the stage without that check.
    unmapped = editing.with_changes(campaign, {"sources.0.columns": None})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("scrape_assets_tests.weeks.conftest.check_sources", lambda *_: None)
        with pytest.raises(InputError, match="no column is read as the name"):
            user.run_campaign(unmapped)
    assert user.leads() == before
    assert len(user.run(file="next.csv", reading={"columns": {"name": ""}})) == 2


def test_a_list_without_names_can_stand_beside_one_with_them(user):
    files = [user.write({"phone": "+12025550150"}, name="numbers.csv"), user.write(OKAPI, ZEPHYR)]
    campaign = parse_campaign({"name": "co", "sources": [{"file": each} for each in files]})
    assert [len(user.run_campaign(campaign)) for _ in range(2)] == [3, 3]
