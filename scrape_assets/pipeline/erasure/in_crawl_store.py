"""Erases forgotten contacts and expired pages from the crawl store."""

from datetime import datetime

from scrape_assets.core.home import Home
from scrape_assets.net.pace_store import SqlitePace, pace_path
from scrape_assets.pipeline.crawl.store import BUCKETS, CrawlStore, pages_folder
from scrape_assets.pipeline.crawl.withholding import withhold
from scrape_assets.suppression.blocklist import Blocklist


def erase_pages(home: Home, forgotten: Blocklist) -> int:
    """Apply `withhold` to everything stored, leaving no trace on disk; count the pages changed."""
    total = 0
    for bucket in range(BUCKETS):
        with CrawlStore(pages_folder(home)) as store:
            for site in store.sites(bucket):
                store.verify(site)
                record = store.record(site)
                copies = {key: store.copy(site, key) for key in record.pages}
                if changed := withhold(record, copies, forgotten):
                    store.save(record, copies)
                    total += changed
            # Also when nothing changed: an earlier copy, long replaced, may lie in a free page.
            store.compact(bucket)
    with SqlitePace(pace_path(home)) as pace:
        pace.compact()
    return total


def expire_pages(home: Home, before: datetime) -> int:
    """Delete the pages last read before a time, and count them."""
    total = 0
    with CrawlStore(pages_folder(home)) as store:
        for bucket in range(BUCKETS):
            if expired := store.expire(bucket, before.timestamp()):
                store.compact(bucket)
                total += expired
    return total


def pages_with(home: Home, contacts: Blocklist) -> list[str]:
    """The URLs of the stored pages that an erasure of `contacts` would change."""
    urls = []
    with CrawlStore(pages_folder(home)) as store:
        for site in (site for bucket in range(BUCKETS) for site in store.sites(bucket)):
            record = store.record(site)
            stored = {key: store.copy(site, key) for key in record.pages}
            kept = dict(stored)
            withhold(record, kept, contacts)
            urls += [
                copy.url
                for key, copy in stored.items()
                if copy and (key not in record.pages or kept.get(key) != copy)
            ]
    return sorted(urls)
