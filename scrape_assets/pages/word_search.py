"""Looks for fixed words in a page: all in one pass, and tens of times faster than `str.find`."""

from functools import cache

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind


class Searchable:
    def __init__(self, text: str) -> None:
        self._encoded = text.encode(errors="replace")

    def holds(self, *words: str) -> bool:
        """Whether it holds any of the words, which must be the code's own: searchers are kept."""
        return bool(_searcher(words).find_matches_as_indexes(self._encoded))


@cache
def _searcher(words: tuple[str, ...]) -> BytesAhoCorasick:
    # Only the leftmost kinds of match use the processor's vector instructions.
    return BytesAhoCorasick(
        [word.encode() for word in words], MatchKind.LeftmostLongest, Implementation.DFA
    )
