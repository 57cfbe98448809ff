"""Reads the `console` blocks of a page, and types their commands as a reader would."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass

import psutil

from scrape_assets.core.settings import ENV_PREFIX
from scrape_assets_tests.keyboard import typed
from scrape_assets_tests.table_reference import ROOT

TUTORIAL = ROOT / "docs/tutorial.md"
SECOND_WEEK = "## The second week"


@dataclass(frozen=True)
class Step:
    command: str
    shown: str
    """The output on the page, where `...` stands for lines or for a part of one."""

    @property
    def is_ui(self):
        return self.command == "scrape-assets ui"


def steps_in(text):
    blocks = re.findall(r"^```console\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    parts = (each for block in blocks for each in re.split(r"(?m)^\$ ", block)[1:])
    return [Step(*each.replace("\\\n", "").split("\n", 1)) for each in parts]


def weeks():
    """The tutorial's steps before and after its second week begins."""
    first, second = TUTORIAL.read_text("utf-8").split(SECOND_WEEK)
    return steps_in(first), steps_in(second)


class Terminal:
    """Has only the given settings. What it leaves running ends with its `with` block."""

    def __init__(self, folder, settings):
        self.folder = folder
        self._environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith((ENV_PREFIX, "DAGSTER_", "AWS_"))
        } | settings
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            family = []
            if process.poll() is None:
                family = psutil.Process(process.pid).children(recursive=True)
                process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=60)
            process.kill()
            for survivor in psutil.wait_procs(family, timeout=10)[1]:
                survivor.kill()

    def start(self, command):
        program, *arguments = shlex.split(command)
        assert program == "scrape-assets", command
        process = subprocess.Popen(
            [sys.executable, "-m", "scrape_assets", *arguments],
            cwd=self.folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self._started.append(process)
        return process

    def run(self, command):
        """The command's output. `ui` stays running, and gives its output until it is all up."""
        if setting := re.fullmatch(r"export (\w+)=(\S+)", command):
            self._environment[setting[1]] = setting[2]
            return ""
        if command.endswith(".age"):
            return typed(2, *shlex.split(command)[1:], cwd=self.folder, env=self._environment)
        process, output = self.start(command), ""
        for line in process.stdout:
            output += line
            if line.startswith("Dagster UI: "):
                return output
        assert process.wait() == 0, f"$ {command}\n{output}"
        return output


def login_link(output):
    return re.search(r"^Dashboard: (\S+)", output, re.MULTILINE)[1]
