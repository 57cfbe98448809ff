"""Every code that the pipeline stores has words in the dashboard.

Codes that the API's spec lists are held to this by TypeScript. These are the ones it leaves open.
"""

import inspect
import re

import pytest

from scrape_assets.cli import progress
from scrape_assets.orchestration import marts
from scrape_assets.orchestration.assets import LEAD_ASSETS, catalog_items
from scrape_assets.pages.emails import ownership as page_ownership
from scrape_assets.pages.emails import reader
from scrape_assets.pages.emails.sighting import Method
from scrape_assets.pipeline.exports.selection import LeftOut
from scrape_assets.pipeline.validation import choice, ownership, providers
from scrape_assets.pipeline.validation.verdicts import MailEvidence
from scrape_assets_tests.table_reference import ROOT

WORDS = (ROOT / "dashboard/src/text/words.ts").read_text("utf-8")
# A step that builds two tables is named for the first.
STAGES = {min(each.keys).path[-1] for each in (*LEAD_ASSETS, catalog_items)} | {marts.STAGE}


def worded(name):
    (entries,) = re.findall(rf"const {name} = [^{{]*{{(.*?)^}}", WORDS, re.MULTILINE | re.DOTALL)
    return set(re.findall(r"^  (\w+):", entries, re.MULTILINE))


def codes_given_by(*code):
    """The texts that this code returns, assigns or puts into a column."""
    giving = r'(?:return |else |= |lit\(|fill_null\()"([a-z_]+)"(?![.(])'
    return {found for each in code for found in re.findall(giving, inspect.getsource(each))}


def candidate_reasons():
    parties = codes_given_by(page_ownership, reader._structured_addresses, providers.known_outsider)
    return {
        *ownership.TIES,
        *codes_given_by(ownership, choice.choose_emails),
        *(choice._ANOTHER_BRANCH, choice.NoEmailReason.UNDELIVERABLE),
        *(f"third_party_{party}" for party in (*parties, *page_ownership._CUES)),
    }


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("emailChoice", candidate_reasons()),
        ("verdictReason", set(MailEvidence)),
        ("foundAs", {method.label for method in Method}),
        ("NO_EMAIL_REASONS", {*choice.NoEmailReason, "forgotten", "expired"}),
        ("leftOutReason", set(LeftOut)),
        ("stageName", STAGES),
    ],
)
def test_the_dashboard_words_every_code_and_no_other(name, codes):
    assert worded(name) == codes


def test_the_command_line_names_every_stage():
    assert set(progress._DOING) == STAGES
