"""Verdicts kept between runs and campaigns, so that no server is asked the same thing twice."""

import hashlib
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from scrape_assets.core.home import Home
from scrape_assets.core.sqlite import Database
from scrape_assets.pipeline.validation.verdicts import MailEvidence, Verdict

SCHEMA = (
    """
    CREATE TABLE IF NOT EXISTS verdicts (
        kind TEXT NOT NULL,
        subject TEXT NOT NULL,
        evidence TEXT NOT NULL,
        mail_hosts TEXT NOT NULL,
        checked_at REAL NOT NULL,
        PRIMARY KEY (kind, subject)
    )
    """,
)

Check = Literal["domain", "mailbox", "blocklist"]


class VerdictStore:
    """A SQLite file that several runs may use at once. It never holds an address."""

    def __init__(self, home: Home) -> None:
        self.path = home.folder("cache") / "verdicts.sqlite"

    def read(self, check: Check, subjects: Sequence[str]) -> Iterator[tuple[str, Verdict, float]]:
        """Each subject that has a verdict, with that and its time in seconds since the epoch."""
        by_key = {_key(check, each): each for each in subjects}
        sql = (
            "SELECT subject, evidence, mail_hosts, checked_at FROM verdicts"
            " WHERE kind = ? AND subject IN (SELECT value FROM json_each(?))"
        )
        with Database(self.path, SCHEMA) as database:
            rows = database.execute(sql, check, json.dumps(list(by_key)))
        for key, evidence, hosts, checked_at in rows:
            yield by_key[key], Verdict(MailEvidence(evidence), tuple(hosts.split())), checked_at

    def write(
        self, check: Check, verdicts: Mapping[str, Verdict], *, is_stale: bool = False
    ) -> None:
        """Stale verdicts serve offline runs only."""
        now = 0 if is_stale else time.time()
        rows = (
            (check, _key(check, subject), verdict.evidence, " ".join(verdict.mail_hosts), now)
            for subject, verdict in verdicts.items()
        )
        with Database(self.path, SCHEMA) as database, database.transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?)", rows)


def _key(check: Check, subject: str) -> str:
    return hashlib.sha256(subject.encode()).hexdigest() if check == "mailbox" else subject
