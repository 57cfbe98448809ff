"""Turning what a page says into a field's type. What cannot be read gives None."""

import math
import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import quote, urljoin

from price_parser import Price

from scrape_assets.pipeline.recipes.rules import FieldType

_LARGEST_INTEGER = 2**63 - 1
_LONGEST_FIGURE = 200
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ufeff]")
_PLAIN_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_NEGATIVE = re.compile(r"[-−]\W{0,2}[0-9]")
_THOUSANDS = re.compile(r"\W*([0-9]+(?:[.,][0-9]{1,2})?) ?[kK]\b")
_THREE_DECIMALS = re.compile(r"(US\$|(?<![A-Z])\$|£) ?[0-9]{1,3}\.[0-9]{3}(?![.,]?[0-9])")
_DECIMAL_POINT_LANGUAGES = re.compile(r"(?i)(en|ja|ko|zh|es.(mx|us))\b")
_CURRENCY_CODE = re.compile(r"(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])")
# Only signs that one currency has: lei, kr, ¥ and a bare $ need the recipe's `default`.
_CURRENCY_SIGNS = {
    "€": "EUR",
    "£": "GBP",
    "US$": "USD",
    "R$": "BRL",
    "zł": "PLN",
    "Kč": "CZK",
    "Ft": "HUF",
    "₹": "INR",
    "₽": "RUB",
    "₴": "UAH",
    "грн": "UAH",
    "₺": "TRY",
    "₩": "KRW",
    "₪": "ILS",
}
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class ValueContext(NamedTuple):
    """The context that parsing a value needs."""

    url: str
    """The URL of the page that holds the value."""
    decimal_mark: str | None = None
    is_data: bool = False
    """Whether it was written for programs, in which 1.299 is a little over one."""
    language: str = ""
    """As the page declares it."""


def typed(value: Any, kind: FieldType, context: ValueContext) -> Any:
    if kind == FieldType.JSON:
        return value if value not in ("", [], {}) else None
    if isinstance(value, dict):
        keys = ("url", "contentUrl", "@id") if kind == FieldType.URL else ("name", "@value", "@id")
        value = next((value[key] for key in keys if key in value), None)
        value = value[0] if isinstance(value, list) and value else value
    if not isinstance(value, str | int | float):
        return None
    if not isinstance(value, str):
        context = ValueContext(context.url, is_data=True)
    if kind == FieldType.VERBATIM:
        return str(value) if str(value).strip() else None
    text = " ".join(_CONTROL.sub(" ", str(value)).split())
    return _READERS[kind](text, context) if text else None


def _price(text: str, context: ValueContext) -> float | None:
    if context.is_data and not context.decimal_mark and _PLAIN_NUMBER.fullmatch(text):
        amount: float | None = float(text)
    else:
        # Swiss prices group their thousands with an apostrophe.
        figure = re.sub(r"(?<=[0-9])['’](?=[0-9])", "", text[:_LONGEST_FIGURE])
        mark = context.decimal_mark or _decimal_mark(figure, context.language)
        amount = Price.fromstring(figure, decimal_separator=mark).amount_float
    return amount if amount is not None and math.isfinite(amount) else None


def _decimal_mark(figure: str, language: str) -> str | None:
    """$1.299 is 1299 pesos in Chile. A language alone proves little, as templates declare "en"."""
    if not (price := _THREE_DECIMALS.search(figure)):
        return None
    is_point = _DECIMAL_POINT_LANGUAGES.match(language) if language else price[1] != "$"
    return "." if is_point else None


def _number(text: str, context: ValueContext) -> float | None:
    is_plain = context.decimal_mark != "," and _PLAIN_NUMBER.fullmatch(text)
    size = _price(text, ValueContext(context.url, is_data=True) if is_plain else context)
    return -abs(size) if size and _NEGATIVE.match(text) else size


def _integer(text: str, context: ValueContext) -> int | None:
    if re.fullmatch(r"-?[0-9]{1,19}", text):
        number: float | None = int(text)
    elif short := _THOUSANDS.match(text[:_LONGEST_FIGURE]):
        number = round(float(short[1].replace(",", ".")) * 1000)
    else:
        # A count is whole, so three digits after a mark are thousands.
        number = _price(text, ValueContext(context.url, context.decimal_mark))
        number = -number if number and _NEGATIVE.match(text) else number
    if number is None or number != int(number) or abs(number) > _LARGEST_INTEGER:
        return None
    return int(number)


def _currency(text: str, _: ValueContext) -> str | None:
    import pycountry

    codes = _CURRENCY_CODE.findall(text.upper() if len(text) == 3 else text)
    known = [code for code in codes if pycountry.currencies.get(alpha_3=code)]
    return next(
        iter(known + [code for sign, code in _CURRENCY_SIGNS.items() if sign in text]), None
    )


def _url(text: str, context: ValueContext) -> str | None:
    if text.startswith("#"):
        return None
    try:
        url = urljoin(context.url, f"http://{text}" if text.startswith("www.") else text)
    except ValueError:
        return None
    return (
        re.sub(r"\s", lambda space: quote(space[0]), url) if re.match("https?://.", url) else None
    )


def _time(text: str, _: ValueContext) -> str | None:
    try:
        time = datetime.fromisoformat(text)
        time = time.astimezone(UTC) if time.tzinfo else time
    except (ValueError, OverflowError):
        return None
    return f"{time.replace(tzinfo=None).isoformat(timespec='seconds')}Z"


_READERS: dict[FieldType, Callable[[str, ValueContext], Any]] = {
    FieldType.TEXT: lambda text, _: text,
    FieldType.INTEGER: _integer,
    FieldType.NUMBER: _number,
    FieldType.PRICE: _price,
    FieldType.CURRENCY: _currency,
    FieldType.BOOLEAN: lambda text, _: _BOOLEANS.get(text.lower()),
    FieldType.URL: _url,
    FieldType.TIME: _time,
    FieldType.TERM: lambda text, _: re.split("[/:#]", text.rstrip("/"))[-1] or None,
}
