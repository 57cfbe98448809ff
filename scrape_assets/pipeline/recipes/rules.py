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
    css: Annotated[tuple[_Css, ...], OneOrMany] = ()
    xpath: Annotated[tuple[_XPath, ...], OneOrMany] = ()
    jmespath: Annotated[tuple[_JmesPath, ...], OneOrMany] = ()
    pattern: Annotated[tuple[Pattern, ...], OneOrMany] = ()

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
    VERBATIM = "verbatim"
    INTEGER = "integer"
    NUMBER = "number"
    PRICE = "price"
    CURRENCY = "currency"
    BOOLEAN = "boolean"
    URL = "url"
    TIME = "time"
    TERM = "term"
    JSON = "json"


class FieldRule(Rule):
    type: FieldType = FieldType.TEXT
    required: bool = False
    many: bool = False
    """Whether it is a list of every value found, and not the first."""
    default: JsonValue = None
    decimal_mark: Literal[".", ","] | None = None
    """Settles spellings such as 1.299."""
    origin: Literal["page", "list"] = Field(default="page", alias="from")
    """Whether it is on the item's own page, or in its entry in the list."""
