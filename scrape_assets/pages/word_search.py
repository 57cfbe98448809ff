"""Looks for fixed words in a page: all in one pass, and tens of times faster than `str.find`."""

from functools import cache

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

# With more, a searcher no longer uses vector instructions.
_WORDS_A_PASS = 60


class Searchable:
    """The words sought must be the code's own, since their searchers are kept."""

    def __init__(self, text: str | bytes) -> None:
        self._encoded = text.encode(errors="replace") if isinstance(text, str) else text

    def holds(self, *words: str) -> bool:
        return bool(_searcher(words).find_matches_as_indexes(self._encoded))

    def offsets(self, words: tuple[str, ...]) -> list[int]:
        """Where in the bytes each find starts, in order."""
        return [start for _, start, _ in _searcher(words).find_matches_as_indexes(self._encoded)]

    def found(self, words: tuple[str, ...]) -> set[str]:
        """Those of the words that it holds, unless only within a longer one of them."""
        passes = (words[at : at + _WORDS_A_PASS] for at in range(0, len(words), _WORDS_A_PASS))
        return {
            some[index]
            for some in passes
            for index, _, _ in _searcher(some).find_matches_as_indexes(self._encoded)
        }


@cache
def _searcher(words: tuple[str, ...]) -> BytesAhoCorasick:
    # Only the leftmost kinds of match use the processor's vector instructions.
    return BytesAhoCorasick(
        [word.encode() for word in words], MatchKind.LeftmostLongest, Implementation.DFA
    )
