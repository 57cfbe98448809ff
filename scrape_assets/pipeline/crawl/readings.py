"""What a page says, extracted as it is crawled and kept with its copy.

The crawl needs most of it anyway, and has the processor to spare while it waits for the network.
A reading holds only for the options and the code that made it; any other extracts the page anew.
"""

import hashlib
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import phonenumbers
import zstandard
from pydantic import TypeAdapter

from scrape_assets.pages.document import Document
from scrape_assets.pages.page import contacts_without_links
from scrape_assets.pages.profile import read_profile
from scrape_assets.pages.records import Contacts
from scrape_assets.pages.self_description import SelfDescription, describe
from scrape_assets.pages.structured import StructuredData
from scrape_assets.pipeline.crawl.store import PageCopy, pack

Findings = tuple[Contacts, SelfDescription]
_AS_JSON: TypeAdapter[Findings] = TypeAdapter(Findings)


class ReadingOptions(NamedTuple):
    region: str | None
    decode: bool = True
    is_front: bool = True
    """Whether it is the home page, or one that a listing names."""
    with_people: bool = True


def read_page(document: Document, body: bytes, options: ReadingOptions) -> Findings:
    region, decode, is_front, with_people = options
    data = StructuredData(document)
    found = contacts_without_links(document, data, region, decode=decode)
    profile = read_profile(
        document, data, found, body, region=region, is_front=is_front, with_people=with_people
    )
    return found, replace(describe(document, found, body, is_front=is_front), profile=profile)


def with_reading(copy: PageCopy, findings: Findings, options: ReadingOptions) -> PageCopy:
    return copy._replace(reading=_label(options) + pack(_AS_JSON.dump_json(findings)))


def kept_reading(copy: PageCopy, options: ReadingOptions) -> Findings | None:
    label = _label(options)
    if not (copy.reading and copy.reading.startswith(label)):
        return None
    try:
        return _AS_JSON.validate_json(zstandard.decompress(copy.reading[len(label) :]))
    except (zstandard.ZstdError, MemoryError, ValueError):
        return None


@cache
def _label(options: ReadingOptions) -> bytes:
    return hashlib.sha256(repr(options).encode() + _code_digest()).digest()[:16]


@cache
def _code_digest() -> bytes:
    digest = hashlib.sha256(phonenumbers.__version__.encode())
    for package in ("scrape_assets.pages", "scrape_assets.core"):
        for path in sorted(Path(str(files(package))).rglob("*")):
            if path.is_file() and path.suffix != ".pyc":
                digest.update(path.read_bytes())
    return digest.digest()
