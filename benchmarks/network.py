"""Healthy sites behind a narrow link, a shared address or a limited resolver.

Each row times `scrape-assets run` with default settings, against the same run tuned by hand. A site
counts as read if its lead has its email, with a mail server. The link needs Linux, root and `tc`.

    python -m benchmarks.network
    python -m benchmarks.network link --queue 2000ms --mtu 65536
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from scrape_assets.demo.dns import DnsServer, Records
from scrape_assets.demo.limits import RateLimit
from scrape_assets.demo.web import ANY, CannedReply, Web

LEAST_READ = 0.99
MOST_TIME = 1.5
RESOLVER_RATE = 50
_HERE = Records(a=["127.0.0.1"], mx=[(10, "mx.postroom.example")])
# Only Dagster's launchpad sets this rate, so the tuned run changes its default.
_SLOW_DNS = (
    "-c",
    "from scrape_assets.net.config import DnsConfig;"
    "DnsConfig.__init__.__kwdefaults__['queries_per_second'] = 48;"
    "from scrape_assets.cli.main import main; main()",
)
_READ = "select count(*) from deduplicated_leads where email_status = 'domain_accepts_mail'"


def page(request, size=0, delay=0):
    if request.path == "/robots.txt":
        return CannedReply("User-agent: *\nDisallow: /admin/\n", content_type="text/plain")
    links = "<a href='/contact'>Contact</a><a href='/about'>About</a>" if not size else ""
    shown = f"Write to info@{request.host}" if size or request.path == "/contact" else ""
    name = request.host.partition(".")[0]
    text = "<p>Fresh bread and cakes, baked every morning.</p>" * max(size // 50, 10)
    return CannedReply(f"<title>{name}</title>{links}<p>{shown}</p>{text}</html>", delay=delay)


def run(name, sites, route, settings=(), resolver_limit=None, program=("-m", "scrape_assets")):
    """Print one run's figures, and return its seconds and the share of sites read."""
    with (
        TemporaryDirectory() as folder,
        Web() as web,
        DnsServer(fallback=lambda name: _HERE, limit=resolver_limit) as dns,
    ):
        web.add(ANY, {ANY: route})
        with Path(folder, "shops.csv").open("w", newline="") as file:
            rows = ([f"Shop{n}", web.url(f"shop{n}.example")] for n in range(sites))
            csv.writer(file).writerows([["name", "website"], *rows])
        given = {"HOME": "home", "DNS_SERVERS": dns.setting, "ALLOW_NETWORKS": "127.0.0.0/8"}
        env = {k: v for k, v in os.environ.items() if not k.startswith("SCRAPE_ASSETS_")}
        env |= {f"SCRAPE_ASSETS_{k}": v for k, v in (given | dict(settings)).items()}
        started = time.monotonic()
        command = [sys.executable, *program, "run", "shops.csv"]
        done = subprocess.run(command, env=env, cwd=folder, capture_output=True, text=True)
        seconds = time.monotonic() - started
        if done.returncode:
            sys.exit(done.stdout + done.stderr)
        with duckdb.connect(Path(folder, "home", "leads.duckdb"), read_only=True) as leads:
            [(read,)] = leads.sql(_READ).fetchall()
            [(crawl, errors)] = leads.sql("select seconds, errors from crawl_reports").fetchall()
    print(
        f"{name:32} {read:,} of {sites:,} read in {seconds:5.1f} s (crawl {crawl:.0f} s)."
        f" Failed attempts: {json.loads(errors) or 'none'}",
        flush=True,
    )
    return seconds, read / sites


def link(arguments):
    if not arguments.is_confined:
        command = ["unshare", "--net", sys.executable, "-m", __spec__.name, "link", "--confined"]
        options = ["--rate", arguments.rate, "--queue", arguments.queue, "--mtu", arguments.mtu]
        return subprocess.run([*command, *options], check=False).returncode == 0
    shaping = f"tbf rate {arguments.rate} burst 128kb latency {arguments.queue}"
    for command in (
        f"ip link set lo mtu {arguments.mtu} up",
        f"tc qdisc add dev lo root {shaping}",
    ):
        subprocess.run(command.split(), check=True)

    def route(request):
        return page(request, size=80_000)

    ours = run(f"{arguments.rate} link", 1000, route)
    return judge(ours, run("  100 sites at once", 1000, route, {"SITES_AT_ONCE": "100"})[0])


def address(_):
    def limited():
        limit = RateLimit(30)
        return lambda request: page(request) if limit.allows() else CannedReply(status=429)

    ours = run("One address, 30 requests a second", 300, limited())
    return judge(ours, run("  12 sites at once", 300, limited(), {"SITES_AT_ONCE": "12"})[0])


def resolver(_):
    ours = run("Resolver, 50 queries a second", 1000, page, (), RateLimit(RESOLVER_RATE))
    tuned = run("  48 queries a second", 1000, page, (), RateLimit(RESOLVER_RATE), _SLOW_DNS)
    return judge(ours, tuned[0])


def slow_sites(_):
    """The opposite case: nothing is congested, and holding back would only cost time."""
    _, read = run("Sites that answer after 4 s", 2000, lambda request: page(request, 20_000, 4))
    return read >= LEAST_READ


def judge(ours, tuned_seconds):
    seconds, read = ours
    is_met = read >= LEAST_READ and seconds <= MOST_TIME * tuned_seconds
    verdict = "met" if is_met else "MISSED"
    print(f"  {seconds / tuned_seconds:.2f}x the time (target: {MOST_TIME}x): {verdict}")
    return is_met


def main():
    rows = {row.__name__: row for row in (link, address, resolver, slow_sites)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(rows))
    parser.add_argument("--rate", default="8mbit")
    parser.add_argument("--queue", default="200ms", help="how much the link holds before it drops")
    parser.add_argument("--mtu", default="1500")
    parser.add_argument(
        "--confined", dest="is_confined", action="store_true", help=argparse.SUPPRESS
    )
    arguments = parser.parse_args()
    verdicts = [rows[name](arguments) for name in arguments.rows or rows]
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
