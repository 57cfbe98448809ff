"""Finds what may be people's names among capitalised words, and splits a name into its parts."""

import json
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from scrape_assets.pages.keywords import any_of, latin_letters
from scrape_assets.pages.markup import INLINE
from scrape_assets.pages.people.roles import ROLE_PHRASES
from scrape_assets.pages.people.vocabulary import listed, plain

_HONORIFICS, _PRACTISING, _DEGREES, _PARTICLES = (
    listed("names", name) for name in ("honorifics", "practising", "degrees", "particles")
)
_TITLES = _HONORIFICS | _PRACTISING
# These jobs are surnames too.
_SURNAMES = {"baker", "barber", "carpenter", "painter", "foreman", "head", "meister"}
_OTHER_WORDS = listed("names", "other_words").union(
    _DEGREES, (word for role in ROLE_PHRASES for word in role.split() if len(word) > 3)
) - {*_SURNAMES, *_PARTICLES}
_LOCALES = ("en", "de", "de-at", "de-ch", "fr", "es", "es-mx", "it", "nl", "pt", "pl", "sv", "tr")
_CAPITALS = "".join(each for each in map(chr, range(0x41, 0x21C)) if each.isupper())
_WORD = rf"[{_CAPITALS}][\w'’-]*+\.?(?:-[{_CAPITALS}]\w*+\.?)?"
_SMALL = rf"(?:{any_of(_PARTICLES | {'e', 'en', 'und', 'et', 'and'})}|&|(?:med|dent|vet|ssa)\.?) "
CAPITALISED = re.compile(rf"{_WORD}(?:[ {INLINE}]{{0,4}}+(?:{_SMALL}){{0,2}}{_WORD}){{1,12}}+")
_TOKEN = re.compile(rf"[\w'’&-]++\.?(?:-\w++\.?)?|{INLINE}")
_JOINING = ("e", "en", "und", "et", "and", "")
_NOUN = re.compile(
    r"(?:\w{3}ing|ment|tion|ness|ship|ices|ity|ung|ungen|keit|schaft|stra?s+e|straat|laan|zione|cion"
    # German and Dutch write a trade and its premises as one word.
    r"|salon|praxis|praktijk|studio|betrieb|bedrijf|buro|bureau|kantoor|kanzlei|[cz]entrum|klinie?k)$"
)
_ITALIAN_ENDINGS = ("elli", "etti", "otti", "ucci", "acci", "aldi", "oni")
_MOST_WORDS = 5


class Name(NamedTuple):
    full: str
    first: str | None
    last: str | None


class Candidate(NamedTuple):
    name: Name
    start: int
    """Of its honorifics, if it has any."""
    end: int
    is_known: bool
    """Whether it has a known given name or an honorific."""
    is_practising: bool


@cache
def _dataset(file: str) -> list[dict[str, Any]]:
    """One of mimesis's files for each language. Importing mimesis would take longer."""
    spec = find_spec("mimesis")
    folder = Path(str(spec and spec.origin)).with_name("datasets")
    return [json.loads((folder / locale / file).read_bytes()) for locale in _LOCALES]


def _spelt(file: str, key: str) -> frozenset[bytes]:
    """A list's words, as `latin_letters` spells them."""
    lists = (each.get(key, []) for each in _dataset(file))
    groups = (
        group for each in lists for group in (each.values() if isinstance(each, dict) else [each])
    )
    return frozenset(latin_letters("\0".join(map("\0".join, groups))).split(b"\0"))


@cache
def given_names() -> frozenset[bytes]:
    return _spelt("person.json", "names") - {word.encode() for word in _OTHER_WORDS | _PARTICLES}


@cache
def _surnames() -> frozenset[bytes]:
    return _spelt("person.json", "surnames")


@cache
def _everyday_words() -> frozenset[bytes]:
    names = given_names() | _surnames()
    particles = {word.encode() for word in _PARTICLES | _SURNAMES}
    return frozenset(word for word in _spelt("text.json", "words") - names - particles if word[2:])


@cache
def name_signs() -> frozenset[bytes]:
    """The words with which a name can be known without a title beside it."""
    return given_names() | {word.encode() for word in _TITLES if len(word) > 1}


@cache
def no_names() -> frozenset[bytes]:
    others = {word.encode() for word in _OTHER_WORDS | _PARTICLES}
    return (_everyday_words() | others) - name_signs()


def is_given(word: str) -> bool:
    return plain(word).partition(" ")[0].encode() in given_names()


def name_key(name: str) -> str:
    """The same for a name with its middle names and without, and with its surname first."""
    parts = [word for word in plain(name).split() if word.strip("?")] or name.casefold().split()
    return " ".join(sorted({*parts[:1], *parts[-1:]}))


