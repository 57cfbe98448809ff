"""Tells the people that a page merely quotes, credits or remembers from those who work there."""

import re
from functools import cache, partial
from itertools import islice

from parsel import Selector

from scrape_assets.pages.document import Document
from scrape_assets.pages.people.lines import Place
from scrape_assets.pages.people.roles import has_role
from scrape_assets.pages.people.vocabulary import listed, phrase, plain
from scrape_assets.pages.word_search import Searchable

_PAST, _CREDIT, _OUTSIDERS, _INSIDERS, _PRAISE = map(
    phrase, ("past", "credit", "outsiders", "insiders", "praise")
)
_HEADINGS = tuple(sorted(listed("phrases", "outsiders")))
_SAMPLES = listed("names", "samples")
_BYLINE = re.compile(
    r"(?:^|\b(?:built|made|crafted|designed|developed|coded|erstellt|réalisé|hecho|gemaakt)"
    r"\b.{0,25} )(?:by|von|par|por|di|door)$"
)
_HEADING_LENGTH = 60
_LINES_TO_A_HEADING = 25
_CREDIT_LINES = 3
# Whoever started a business before 1975 seldom still runs it.
_LONG_AGO = re.compile(r"\b(?:1[6-8]\d\d|19[0-6]\d|197[0-4])\b")
_LIFE = re.compile(r"†|✝|\(\s*1\d{3}\s*[-–]\s*\d{4}\s*\)")
_BOX_WORDS = ("testimon", "review", "comment-", "byline", "post-author", "author-", "kundenstimm")
_BOXES = re.compile(r"testimon|(?<![a-z])review|comment-(?:body|author)|byline|author-|kundenstimm")
_BOX_REACH = 4_000
_MOST_LOOKS = 4


class Outsiders:
    def __init__(self, document: Document, letters: Searchable) -> None:
        """`letters` is the page's text, as `latin_letters` gives it."""
        self._has_boxes = document.searchable_markup.holds(*_BOX_WORDS)
        self._is_boxed = cache(partial(_is_only_in_boxes, markup=document.markup))
        self._has_headings = letters.holds(*_HEADINGS)

    def includes(self, place: Place) -> bool:
        name = place.candidate.name
        if plain(name.full) in _SAMPLES or _is_credited(place):
            return True
        if place.after[:1].islower() and len(place.after) > _HEADING_LENGTH // 2:
            is_praising = _is_quote(place.before + place.after)
        else:
            is_praising = _signs_quote(place) or (self._has_headings and _is_under_heading(place))
        return is_praising or (self._has_boxes and self._is_boxed(name.last or name.full))


def _is_only_in_boxes(surname: str, markup: str) -> bool:
    """Whether the page has the name only in testimonials, comments and bylines."""
    at, is_boxed = markup.find(surname), False
    for _ in range(_MOST_LOOKS):
        if at < 0:
            break
        if markup.rfind("<", 0, at) < markup.rfind(">", 0, at):
            if not _ends_in_a_box(markup[max(at - _BOX_REACH, 0) : at]):
                return False
            is_boxed = True
        at = markup.find(surname, at + 1)
    return is_boxed


def _ends_in_a_box(markup: str) -> bool:
    """Only a tree shows whether an element is still open, and it is built from the first box on."""
    marks = [at for word in _BOX_WORDS if (at := markup.find(word)) >= 0]
    if not marks:
        return False
    rest = markup[max(markup.rfind("<", 0, min(marks)), 0) :].encode(errors="replace").decode()
    ends = list(Selector(text=f"{rest}<wbr>", type="html").root.iter("wbr"))
    boxes = (each for end in ends[-1:] for each in end.iterancestors() if each.tag != "body")
    return any(_BOXES.search(f"{box.get('class')} {box.get('id')}") for box in boxes)


def is_past(place: Place) -> bool:
    """Whether the page says that the person has died, left, or began too long ago."""
    text = f"{place.sentence} {place.following[:_HEADING_LENGTH] if place.is_alone else ''}"
    near = f"{place.before[-40:]} {place.after[:60] or text[-_HEADING_LENGTH:]}"
    return bool(_LIFE.search(text) or _LONG_AGO.search(text) or _PAST.search(plain(near)))


def _is_credited(place: Place) -> bool:
    above = islice(place.lines_above(), _CREDIT_LINES) if len(place.before) < 30 else ()
    labels = [line for line in above if len(line) < _HEADING_LENGTH]
    is_byline = bool(_BYLINE.search(place.plain_before[-_HEADING_LENGTH:]))
    near = [place.before[-_HEADING_LENGTH:], place.after[:30], *labels]
    near += [place.following[:_HEADING_LENGTH]] if place.is_alone else []
    is_holder = place.before.endswith("©")
    return is_byline or is_holder or any(_CREDIT.search(plain(text)) for text in near)


def _is_quote(text: str) -> bool:
    has_marks = text.startswith(tuple('"“„«')) or text.rstrip(".,!?").endswith(tuple('"”“»'))
    return (has_marks and len(text) > _HEADING_LENGTH // 2) or "★" in text or "⭐" in text


def _signs_quote(place: Place) -> bool:
    if not place.opens_line:
        return _is_quote(place.before.rstrip("–—- "))
    above = place.previous
    return _is_quote(above) or bool(above[_HEADING_LENGTH:] and _PRAISE.search(plain(above)))


def _is_under_heading(place: Place) -> bool:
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
