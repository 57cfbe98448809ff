"""Columns of text: white space, control characters, and the words written for "nothing"."""

from collections.abc import Callable
from typing import Literal

import polars as pl

# Matched with their case, since "Nan" and "Null" can be names.
_NOTHING = (
    *("", "-", "--", "---", "–", "—", "?", "N/A", "n/a", "N/a", "n.a.", "N.A.", "k.A.", "k. A."),
    *("null", "NULL", "None", "nan", "NaN", "<NA>", "\\N", "undefined", "[]", "{}", "(blank)"),
    *("#N/A", "#NV", "#REF!", "#VALUE!", "#NAME?", "#ERROR!", "#DIV/0!", "#NULL!", "#NUM!"),
)
_NO_VALUE = (
    r"(?i)^(?:na|nil|none|null|no|0|unknown|tbd|tba|keine?|not (?:available|found|listed|provided)"
    r"|no (?:web ?site|phone|e-?mail))$"
)
_COLOUR_CODE = r"\x1b\[[0-9;]*m"
# Joiners stay: they shape emoji, and words in Persian and Indic scripts.
_INVISIBLE = (
    r"[\p{Cc}\x{AD}\x{200B}\x{200E}\x{200F}\x{202A}-\x{202E}\x{2060}\x{2066}-\x{2069}\x{FEFF}&&\S]"
)


def tidy(
    texts: pl.Series, *, keep_lines: bool = False, form: Literal["NFC", "NFKC"] = "NFC"
) -> pl.Series:
    """`texts` composed and trimmed, without control characters or runs of white space."""
    untidy = texts.str.contains("[^ -~]|  |^ | $").arg_true()
    if untidy.is_empty():
        return texts
    spaces = r"\p{Zs}{2,}|[\p{Zs}&&[^ ]]" if keep_lines else r"\s{2,}|[\s&&[^ ]]"
    tidied = (
        texts.gather(untidy).str.replace_all(f"{_COLOUR_CODE}|{_INVISIBLE}", "").str.normalize(form)
    )
    return texts.clone().scatter(untidy, tidied.str.replace_all(spaces, " ").str.strip_chars())


def blank_to_null(text: pl.Expr) -> pl.Expr:
    return pl.when(~text.is_in(_NOTHING)).then(text)


def no_value_to_null(text: pl.Expr) -> pl.Expr:
    """Blank out words such as "none" and "NA". Not for names, where they may be real."""
    return pl.when(~text.str.contains(_NO_VALUE)).then(text)


def comparable(text: pl.Expr) -> pl.Expr:
    """Tidy `text` without the differences in case and punctuation that retyping makes."""
    return text.str.to_lowercase().str.replace_all(r"[ \p{P}]{2,}|\p{P}", " ").str.strip_chars()


def map_distinct(texts: pl.Series, convert: Callable[[str], str | None]) -> pl.Series:
    """`convert` of each text, called once for each distinct one."""
    converted = {text: convert(text) for text in texts.drop_nulls().unique()}
    return texts.replace_strict(converted, default=None, return_dtype=pl.String)
