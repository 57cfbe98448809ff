"""The files that a run leaves follow opt-outs and bounces without another run."""

import pytest

from scrape_assets.pipeline.exports.stage import export_leads
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS
from scrape_assets_tests.leads_for_export import read_rows
from scrape_assets_tests.weeks.conftest import OKAPI, ZEPHYR, row_of

pytestmark = pytest.mark.no_cover


@pytest.fixture
def run(user, make_run):
    def run(*rows, slug="co"):
        user.run(*rows, file=f"{slug}.csv", slug=slug, offline=True)
        context = make_run(**user.store.campaigns.load(slug).model_dump(mode="json"))
        written = export_leads(context, user.warehouse.read(DEDUPLICATED_LEADS, slug))
        return [user.folder / path for path in written.rows["path"]]

    return run


def held(files):
    (rows,) = {tuple(sorted(map(row_of, read_rows(path)))) for path in files}
    return list(rows)


def test_an_opt_out_leaves_the_files_that_it_touches_and_no_others(user, run, cli):
    files, others = run(OKAPI, ZEPHYR), run(ZEPHYR, slug="other")
    others.append(user.export(to=files[0].with_name("mine.csv")).batch.path)
    before = [path.stat().st_mtime_ns for path in others]

    with user.store.campaigns.running("co"):
        cli("suppress", OKAPI["phone"])

    assert (len(files), held(files)) == (3, [row_of(ZEPHYR)])
    assert [path.stat().st_mtime_ns for path in others] == before
    cli("suppress", "--remove", OKAPI["phone"])
    assert held(files) == [row_of(OKAPI), row_of(ZEPHYR)]


def test_a_mention_in_another_lead_is_masked(run, cli):
    mentions = {
        "+12025550188": "(202) 555\u20110188",
        "joann@gmail.com": "Jo.Ann+x@googlemail.com",
        "bücher.example": "https://BÜCHER.example",
    }
    files = run(ZEPHYR | {f"note {n}": f"ask {each}" for n, each in enumerate(mentions.values())})
    for number, value in enumerate(mentions):
        cli("suppress", value)
        assert all("[suppressed]" in read_rows(path)[0][f"note {number}"] for path in files)


def test_a_bounce_changes_the_address_and_says_what_became_of_the_leads(run, cli):
    files = run(OKAPI | {"email": f"{OKAPI['email']}; jo@okapi.example"}, ZEPHYR)
    first = [email for _, email in held(files)]

    said = cli("suppress", "--bounced", *first).out

    assert "1 lead took another address; 1 left without one." in said
    (_, second), zephyr = held(files[:1])
    assert (second.endswith("@okapi.example"), second in first, zephyr[1]) == (True, False, "")


def test_a_forgotten_website_takes_its_lead_out(run, cli):
    files = run(OKAPI | {"website": "https://okapi.example"}, ZEPHYR)
    cli("forget", "okapi.example")
    assert held(files) == [row_of(ZEPHYR)]


def test_files_that_cannot_be_written_again_are_removed(user, run, cli):
    files = run(OKAPI, ZEPHYR)
    user.store.campaigns.path("co").write_text("sources: [")
    assert "keeps 1 lead out" in cli("suppress", OKAPI["email"]).out
    assert not any(path.exists() for path in files)
