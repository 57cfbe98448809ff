"""What people and facts add to extraction's CPU: `python -m benchmarks.profile_cost FOLDER`.

FOLDER is as for `benchmarks.site_accuracy`. Each site's home page and likely contact pages go from
their stored form to their rows, as they are and with people and facts taken out.
"""

import gzip
import json
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch
from urllib.parse import urlsplit

from benchmarks.site_accuracy import answer
from scrape_assets.pages.page import extract_contacts
from scrape_assets.pages.people import lines, names, roles, vocabulary
from scrape_assets.pages.profile import Profile
from scrape_assets.pipeline.crawl.readings import ReadingOptions
from scrape_assets.pipeline.crawl.store import HOME, PageCopy, pack
from scrape_assets.pipeline.extraction.shard import ReadingReport, ReadingTask, site_lines

ROUNDS = 9
LIKELY_PAGES = 3
_CACHES = (vocabulary.plain, names.candidates, roles.read_role, lines._shown)
_WITHOUT = {
    "crawl.readings.read_profile": lambda *_, **__: Profile(),
    "extraction.shard.people_rows": lambda *_: (),
    "extraction.shard.fact_columns": lambda *_: {},
}


def stored_site(folder, label):
    saved = json.loads(gzip.decompress((folder / f"{label['id']}.json.gz").read_bytes()))
    home, copies = f"https://{label['host']}/", {}

    def store(key, url):
        html = answer(saved, SimpleNamespace(path=urlsplit(url).path))
        if isinstance(html, str):
            copies[key] = PageCopy(url, 0, "page", "text/html", None, None, pack(html.encode()))
        return html

    for url in extract_contacts(store(HOME, home), url=home).links[:LIKELY_PAGES]:
        store(url, url)
    listings = json.dumps([{"listing_id": "1", "website": home, "name": label["name"]}])
    task = ReadingTask(label["host"], label["country"], home, [*copies][1:], [], listings)
    return task, SimpleNamespace(copy=lambda site, key: copies.get(key))


def one_round(sites):
    """Each site's CPU seconds, as its share of the mean for a page."""
    for cache in _CACHES:
        cache.cache_clear()
    report, seconds = ReadingReport(), []
    for task, store in sites:
        started = time.process_time()
        site_lines(task, store, ReadingOptions(None), report)
        seconds.append(time.process_time() - started)
    return [each / report.pages_read for each in seconds]


def milliseconds_a_page(rounds):
    """A site's best time is the least disturbed by the machine's other work."""
    return 1000 * sum(map(min, zip(*rounds, strict=True)))


def main():
    folder = Path(sys.argv[1])
    labels = map(json.loads, (folder / "labels.jsonl").read_text("utf-8").strip().split("\n"))
    sites = [stored_site(folder, label) for label in labels]
    whole, bare = [], []
    for _ in range(ROUNDS):
        whole.append(one_round(sites))
        with ExitStack() as patches:
            for name, stand_in in _WITHOUT.items():
                patches.enter_context(patch(f"scrape_assets.pipeline.{name}", stand_in))
            bare.append(one_round(sites))
    whole, bare = milliseconds_a_page(whole), milliseconds_a_page(bare)
    print(f"{whole:.2f} ms a page, {bare:.2f} without people and facts: {whole / bare - 1:+.0%}")


if __name__ == "__main__":
    main()
