"""The parts of a recipe that say where a value is on a page."""

import re
from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from scrape_assets.core.models import Section

OneOrMany = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
_PROPERTY_PATH = re.compile(r"[@\w:-]+(?:[.|][@\w:-]+)*")
_STRING_OR_BRACKET = re.compile(r""""[^"]*"|'[^']*'|[][]""")


def _checked(language: str, check: Callable[[str], object]) -> AfterValidator:
    def validate(text: str) -> str:
        try:
            check(text)
        # Each library has errors of its own, with no common base.
        except Exception as error:
            problem = str(error).partition("\n")[0].rstrip(":")
            raise ValueError(f"{text!r} is not {language}: {problem}") from None
        return text

    return AfterValidator(validate)


def _try_xpath(text: str) -> None:
    from parsel import Selector

    page = Selector(text="<p></p>")
    page.xpath(text)
    # A predicate's prefixes, functions and variables are looked up only once a node reaches it.
    for predicate in _predicates(text):
        page.xpath(f"//p{predicate}")


def _predicates(xpath: str) -> Iterator[str]:
    starts = []
    for token in _STRING_OR_BRACKET.finditer(xpath):
        if token[0] == "[":
            starts.append(token.start())
        elif token[0] == "]":
            yield xpath[starts.pop() : token.end()]


def _try_css(text: str) -> None:
    from parsel import css2xpath

    _try_xpath(css2xpath(text))


def _try_jmespath(text: str) -> None:
    import jmespath

    jmespath.compile(text)


def _try_properties(text: str) -> None:
    if not _PROPERTY_PATH.fullmatch(text):
        raise ValueError("join property names with dots, as in offers.price")


Regex = Annotated[str, _checked("a regular expression", re.compile)]
Regexes = Annotated[tuple[Regex, ...], OneOrMany]
_Properties = Annotated[str, _checked("a property path", _try_properties)]
_Css = Annotated[str, _checked("a CSS selector", _try_css)]
_XPath = Annotated[str, _checked("XPath", _try_xpath)]
_JmesPath = Annotated[str, _checked("JMESPath", _try_jmespath)]


class Pattern(Section):
    match: Regex
    gives: str | None = None
    r"""What a match stands for, with \1 for its group. By default the group itself."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: object) -> object:
        return {"match": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _has_its_groups(self) -> Self:
        try:
            re.sub(self.match, self.gives or "", "")
        except (re.error, IndexError) as error:
            raise ValueError(f"gives: {error}") from None
        return self

    def found_in(self, text: str) -> list[str]:
        return [
            found.expand(self.gives) if self.gives else next(filter(None, found.groups()), found[0])
            for found in re.finditer(self.match, text)
        ]


class Rule(Section):
    """Places to look, in the order of these keys. The first that gives a value wins."""

    jsonld: Annotated[tuple[_Properties, ...], OneOrMany] = ()
    """A path in JSON-LD or microdata, such as `offers.price`. `url|sameAs` reads both, and
    `breadcrumb` gives the trail above the item."""
    css: Annotated[tuple[_Css, ...], OneOrMany] = ()
    """A selector, such as `h1` or `img::attr(data-src)`."""
    xpath: Annotated[tuple[_XPath, ...], OneOrMany] = ()
    """An XPath. Within a list's entry, start it with `.`."""
    jmespath: Annotated[tuple[_JmesPath, ...], OneOrMany] = ()
    """A path in a JSON reply, such as `user.name`."""
    pattern: Annotated[tuple[Pattern, ...], OneOrMany] = ()
    r"""Regular expressions that cut out the value: the first group, or as `{match: …, gives:
    'id-\1'}` says."""

    @property
    def places(self) -> list[tuple[str, str]]:
        """The selectors that are set, each with its language."""
        languages = ("jsonld", "css", "xpath", "jmespath")
        return [(name, each) for name in languages for each in getattr(self, name)]

    @model_validator(mode="after")
    def _looks_somewhere(self) -> Self:
        if not self.places and getattr(self, "default", None) is None:
            raise ValueError("needs one of the keys jsonld, css, xpath, jmespath")
        return self


class FieldType(StrEnum):
    TEXT = "text"
    """Text with its white space collapsed."""
    VERBATIM = "verbatim"
    """Text as it is."""
    INTEGER = "integer"
    """A whole number, such as `1.2K`."""
    NUMBER = "number"
    """Such as `4,5 stars`."""
    PRICE = "price"
    """Such as `1 299,00 lei` or `$1,299.50`."""
    CURRENCY = "currency"
    """An ISO code, or a sign that only one currency has."""
    BOOLEAN = "boolean"
    """Such as `yes`."""
    URL = "url"
    """Made absolute; http and https only."""
    TIME = "time"
    """ISO 8601, stored as text in UTC."""
    TERM = "term"
    """`https://schema.org/InStock` as `InStock`."""
    JSON = "json"
    """Any value, nested as it is."""


class FieldRule(Rule):
    type: FieldType = FieldType.TEXT
    """How the value is read."""
    required: bool = False
    """Whether an item without it is skipped."""
    many: bool = False
    """Whether to keep every value found, as a list."""
    default: JsonValue = None
    """The value when none is found."""
    decimal_mark: Literal[".", ","] | None = None
    """`.` or `,`. Without it, `1.299` is 1299, except in JSON or after `$` or `£` in English."""
    origin: Literal["page", "list"] = Field(default="page", alias="from")
    """With `list`, the value is read from the item's entry in the list."""
