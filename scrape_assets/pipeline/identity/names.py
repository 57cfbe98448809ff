"""Whether part of an address spells a business's name."""

import re
from dataclasses import dataclass
from typing import Self

from anyascii import anyascii

_WORD = re.compile(r"[a-z]+|[0-9]+")
_FILLER_WORDS = """
    the and of de der die das und la le les el los van het ltd limited llc llp inc co corp gmbh
    ag kg bv nv sa sl srl sarl oy ab pty plc dr
"""
_FILLERS = frozenset(_FILLER_WORDS.split())
_SHORTEST_NAME = 4
_SHORTEST_PREFIX = 6


def words(text: str | None) -> list[str]:
    return _WORD.findall(anyascii(text).lower().replace("'", "")) if text else []


def squashed(text: str | None) -> str:
    return "".join(words(text))


def label_of(domain: str) -> str:
    """The name in a registered domain: `acme-tools.co.uk` gives `acmetools`."""
    return squashed(domain.partition(".")[0])


@dataclass(frozen=True, slots=True)
class Brand:
    """The spellings of a business's name, from its listing and its domains."""

    spellings: tuple[str, ...]
    initials: str

    @classmethod
    def of(cls, name: str | None, domains: tuple[str, ...]) -> Self:
        every = words(name)
        main = [word for word in every if word not in _FILLERS]
        spellings = {"".join(every), "".join(main), *map(label_of, domains)} - {""}
        if len(main) > 2 and len(opening := "".join(main[:2])) >= _SHORTEST_PREFIX:
            spellings.add(opening)
        longest_first = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
        return cls(tuple(longest_first), "".join(word[0] for word in main))

    def is_in(self, text: str) -> bool:
        """Whether the squashed `text` holds the whole name."""
        return any(
            spelling == text or (len(spelling) >= _SHORTEST_NAME and spelling in text)
            for spelling in self.spellings
        )

    def resembles(self, text: str) -> bool:
        """Whether the squashed `text` holds the name, is its opening, or is its initials."""
        return (
            self.is_in(text)
            or (len(text) > 2 and text == self.initials)
            or (len(text) >= _SHORTEST_PREFIX and any(s.startswith(text) for s in self.spellings))
        )
