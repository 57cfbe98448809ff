import re

from playwright.sync_api import expect

from scrape_assets.operations.runs import RunStatus
from scrape_assets_tests.background_runs import foreign_run
from scrape_assets_tests.dashboard.browsing import (
    button,
    choose_from_menu,
    expect_problem,
    labelled,
    link,
    region,
)


def test_a_wrong_column_is_overridden_and_mistakes_show_beside_their_fields(
    visit, page, watch, service, add_campaign, tmp_path
):
    watch.expected_failures = {"409", "422"}
    add_campaign("taken")
    (tmp_path / "empty.csv").touch()
    (tmp_path / "Tea Rooms.csv").write_text("Name,Trading as,Phone\nT Ltd,Tansy,020 7946 0018\n")
    visit("/new")
    file, save = labelled(page, "Listings file"), button(page, "Save for later")
    name, preview = page.get_by_role("textbox", name="Name"), page.get_by_role("table")

    save.click()
    expect_problem(file, "Choose a file")
    file.set_input_files(tmp_path / "empty.csv")
    expect(page.get_by_role("alert")).to_contain_text("empty")

    file.set_input_files(tmp_path / "Tea Rooms.csv")
    page.get_by_role("combobox", name="Name").select_option("Trading as")
    page.get_by_role("textbox", name="Country").fill("gb")
    expect(preview).to_contain_text(re.compile(r"Tansy.*\+442079460018"))

    for wrong, problem in (("Not a slug", "lower-case"), ("taken", "already a campaign")):
        name.fill(wrong)
        save.click()
        expect_problem(name, problem)
        expect(name).to_be_focused()
    name.fill("")
    save.click()
    expect(labelled(page, "Status")).to_have_text("Not run yet")
    saved = service.campaigns.load("tea-rooms")
    assert (saved.region, saved.sources[0].columns) == ("GB", {"name": "Trading as"})


def test_a_search_a_template_and_a_recipe_each_make_a_campaign(visit, page, watch, service):
    watch.expected_failures = {"422"}
    save, status = button(page, "Save for later"), labelled(page, "Status")

    visit("/new?from=search")
    labelled(page, "In").fill("Texas")
    expect(page.get_by_text("Searches the whole of Texas, US")).to_be_visible()
    labelled(page, "In").fill("")
    labelled(page, "Find").fill("dentsit")
    labelled(page, "In").fill("Austin, TX")
    save.click()
    expect_problem(labelled(page, "Find"), "did you mean dentist")
    labelled(page, "Find").fill("dentist")
    button(page, "Add a place").click()
    page.keyboard.type("30.5,-97.7")
    labelled(page, "Radius in km").fill("2.5")
    save.click()
    expect(status).to_be_visible()
    (search,) = service.campaigns.load("dentist-austin-tx").sources
    assert (search.places, search.radius_km) == (("Austin, TX", "30.5,-97.7"), 2.5)

    visit("/new?from=template")
    page.get_by_role("radio", name="Hotels").check()
    labelled(page, "In").fill("Xqzzyville")
    save.click()
    expect_problem(labelled(page, "In"), "Xqzzyville")
    labelled(page, "In").fill("Austin, TX")
    labelled(page, "Country").fill("ZZZ")
    save.click()
    expect_problem(labelled(page, "Country"), "two-letter")
    labelled(page, "Country").fill("")
    labelled(page, "Runs").select_option("Every day")
    save.click()
    expect(status).to_be_visible()
    hotels = service.campaigns.load("hotels-austin-tx")
    assert (hotels.sources[0].find[0], hotels.schedule.cron) == ("hotel", "0 6 * * *")
    link(page, "Settings").click()
    expect(labelled(page, "Find 2")).to_have_value("guest house")
    expect(page.get_by_text("hotel and guest house and hostel in Austin")).to_be_visible()

    visit("/new?from=search")
    labelled(page, "Find").fill("стоматолог")
    labelled(page, "In").fill("Москва")
    expect(labelled(page, "Name")).to_have_attribute("placeholder", "stomatolog-moskva")
    save.click()
    expect(page.get_by_role("heading", name="stomatolog-moskva")).to_be_visible()

    visit("/new?from=recipe")
    page.get_by_role("radio", name="schema-org-directory").check()
    save.click()
    expect_problem(labelled(page, "Site"), "names no site: enter one under Site")
    page.get_by_role("radio", name="darwin-products").check()
    labelled(page, "Site").fill("https://shop.example")
    save.click()
    expect(link(page, "Items")).to_be_visible()
    assert service.campaigns.load("shop-example").sources[0].recipe == "darwin-products"


