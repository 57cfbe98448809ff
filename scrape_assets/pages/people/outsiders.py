"""Tells the people that a page merely quotes, credits or remembers from those who work there."""

import re
from functools import cached_property
from itertools import islice

from parsel import Selector

from scrape_assets.pages.document import Document
from scrape_assets.pages.people.lines import Place
from scrape_assets.pages.people.roles import has_role
from scrape_assets.pages.people.vocabulary import listed, phrase, plain

_PAST, _CREDIT, _OUTSIDERS, _INSIDERS, _PRAISE = map(
    phrase, ("past", "credit", "outsiders", "insiders", "praise")
)
_SAMPLES = listed("names", "samples")
_HEADING_LENGTH = 60
_LINES_TO_A_HEADING = 25
_CREDIT_LINES = 3
# Whoever started a business before 1975 seldom still runs it.
_LONG_AGO = re.compile(r"\b(?:1[6-8]\d\d|19[0-6]\d|197[0-4])\b")
_LIFE = re.compile(r"†|✝|\(\s*1\d{3}\s*[-–]\s*\d{4}\s*\)")
_QUOTED = re.compile(r"""^["“„«].{30,}|.{30}["”“»]\W?$|[★⭐]""")
_BOX_WORDS = ("testimon", "review", "comment-", "byline", "post-author", "author-", "kundenstimm")
_BOXES = re.compile(r"testimon|(?<![a-z])review|comment-(?:body|author)|byline|author-|kundenstimm")
_LARGEST_BOX = 0.8


class Outsiders:
    def __init__(self, document: Document) -> None:
        self._document = document

    def includes(self, place: Place) -> bool:
        name = place.candidate.name.full
        return (
            plain(name) in _SAMPLES
            or _is_credited(place)
            or _signs_praise(place)
            or self._is_only_in_boxes(name)
        )

    def _is_only_in_boxes(self, name: str) -> bool:
        count = self._boxed.count(_squashed(name))
        return bool(count) and count >= self._whole.count(_squashed(name))

    @cached_property
    def _whole(self) -> str:
        return _squashed(self._document.text)

    @cached_property
    def _boxed(self) -> str:
        """The text of testimonials, comments and bylines. Only a tree shows where those end."""
        markup = self._document.markup
        if not self._document.searchable_markup.holds(*_BOX_WORDS):
            return ""
        marks = [at for word in _BOX_WORDS if (at := markup.find(word, markup.find("<body"))) > 0]
        rest = markup[max(markup.rfind("<", 0, min(marks, default=0)), 0) :]
        root = Selector(text=rest.encode(errors="replace").decode(), type="html").root
        texts, inside = [], set()
        for box in root.iter("div", "section", "article", "li", "span", "p", "blockquote"):
            if box not in inside and _BOXES.search(f"{box.get('class')} {box.get('id')}"):
                text = _squashed("".join(box.itertext()))
                if len(text) < _LARGEST_BOX * len(self._whole):
                    texts.append(text)
                    inside.update(box.iter())
        return "\n".join(texts)


def _squashed(text: str) -> str:
    return plain(text).replace(" ", "")


def is_past(place: Place) -> bool:
    """Whether the page says that the person has died, left, or began too long ago."""
    text = f"{place.sentence} {place.following[:_HEADING_LENGTH] if place.is_alone else ''}"
    near = f"{place.before[-40:]} {place.after[:60] or text[-_HEADING_LENGTH:]}"
    return bool(_LIFE.search(text) or _LONG_AGO.search(text) or _PAST.search(plain(near)))


def _is_credited(place: Place) -> bool:
    above = islice(place.lines_above(), _CREDIT_LINES) if len(place.before) < 30 else ()
    labels = [line for line in above if len(line) < _HEADING_LENGTH]
    is_byline = plain(place.before) in ("by", "von", "par", "por", "di", "door")
    near = [place.before[-_HEADING_LENGTH:], place.after[:30], *labels]
    near += [place.following[:_HEADING_LENGTH]] if place.is_alone else []
    is_holder = place.before.endswith("©")
    return is_byline or is_holder or any(_CREDIT.search(plain(text)) for text in near)


def _signs_praise(place: Place) -> bool:
    if place.opens_line:
        is_prose = len(place.previous) > _HEADING_LENGTH
        if _QUOTED.search(place.previous) or (is_prose and _PRAISE.search(plain(place.previous))):
            return True
    elif _QUOTED.search(place.before.rstrip("–—- ")):
        return True
    passed: list[str] = []
    for line in islice(place.lines_above(), _LINES_TO_A_HEADING):
        heading = plain(line) if len(line) < _HEADING_LENGTH else ""
        if _OUTSIDERS.search(heading):
            # In a menu, such a word has many short lines after it.
            return len(passed) < 2 or any(len(each) > _HEADING_LENGTH for each in passed[-3:])
        if _INSIDERS.search(heading) and not has_role(line):
            break
        passed.append(line)
    return False
