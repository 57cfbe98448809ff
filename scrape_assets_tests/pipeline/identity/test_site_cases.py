"""Small invented sites, each with its listing and the right lead. The cases are model-written."""

import json
import re
from pathlib import Path

import pytest

from scrape_assets.demo.web import CannedReply

LINES = Path(__file__).with_name("site_cases.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", LINES, ids=lambda line: "{id}-{kind}".format(**json.loads(line)))
def test_the_lead_is_right(leads_of, web, line):
    hosts = "|".join(re.escape(url.partition("/")[0]) for url in json.loads(line)["pages"])
    case = json.loads(re.sub(rf"https?://({hosts})/", rf"http://\1:{web.port}/", line))
    for url, page in case["pages"].items():
        host, _, path = url.partition("/")
        fields = {"body": page} if isinstance(page, str) else page
        if path.endswith(".js"):
            fields["content_type"] = "text/javascript"
        web.add(host, {f"/{path}": CannedReply(**fields)})
    (lead,) = leads_of(case["listing"], crawl={"render": False})
    assert {column: lead[column] for column in case["expect"]} == case["expect"]
