"""Accuracy and CPU time of `extract_contacts` on labelled pages, beside two PyPI extractors.

    python -m benchmarks.extraction_accuracy FOLDER [--pages N]

FOLDER holds ID.html.gz files and labels.jsonl, with a line for each page: `id`, `url`, `region`,
`emails`, `maybe` (addresses that count neither way) and `phones` (E.164 without faxes, or null).
The rivals come with the `bench` extra.

The published figures use pages from scrapinghub/webstruct (MIT), adbar/trafilatura (Apache-2.0),
Murrough-Foley/web-content-extraction-benchmark (CC-BY-4.0) and
scrapinghub/product-extraction-benchmark (MIT). Phones and some emails were labelled by webstruct's
annotators; the other labels are model-labelled.
"""

import argparse
import gzip
import json
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from email_scraper import scrape_emails
from extract_emails.data_extractors import EmailExtractor
from extract_emails.data_extractors.advanced_email_extractor import AdvancedEmailExtractor

from scrape_assets import extract_contacts
from scrape_assets.pages.markup import decode_page


@dataclass(frozen=True)
class Page:
    html: bytes
    url: str
    region: str | None
    emails: set[str]
    maybe: set[str]
    phones: set[str] | None


def load(folder: Path, limit: int | None) -> list[Page]:
    lines = (folder / "labels.jsonl").read_text("utf-8").strip().split("\n")
    return [
        Page(
            html=gzip.decompress((folder / f"{label['id']}.html.gz").read_bytes()),
            url=label["url"],
            region=label["region"],
            emails=set(label["emails"]),
            maybe=set(label["maybe"]),
            phones=None if label["phones"] is None else set(label["phones"]),
        )
        for label in map(json.loads, lines[:limit])
    ]


def our_emails(page: Page) -> list[str]:
    found = extract_contacts(page.html, url=page.url, region=page.region)
    return [email.address for email in found.emails]


def our_phones(page: Page) -> set[str]:
    found = extract_contacts(page.html, url=page.url, region=page.region)
    return {phone.number for phone in found.phones if phone.kind != "fax"}


def scores(pairs: Iterable[tuple[set[str], set[str]]]) -> str:
    """Precision, recall and F1 over (found, true) sets, pooled across pages."""
    hits = said = true = 0
    for found, expected in pairs:
        hits, said, true = hits + len(found & expected), said + len(found), true + len(expected)
    f1 = 2 * hits / max(said + true, 1)
    return f"P {hits / max(said, 1):.3f}  R {hits / max(true, 1):.3f}  F1 {f1:.3f}"


def report(name: str, extract: Callable[[Page], Iterable[str]], pages: list[Page]) -> None:
    pairs, failures, start = [], 0, time.process_time()
    for page in pages:
        try:
            found = {address.lower() for address in extract(page)}
        except ValueError:
            found, failures = set(), failures + 1
        pairs.append((found - page.maybe, page.emails))
    milliseconds = 1000 * (time.process_time() - start) / len(pages)
    print(f"{name:<16}{scores(pairs)}  {milliseconds:6.1f} CPU ms a page  {failures} raised")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, help="use only the first N pages")
    arguments = parser.parse_args()
    pages = load(arguments.folder, arguments.pages)
    size = sum(len(page.html) for page in pages) // len(pages) // 1000
    print(f"{len(pages)} pages of {size} KB on average; one pass each, first-use loading included")
    print("Targets: emails P 0.99 and R 0.97, phones F1 0.90, at most 5 CPU ms a page\n")
    report("scrape-assets", our_emails, pages)
    report("email-scraper", lambda page: scrape_emails(decode_page(page.html)), pages)
    default, advanced = EmailExtractor(), AdvancedEmailExtractor()
    report("extract-emails", lambda page: default.get_data(decode_page(page.html)), pages)
    report("  (advanced)", lambda page: advanced.get_data(decode_page(page.html)), pages)
    phones = [(our_phones(page), page.phones) for page in pages if page.phones is not None]
    print(f"\nphones          {scores(phones)}  on {len(phones)} pages")


if __name__ == "__main__":
    main()