@lru_cache(maxsize=2_048)  # A site's pages repeat their menu and their footer.
def candidates(run: str) -> tuple[Candidate, ...]:
    """The names in a match of `CAPITALISED`, with their offsets in it."""
    return tuple(_candidates(run))


def _candidates(run: str) -> Iterator[Candidate]:
    titles: list[re.Match[str]] = []
    words: list[re.Match[str]] = []
    partner: re.Match[str] | None = None
    for token in [*_TOKEN.finditer(run), None]:
        text = token[0] if token else ""
        key = plain(text)
        if text == INLINE and len(words) < 2:
            continue
        is_initial = len(key) == 1 and text[0].isupper() and (text[-1] == "." or bool(words))
        if token and key.partition(" ")[0] in _TITLES and not words and text != "M":
            titles.append(token)
            continue
        is_word = key not in _OTHER_WORDS and key not in _JOINING and key not in _TITLES
        if token and (is_initial or is_word) and not any(map(str.isdigit, text)):
            words.append(token)
            if is_initial or not text.endswith((".", "'s", "’s")):
                continue
        if found := _candidate(titles, words):
            if partner:  # "Ann and Bo Lind"
                name = split_name(f"{partner[0]} {found.name.last}")
                yield Candidate(name, partner.start(), found.end, True, False)
                found = found._replace(start=partner.start())
            yield found
        is_pair = len(words) == 1 and key in _JOINING and is_given(words[0][0])
        partner = words[0] if is_pair else None
        titles, words = [token] if token and key in _TITLES else [], []


def _candidate(titles: list[re.Match[str]], words: list[re.Match[str]]) -> Candidate | None:
    while words and words[0][0].islower():
        words = words[1:]
    while words and (plain(words[-1][0]) in _PARTICLES or len(plain(words[-1][0])) < 2):
        words = words[:-1]
    texts = [word[0] for word in words]
    if not 1 < sum(not text.islower() for text in texts) <= _MOST_WORDS:
        return None
    texts[-1] = re.sub(r"(?:['’]s)?[.'’-]*$", "", texts[-1])
    is_french = texts[0].isupper() and not texts[-1].isupper() and is_given(texts[-1])
    is_known = bool(titles) or is_given(texts[0]) or is_french
    keys = [plain(text) for text in texts]
    is_noun = any(map(_NOUN.search, keys[1:-1] if is_known else keys))
    everyday = 0 if titles else sum(key.encode() in _everyday_words() for key in keys)
    if keys[0] in _PARTICLES or is_noun or everyday > is_known:
        return None
    # "Tom Cable" is a name only with a title beside it.
    is_known = is_known and not everyday
    is_practising = any(plain(title[0]).partition(" ")[0] in _PRACTISING for title in titles)
    end = words[-1].start() + len(texts[-1])
    name = split_name(" ".join(texts))
    return Candidate(name, (titles or words)[0].start(), end, is_known, is_practising)


def split_name(text: str) -> Name:
    """A written name without honorifics or degrees, and with its given name first."""
    head, _, tail = text.partition(",")
    words, rest = _without_titles(head.split()), _without_titles(tail.replace(",", " ").split())
    if rest and (len(words) == 1 or is_given(rest[0])):
        words = rest + words
    elif len(words) > 1 and _is_surname_first(words):
        words = words[-1:] + words[:-1]
    words = [word.title() if word.isupper() and len(word) > 1 else word for word in words]
    if len(words) < 2:
        return Name(" ".join(words), next(iter(words), None), None)
    surname = words[1:]
    while len(surname) > 1 and (len(plain(surname[0])) == 1 or is_given(surname[0])):
        surname = surname[1:]
    first = next((word for word in words[: -len(surname)] if len(plain(word)) > 1), words[0])
    return Name(" ".join(words), first, " ".join(surname))


def _without_titles(words: list[str]) -> list[str]:
    while words and plain(words[0]).partition(" ")[0] in _TITLES and words[0] not in ("Don", "M"):
        words = words[1:]
    # "Do" is a surname, and "DO" a degree.
    while words and plain(words[-1]).replace(" ", "") in _DEGREES and words[-1] != "Do":
        words = words[:-1]
    return words


def _is_surname_first(words: list[str]) -> bool:
    first, last = words[0], words[-1]
    if len(plain(first)) < 2 or not is_given(last):
        return False
    # A word that is merely unknown is more often a rare given name.
    is_surname = plain(first).encode() in _surnames() or first.lower().endswith(_ITALIAN_ENDINGS)
    is_in_capitals = first.isupper() and not last.isupper()
    return is_in_capitals or (len(words) == 2 and is_surname and not is_given(first))
