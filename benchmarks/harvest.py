"""Harvests n8n-shaped workflows from a loopback API that enforces its rate and fails at random.

It times the whole command, start-up and exports included, with the default settings. The server
answers 429 to any request that comes less than 1/rate seconds after the one before.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb

from benchmarks.harvest_site import TemplateApi
from scrape_assets.core.settings import ENV_PREFIX
from scrape_assets.demo.web import Web

RATE = 2
FAILING = 0.1
LATENCY = 0.02


def harvest(api, home):
    """The command's seconds, and the requests that the server saw."""
    environment = {
        key: value for key, value in os.environ.items() if not key.startswith(ENV_PREFIX)
    }
    environment |= {f"{ENV_PREFIX}HOME": str(home), f"{ENV_PREFIX}ALLOW_NETWORKS": "127.0.0.1/32"}
    with Web() as web:
        base_url = web.add("127.0.0.1", {"*": api})
        command = ["run", "--recipe", "n8n-templates", "--base-url", base_url]
        started = time.monotonic()
        ended = subprocess.run(
            [sys.executable, "-m", "scrape_assets", *command],
            env=environment,
            cwd=home.parent,
            capture_output=True,
            text=True,
        )
        if ended.returncode:
            sys.exit(ended.stderr)
        return time.monotonic() - started, web.log


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workflows", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    count = options.workflows
    api = TemplateApi(count, rate=RATE, failing=FAILING, latency=LATENCY, seed=options.seed)
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        seconds, requests = harvest(api, home)
        with duckdb.connect(home / "leads.duckdb", read_only=True) as database:
            sql = "SELECT count(*) FROM catalog_items WHERE json_exists(data, '$.workflow.nodes')"
            [(stored,)] = database.sql(sql).fetchall()
    allowed = count / RATE
    results = [
        (f"stored: {stored} of {count}", "at least 99%", stored >= 0.99 * count),
        (f"answered 429: {api.throttled}", "none", not api.throttled),
        (
            f"time: {seconds:.1f} s, {seconds / allowed - 1:.1%} over {allowed:.0f} s",
            "within 25% of one request a workflow at the rate",
            seconds <= 1.25 * allowed,
        ),
    ]
    print(__doc__)
    print(f"{RATE} requests a second, {FAILING:.0%} failing, {LATENCY * 1000:.0f} ms a reply")
    span = requests[-1].at - requests[0].at
    print(f"requests: {len(requests)}, of which {api.failed} were failed by the server")
    print(f"first request to last: {span:.1f} s; start-up and exports: {seconds - span:.1f} s")
    for figure, target, is_met in results:
        print(f"{figure} (target: {target}): {'met' if is_met else 'MISSED'}")
    sys.exit(not all(is_met for *_, is_met in results))


if __name__ == "__main__":
    main()
