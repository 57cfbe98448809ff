"""The text around a name, a line at a time."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

from scrape_assets.pages.markup import BREAK, INLINE, readable
from scrape_assets.pages.people.names import Candidate
from scrape_assets.pages.people.vocabulary import listed, phrase, plain

_REACH = 300
_LINES_REACH = 4_000
_BLANKS = f" {BREAK}{INLINE}"
_DEGREES = listed("names", "degrees")
_DEGREE = re.compile(r"[ ,]*(\(?[A-Z][A-Za-z.]{1,7}\)?)(?![\w])|\s*\([^()]*\d[^()]*\)")
_LICENCE = re.compile(r",? ?\(?(?:D\.?D\.?S|D\.?M\.?D|D\.?V\.?M|M\.?D|CPA|Esq|BDS)\b")
_INTRODUCTION = phrase("introduction", "$")
_SENTENCE_END = re.compile(r"(?<=\w{4})[.!?] ")


class Place:
    """Where a candidate stands in a page's flattened text."""

    def __init__(self, text: str, candidate: Candidate) -> None:
        self.candidate = candidate
        self._text = text
        self.line_start = text.rfind(BREAK, 0, candidate.start) + 1
        self.line_end = end if (end := text.find(BREAK, candidate.end)) >= 0 else len(text)
        self.before = _shown(text[max(self.line_start, candidate.start - _REACH) : candidate.start])
        self.plain_before = plain(self.before)
        self.opens_line = not self.plain_before
        after = _shown(text[candidate.end : min(self.line_end, candidate.end + _REACH)])
        self.is_practising = candidate.is_practising or bool(_LICENCE.match(after))
        while (found := _DEGREE.match(after)) and (
            not found[1] or plain(found[1]).replace(" ", "") in _DEGREES
        ):
            after = after[found.end() :]
        self.after = after.strip()
        self.is_set_apart = self.opens_line and INLINE in text[candidate.end : candidate.end + 2]
        """Whether it opens its line in an element of its own."""

    @property
    def is_introduced(self) -> bool:
        return bool(_INTRODUCTION.search(self.plain_before[-20:]))

    @cached_property
    def is_alone(self) -> bool:
        is_aside = self.after.startswith("(") and self.after.endswith(")")
        return self.opens_line and (is_aside or not plain(self.after))

    @cached_property
    def previous(self) -> str:
        return next(self.lines_above(), "")

    @cached_property
    def following(self) -> str:
        return next(self.lines_below(), "")

    @cached_property
    def sentence(self) -> str:
        start, end = _SENTENCE_END.split(self.before)[-1], _SENTENCE_END.split(self.after)[0]
        return f"{start} {self.candidate.name.full}{' ' * (end[:1] not in ',.:')}{end}".strip()

    def lines_above(self) -> Iterator[str]:
        rest = self._text[max(self.line_start - _LINES_REACH, 0) : self.line_start]
        while rest := rest.rstrip(_BLANKS):
            rest, _, line = rest.rpartition(BREAK)
            if line := _shown(line.strip(_BLANKS)):
                yield line

    def lines_below(self, until: int | None = None, most: int = 6) -> Iterator[str]:
        end = min(self.line_end + 3 * _REACH, until or len(self._text))
        lines = self._text[self.line_end : end].split(BREAK)
        return islice(filter(None, map(_shown, lines)), most)


@lru_cache(maxsize=256)
def _shown(text: str) -> str:
    text = " ".join(text.replace(INLINE, " ").split()).replace(" ,", ",").replace(" :", ":")
    return text if text.isprintable() else readable(text)
