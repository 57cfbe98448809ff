import sqlite3
from contextlib import closing

import pytest

from scrape_assets.core.errors import StoreError
from scrape_assets.pipeline.validation.verdict_store import VerdictStore
from scrape_assets.pipeline.validation.verdicts import MailEvidence, Verdict


def test_verdicts_come_back_by_check_and_subject(home):
    verdicts = {
        f"d{n}.example": Verdict(MailEvidence.MX, ("a.example", f"{n}")) for n in range(1200)
    }
    VerdictStore(home).write("domain", verdicts)
    stored = VerdictStore(home).read("domain", ["other.example", *verdicts])
    assert {subject: verdict for subject, verdict, _ in stored} == verdicts
    assert list(VerdictStore(home).read("blocklist", list(verdicts))) == []


def test_a_newer_format_is_refused(home):
    store = VerdictStore(home)
    with closing(sqlite3.connect(store.path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="newer"):
        store.write("domain", {})


def test_a_damaged_file_is_named_with_its_remedy(home):
    store = VerdictStore(home)
    store.path.write_text("not a database, though long enough to pass for one")
    with pytest.raises(StoreError, match=r"verdicts\.sqlite is damaged: delete it"):
        store.write("domain", {})
