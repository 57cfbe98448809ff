"""What the strain trials share: the real command in a process of its own, and what it stored."""

import multiprocessing
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from tempfile import NamedTemporaryFile

import duckdb
import psutil

from scrape_assets.cli.main import main
from scrape_assets.core.settings import ENV_PREFIX

_SAMPLE_SECONDS = 0.05
# The discard port on loopback, so that no trial can reach a real resolver.
_NO_RESOLVER = {f"{ENV_PREFIX}DNS_SERVERS": "127.0.0.1:9"}
_PRELOADED = ["scrape_assets.service.runs", "scrape_assets.orchestration.definitions"]
START_UP = "start_up"


@dataclass
class Span:
    seconds: float = 0.0
    peak_bytes: int = 0


@dataclass
class Measured:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    stages: dict[str, Span] = field(default_factory=dict)

    @property
    def peak_bytes(self):
        return max(span.peak_bytes for span in self.stages.values())


class Command:
    """`scrape-assets run ARGUMENTS --name CAMPAIGN`, started at once on the data folder `home`."""

    def __init__(self, home, campaign, *arguments, environment=None):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(ENV_PREFIX)}
        settings = {**_NO_RESOLVER, **(environment or {}), f"{ENV_PREFIX}HOME": str(home)}
        self._home, self._campaign, self._started = Path(home), campaign, time.time()
        self._stage = START_UP
        self._errors = NamedTemporaryFile("r", encoding="utf-8")  # noqa: SIM115
        words = ["run", *map(str, arguments), "--name", campaign]
        self.process = self._start(words, inherited | settings)

    def _start(self, words, environment):
        with Path(self._errors.name).open("w") as errors:
            return subprocess.Popen(
                [sys.executable, "-m", "scrape_assets", *words],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )

    def status(self):
        """Its exit status, or None while it runs."""
        return self.process.poll()

    def stage(self):
        # Only reads: opening the run store as the package does would help a run to create it.
        address = f"{(self._home / 'state' / 'state.sqlite').as_uri()}?mode=ro"
        since = datetime.fromtimestamp(self._started, UTC).isoformat()
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as runs:
            sql = "SELECT stage FROM runs WHERE campaign = ? AND started_at >= ?"
            for (stage,) in runs.execute(sql, [self._campaign, since]):
                self._stage = stage or START_UP
        return self._stage

    def resident_bytes(self):
        """Of the command and its workers."""
        with suppress(psutil.Error):
            parent = psutil.Process(self.process.pid)
            return sum(each.memory_info().rss for each in (parent, *parent.children(True)))
        return 0

    def finish(self):
        """Its exit status and what it wrote to stderr."""
        while self.status() is None:
            time.sleep(_SAMPLE_SECONDS)
        with self._errors:
            return self.status(), self._errors.read()

    def measure(self):
        """Follow a run that must succeed to its end."""
        result, before, last = Measured(), os.times(), self._started
        while self.status() is None:
            span = result.stages.setdefault(self.stage(), Span())
            span.peak_bytes = max(span.peak_bytes, self.resident_bytes())
            time.sleep(_SAMPLE_SECONDS)
            now = time.time()
            span.seconds, last = span.seconds + now - last, now
        status, errors = self.finish()
        if status:
            raise SystemExit(f"The run failed:\n{errors}")
        result.seconds = last - self._started
        result.cpu_seconds = sum(os.times()[2:4]) - sum(before[2:4])
        return result


class ForkedCommand(Command):
    """The same, from a process that has done the imports, which are most of a small run."""

    def _start(self, words, environment):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_PRELOADED)
        process = context.Process(target=_main, args=(words, environment, self._errors.name))
        process.start()
        return process

    def status(self):
        return self.process.exitcode

    def resident_bytes(self):
        """Not measured, since much of it is shared."""
        return 0


def _main(words, environment, errors):
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(os.open(errors, os.O_WRONLY), 2)
    sys.argv[1:] = words
    main()


def published_rows(home, sql, *params):
    """Read as a user would, with no help from the package."""
    with duckdb.connect(Path(home, "leads.duckdb"), read_only=True) as connection:
        return connection.execute(sql, params).fetchall()
