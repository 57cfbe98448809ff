"""The fixed cost of the command: `python -m benchmarks.start_up`.

Times `--help`, and counts the CPU of `site`, and of a run of three of the demo's listings in an
empty data folder and then again. They reach only the demo's web, on loopback.
"""

import os
import resource
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from scrape_assets.core.settings import ENV_PREFIX
from scrape_assets.demo.world import demo_web

COMMAND = [sys.executable, "-m", "scrape_assets"]
HELPS = 20
RUNS = 5
ROWS = 3


def help_seconds():
    started = time.perf_counter()
    subprocess.run([*COMMAND, "--help"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def children_cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(web, folder, *arguments):
    inherited = {name: text for name, text in os.environ.items() if not name.startswith(ENV_PREFIX)}
    environment = {**inherited, **web.environment, f"{ENV_PREFIX}HOME": f"{folder}/home"}
    before = children_cpu_seconds()
    subprocess.run(
        [*COMMAND, *arguments], check=True, capture_output=True, cwd=folder, env=environment
    )
    return children_cpu_seconds() - before


def two_runs(web, flags):
    """The CPU seconds of a campaign's first run and of its second."""
    with TemporaryDirectory() as folder:
        replace(web, listings=web.listings[:ROWS]).write_listings(Path(folder, "tiny.csv"))
        return [cpu_seconds(web, folder, "run", "tiny.csv", *flags) for _ in range(2)]


def main():
    print(f"--help: {median(help_seconds() for _ in range(HELPS)):.2f} s, the median of {HELPS}")
    with demo_web() as web, TemporaryDirectory() as folder:
        url = web.listings[0]["Website"]
        site = median(cpu_seconds(web, folder, "site", url) for _ in range(RUNS))
        print(f"site: {site:.2f} CPU s, the median of {RUNS}")
        for name, flags in (("online", []), ("offline", ["--offline"])):
            firsts, seconds = zip(*(two_runs(web, flags) for _ in range(RUNS)), strict=True)
            print(
                f"{ROWS} listings, {name}: {median(firsts):.1f} CPU s in an empty data folder and"
                f" {median(seconds):.1f} on the second run, the medians of {RUNS}"
            )


if __name__ == "__main__":
    main()
