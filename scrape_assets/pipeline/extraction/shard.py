"""Extraction on one shard: stored pages in, files of rows out."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from scrape_assets.core.errors import AbortError, os_errors
from scrape_assets.pages.neighbours import without_neighbours
from scrape_assets.pages.records import Email, Phone
from scrape_assets.pipeline.crawl.findings import findings_of, is_at_other_firm, text_of
from scrape_assets.pipeline.crawl.readings import ReadingOptions
from scrape_assets.pipeline.crawl.store import HOME, CrawlStore, SiteStore
from scrape_assets.pipeline.extraction.profiles import Row, fact_columns, people_rows
from scrape_assets.pipeline.identity.judgement import judge_listings
from scrape_assets.pipeline.identity.listing import Listing, parse_listings
from scrape_assets.pipeline.identity.site import ReadPage
from scrape_assets.pipeline.workers import Tick

ROW_KINDS = ("emails", "phones", "details", "matches", "people")
_SITES_PER_TICK = 10
# Another firm's address on a single ordinary page is mentioned, not given as the contact.
_MENTIONED = 0.6
Contact = TypeVar("Contact", Email, Phone)
_to_json = json.JSONEncoder(ensure_ascii=False).encode


class ReadingTask(NamedTuple):
    site: str
    region: str | None
    home: str
    others: list[str]
    ordinary: list[str]
    """Those of the others that are neither likely contact pages nor listed ones."""
    listings: str
    """A JSON array of the fields of each `Listing`, which takes far less memory than objects."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadingShard:
    tasks: tuple[ReadingTask, ...]
    options: ReadingOptions
    """Those that are the same for every page."""
    pages_folder: Path
    output: Path
    """The stem of the files to write."""

    def file(self, kind: str) -> Path:
        """JSON Lines, with times in microseconds since the epoch."""
        return self.output.with_suffix(f".{kind}.jsonl")


@dataclass(slots=True)
class ReadingReport:
    pages_read: int = 0
    pages_unreadable: int = 0


def read_shard(shard: ReadingShard, tick: Tick) -> ReadingReport:
    report = ReadingReport()
    with (
        os_errors(AbortError, f"cannot write to {shard.output.parent}"),
        CrawlStore(shard.pages_folder) as store,
        ExitStack() as stack,
    ):
        files = [stack.enter_context(shard.file(kind).open("wb")) for kind in ROW_KINDS]
        for count, task in enumerate(shard.tasks, 1):
            found = site_lines(task, store, shard.options, report)
            for file, lines in zip(files, found, strict=True):
                file.write(lines)
            if count % _SITES_PER_TICK == 0:
                tick(_SITES_PER_TICK)
    tick(len(shard.tasks) % _SITES_PER_TICK)
    return report


def site_lines(
    task: ReadingTask, store: SiteStore, options: ReadingOptions, report: ReadingReport
) -> list[bytes]:
    """A site's rows as JSON Lines, for each of `ROW_KINDS`."""
    listings = parse_listings(task.listings)
    pages = list(_read_pages(task, listings, store, options, report))
    judged = list(judge_listings(listings, pages, task.home))
    matches = (judgement.row(listing) for listing, judgement in judged)
    on_hosts = {url for _, judgement in judged for url in judgement.own_pages or ()}
    pages = [
        page._replace(found=without_neighbours(page.found, page.text()))
        if page.url in on_hosts
        else page
        for page in pages
    ]
    details = _detail_rows(pages, task.home, listings)
    people = people_rows(pages, judged) if options.with_people else ()
    tables = (_email_rows(pages, task.ordinary), _phone_rows(pages), details, matches, people)
    texts = (
        "".join(_to_json({"site": task.site, **row}) + "\n" for row in rows) for rows in tables
    )
    # A page's JSON can spell half a surrogate pair, which no table can hold.
    return [text.encode(errors="replace") for text in texts]


def _read_pages(
    task: ReadingTask,
    listings: list[Listing],
    store: SiteStore,
    options: ReadingOptions,
    report: ReadingReport,
) -> Iterator[ReadPage]:
    listed = {HOME, *(listing.website for listing in listings)}
    for key in (HOME, *task.others):
        if (copy := store.copy(task.site, key)) is None:
            continue
        try:
            own = options._replace(region=task.region, is_front=key in listed)
            found, about = findings_of(copy, own)
        except Exception:
            # One page that defeats the extractor must not cost the campaign its other leads.
            report.pages_unreadable += 1
        else:
            report.pages_read += 1
            text = cache(partial(text_of, copy))
            yield ReadPage(key or task.home, copy.url, found, about, text, copy.read_at)


def _email_rows(pages: list[ReadPage], ordinary: list[str]) -> Iterator[Row]:
    found = [(email.address, email, page) for page in pages for email in page.found.emails]
    refusing = {address for address, email, _ in found if email.no_solicitation}
    for best, evidence in _best_of_each(found):
        is_aside = any(evidence["page_urls"] == [url] for url in ordinary)
        if is_aside and is_at_other_firm(best.address, str(evidence["source_url"])):
            evidence["confidence"] = min(best.confidence, _MENTIONED)
        yield evidence | {
            "email": best.address,
            "snippet": best.snippet or None,
            "third_party": best.third_party,
            "no_solicitation": best.address in refusing,
        }


def _phone_rows(pages: list[ReadPage]) -> Iterator[Row]:
    found = [(phone.number, phone, page) for page in pages for phone in page.found.phones]
    for best, evidence in _best_of_each(found):
        yield evidence | {"phone": best.number, "extension": best.extension, "kind": best.kind}


def _best_of_each(found: list[tuple[str, Contact, ReadPage]]) -> Iterator[tuple[Contact, Row]]:
    """The most confident sighting of each value, and the columns that say where it was seen."""
    sightings: dict[str, list[tuple[Contact, ReadPage]]] = {}
    for value, contact, page in found:
        sightings.setdefault(value, []).append((contact, page))
    for seen in sightings.values():
        best, source = max(seen, key=lambda each: each[0].confidence)
        evidence: Row = {
            "method": best.method,
            "source_url": source.final_url,
            "page_urls": list(dict.fromkeys(page.url for _, page in seen)),
            "confidence": float(best.confidence),
            "fetched_at": round(source.read_at * 1e6),
        }
        yield best, evidence


def _detail_rows(pages: list[ReadPage], home: str, listings: list[Listing]) -> Iterator[Row]:
    if not pages:
        return
    business = next((page.found.business for page in pages if page.found.business), None)
    with_form = [page for page in pages if page.found.has_contact_form]
    links = dict.fromkeys(link for page in pages for link in page.found.social_links)
    yield {
        "title": pages[0].found.title if pages[0].url == home else None,
        "social_links": list(links),
        "contact_form_url": min(with_form, key=lambda page: page.url == home).final_url
        if with_form
        else None,
        **(asdict(business) if business else {}),
        **fact_columns(pages, home, listings),
    }
