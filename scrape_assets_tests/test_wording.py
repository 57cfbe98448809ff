"""Every code that the pipeline stores has words in the dashboard.

Codes that the API's spec lists are held to this by TypeScript. These are the ones it leaves open.
"""

import re

import pytest

from scrape_assets.cli import progress
from scrape_assets.core.status import ChoiceReason, NoEmailReason, ThirdParty
from scrape_assets.orchestration import marts
from scrape_assets.orchestration.assets import LEAD_ASSETS, catalog_items
from scrape_assets.pages.emails.sighting import Method
from scrape_assets.pipeline.exports.selection import LeftOut
from scrape_assets.pipeline.validation.verdicts import MailEvidence
from scrape_assets_tests.table_reference import ROOT

WORDS = (ROOT / "dashboard/src/text/words.ts").read_text("utf-8")
# A step that builds two tables is named for the first.
STAGES = {min(each.keys).path[-1] for each in (*LEAD_ASSETS, catalog_items)} | {marts.STAGE}


def worded(names):
    tables = (
        re.findall(rf"const {name} = [^{{]*{{(.*?)^}}", WORDS, re.MULTILINE | re.DOTALL)[0]
        for name in names.split()
    )
    return set(re.findall(r"^  (\w+):", "".join(tables), re.MULTILINE))


@pytest.mark.parametrize(
    ("names", "codes"),
    [
        ("emailChoice", {*ChoiceReason, *(party.reason for party in ThirdParty)}),
        ("verdictReason", set(MailEvidence)),
        ("foundAs", {method.label for method in Method}),
        ("NO_EMAIL_REASONS", set(NoEmailReason)),
        ("leftOutReason", set(LeftOut)),
        ("stageName", STAGES),
    ],
)
def test_the_dashboard_words_every_code_and_no_other(names, codes):
    assert worded(names) == codes


def test_the_command_line_names_every_stage():
    assert set(progress._DOING) == STAGES