def test_a_campaign_is_scheduled_edited_started_cancelled_and_deleted(
    add_campaign, slow_start, visit, page, watch, service
):
    watch.expected_failures = {"404", "422"}
    add_campaign("shops", social_hosts=["friendwall.example"], crawl={"max_listed_pages": 7})
    visit("/")
    row = page.get_by_role("list", name="Campaigns")
    no_daemon = page.get_by_text("Schedules are not running.")
    expect(row).to_contain_text("By hand")
    expect(no_daemon).to_have_count(0)

    choose_from_menu(page, "shops", "Schedule…")
    labelled(page, "Runs").select_option("Every week")
    labelled(page, "Day").select_option("Friday")
    labelled(page, "Time").fill("07:30")
    labelled(page, "Time zone").select_option("Europe/Berlin")
    friday = re.compile(r"Fri, .*07:30 GMT\+[12]")
    expect(labelled(page, "Next runs").locator("time")).to_have_text([friday] * 3)
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(row.locator("time")).to_have_text([friday, re.compile("in ")])
    expect(no_daemon).to_be_visible()
    before = service.campaigns.load("shops")
    assert (before.schedule.cron, before.schedule.timezone) == ("30 7 * * 5", "Europe/Berlin")

    choose_from_menu(page, "shops", "Edit")
    expect(page.get_by_text("Fridays at 07:30 (Europe/Berlin)")).to_contain_text(friday)
    labelled(page, "Pages a site").fill("0")
    button(page, "Save changes").click()
    expect_problem(labelled(page, "Pages a site"), "Must be at least 1")
    labelled(page, "Pages a site").fill("9")
    labelled(page, "Sites that block, over (%)").fill("7")
    button(page, "Save changes").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    expected = before.model_dump()
    expected["crawl"]["max_pages"], expected["alerts"]["max_block_rate"] = 9, 0.07
    assert service.campaigns.load("shops").model_dump() == expected

    choose_from_menu(page, "shops", "Start with options…")
    page.get_by_role("checkbox", name="Offline").check()
    button(page.get_by_role("dialog"), "Start").click()
    expect(labelled(page, "Status")).to_have_text("Starting")
    assert service.queue.wanted("shops")[0].options.offline
    expect(page.get_by_role("dialog")).to_have_count(0)
    choose_from_menu(page, "shops", "Cancel run")
    expect(labelled(page, "Status")).to_have_text("Cancelled")

    choose_from_menu(page, "shops", "Delete…")
    button(page, "Delete").click()
    expect(page.get_by_text("No campaigns yet")).to_be_visible()
    assert service.campaigns.names() == []
    visit("/campaigns/shops")
    expect(page.get_by_text("There is nothing at this address")).to_be_visible()


def test_sources_are_added_and_removed(add_campaign, visit, page, watch, service, tmp_path):
    # The first source is a file on the server, which has no preview.
    watch.expected_failures = {"422"}
    add_campaign("shops")
    (tmp_path / "more.csv").write_text("Name\nTansy Tea Rooms\n")
    visit("/campaigns/shops/settings")
    save = button(page, "Save changes")
    expect(button(page, "Remove source 1")).to_have_count(0)

    for index, trade in ((2, "dentist"), (3, "florist")):
        button(page, "Add a search").click()
        labelled(region(page, f"Source {index}"), "Find").fill(trade)
        labelled(region(page, f"Source {index}"), "In").fill("Austin, TX")
    button(page, "Add a file").click()
    save.click()
    file = labelled(region(page, "Source 4"), "Listings file")
    expect_problem(file, "Choose a file")
    file.set_input_files(tmp_path / "more.csv")
    expect(page.get_by_role("table")).to_contain_text("Tansy")
    button(page, "Remove source 2").click()
    expect(labelled(region(page, "Source 2"), "Find")).to_have_value("florist")
    button(page, "Remove source 1").click()
    save.click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    search, upload = service.campaigns.load("shops").sources
    assert (search.find, upload.file.name) == (("florist",), "more.csv")


def test_a_run_that_another_launcher_started_is_followed_live(add_campaign, visit, page, service):
    add_campaign("shops")
    visit("/campaigns/shops")
    with foreign_run(service, "shops", "going"):
        service.runs.advance("going", "contact_pages", 120, 1320, 8.0)
        expect(region(page, "Current run").get_by_role("definition")).to_contain_text(
            ["Crawling sites", "120 of 1,320", "8 a second", "2 min 30 s"]
        )
        service.runs.add_message("going", "Reading shops.csv")
        service.runs.end("going", RunStatus.FAILED, error="the network is down")
    expect(page.get_by_role("alert")).to_contain_text("The last run failed. The network is down")

    link(page, "Runs").click()
    page.get_by_role("table", name="Runs").get_by_role("button").click()
    expect(region(page, "Messages")).to_contain_text("Reading shops.csv")
