"""Finding GeoNames' towns by their names."""

import re
from dataclasses import dataclass

import polars as pl
from anyascii import anyascii
from rapidfuzz import fuzz, process

from scrape_assets.core.geography import Point
from scrape_assets.core.geonames import scan_towns

_SHORT_FORMS = {"saint": "st", "sankt": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}
_ACCENTED_LETTERS = "\u0080-\u02ff\u1e00-\u1eff"
_PUNCTUATION = "[ .'/‘’ʻʼ-]*"
# GeoNames' own limit.
_LONGEST_NAME = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Town:
    name: str
    country: str
    division: str
    """The GeoNames code of its state or province."""
    population: int
    centre: Point


def folded(name: str) -> str:
    """`name` without case, accents, punctuation or spaces."""
    words = re.findall(r"[a-z0-9]+", anyascii(name).lower())
    return "".join(_SHORT_FORMS.get(word, word) for word in words)


def towns_called(name: str) -> list[Town]:
    """Every town of 500 people or more with this name, in any language."""
    if len(name) > _LONGEST_NAME or not (key := folded(name)):
        return []
    # Folding a million names would take seconds, so a pattern picks out the likely ones.
    names = pl.concat_str("name", "other_names", separator="|")
    likely = scan_towns().filter(names.str.contains(_spellings(name))).collect()
    spelt = likely.select(names.str.split("|")).to_series().to_list()
    return [
        town for town, each in zip(_towns(likely), spelt, strict=True) if key in map(folded, each)
    ]


def towns_resembling(name: str) -> list[Town]:
    """The larger towns that a misspelt `name` may mean, likeliest first."""
    larger = scan_towns().filter("is_larger")
    towns = _towns(larger.sort("population", descending=True, maintain_order=True).collect())
    names = [folded(town.name) for town in towns]
    close = process.extract(folded(name), names, scorer=fuzz.ratio, score_cutoff=75, limit=30)
    return [towns[index] for _, _, index in close]


def _spellings(name: str) -> str:
    """Matches the names, joined by `|`, that may fold to the same as `name`."""
    words = []
    for word in re.findall(r"[^\W_]+|[^\x00-\x7f’‘\s]", name):
        key = folded(word)
        forms = [key, *(long for long, short in _SHORT_FORMS.items() if short == key)]
        spellings = (_PUNCTUATION.join(map(_letter, form)) for form in (word, *forms))
        words.append(f"(?:{'|'.join(dict.fromkeys(spellings))})")
    return rf"(?:^|\|){_PUNCTUATION.join(words)}\.?(?:$|\|)"


def _letter(letter: str) -> str:
    cases = "|".join(dict.fromkeys((letter.lower(), letter.upper())))
    return f"(?:{cases}|[{_ACCENTED_LETTERS}])" if letter.isascii() else f"(?:{cases})"


def _towns(rows: pl.DataFrame) -> list[Town]:
    return [
        Town(
            name=row["name"],
            country=row["country"],
            division=row["division"],
            population=row["population"],
            centre=Point(row["latitude"], row["longitude"]),
        )
        for row in rows.iter_rows(named=True)
    ]
