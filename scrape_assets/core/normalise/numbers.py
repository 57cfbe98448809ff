"""Ratings, counts and coordinates, however a locale writes them."""

import polars as pl

_DECIMAL = r"[0-9]+(?:[.,][0-9]+)?"
_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"


def _number(text: pl.Expr) -> pl.Expr:
    return text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def rating(text: pl.Expr) -> pl.Expr:
    """Reads `4.5`, `4,5`, `4.5/5` and `4.5 stars`."""
    suffix = rf"(?: ?(?:/|out of|of|von|sur) ?{_DECIMAL})?(?:[ ★*][^0-9]*)?(?:\(.*\))?"
    value = _number(text.str.extract(rf"^['+]?({_DECIMAL}{_EXPONENT}){suffix}$"))
    return pl.when(value <= 100).then(value)


def count(text: pl.Expr) -> pl.Expr:
    """Reads `1234`, `1,234`, `1.234`, `(1 234)`, `12.0`, `1.2K` and `87 reviews`.

    A count is whole, so three digits after a mark are thousands. A minus sign is a spreadsheet's
    reading of the brackets that map listings put around the count.
    """
    digits = r"[0-9]{1,3}(?:[.,'’ ][0-9]{2,3})*[.,'’ ][0-9]{3}|[0-9]+"
    whole = text.str.extract(rf"^['(+-]?({digits})(?:[.,]0+)?\+?(?: [^0-9kK].*)?\)?$")
    thousands = _number(text.str.extract(rf"^\(?({_DECIMAL}) ?[kK]\b")) * 1000
    value = pl.coalesce(_number(whole.str.replace_all("[^0-9]", "")), thousands.round())
    return pl.when(value < 1e12).then(value).cast(pl.Int64)


def degrees(text: pl.Expr, *, limit: int) -> pl.Expr:
    """Reads `-33.86`, `-33,86`, `(33.86)`, `33.86° S` and `33°51'36"S`."""
    parts = (
        text.str.replace("[−–]", "-")
        .str.replace(r"^\((.*)\)$|^(.*)-$", "-${1}${2}")
        .str.extract_groups(
            rf"^'?(?<size>[+-]?[0-9]*[.,]?[0-9]+{_EXPONENT}) ?[°o]? ?"
            rf"(?:(?<minutes>{_DECIMAL})['′] ?(?:(?<seconds>{_DECIMAL})[\"′]+ ?)?)?"
            r"(?<side>[NSEW])?$"
        )
        .struct
    )
    size = (
        _number(parts["size"]).abs()
        + _number(parts["minutes"]).fill_null(0) / 60
        + _number(parts["seconds"]).fill_null(0) / 3600
    )
    negative = parts["size"].str.starts_with("-") | parts["side"].is_in(["S", "W"])
    return pl.when(size <= limit).then(pl.when(negative).then(-size).otherwise(size))
