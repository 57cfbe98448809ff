"""A page, or one entry on it, and what a rule finds there."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import jmespath
from jmespath.exceptions import JMESPathError
from parsel import Selector

from scrape_assets.core.errors import InputError
from scrape_assets.pages.markup import unescape
from scrape_assets.pipeline.recipes.linked_data import LinkedData, Object
from scrape_assets.pipeline.recipes.rules import FieldRule, FieldType, Rule
from scrape_assets.pipeline.recipes.values import ValueContext, typed

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_TEXT = (
    ".//text()[not(ancestor::script or ancestor::style)]"
    " | .//*[contains($breaks, concat(' ', name(), ' '))]"
)
_BREAKS = " br p div li tr td th dd dt h1 h2 h3 h4 h5 h6 address "


class ParsedPage:
    """A reply's body, parsed in each way only when a rule asks for it."""

    def __init__(self, text: str, url: str) -> None:
        self.text = text
        self.url = url

    @cached_property
    def data(self) -> Any:
        """The body as JSON, or None."""
        try:
            return _encodable(
                json.loads(self.text, parse_float=_finite, parse_constant=_finite), self.text
            )
        except (ValueError, RecursionError):
            return None

    @cached_property
    def tree(self) -> Selector:
        # Given a bare text, parsel would take JSON for JSON and refuse CSS.
        return Selector(text=f"<!---->{self.text}", type="html")

    @cached_property
    def linked_data(self) -> LinkedData:
        return LinkedData(self.text, self.url, self.tree)

    @cached_property
    def language(self) -> str:
        return "" if self.data is not None else self.tree.xpath("/html/@lang").get("")

    @cached_property
    def base(self) -> str:
        """What its relative links start from."""
        given = self.tree.xpath("//base/@href").get() if "<base" in self.text else None
        return typed(given, FieldType.URL, ValueContext(self.url)) or self.url


def _finite(text: str) -> float | None:
    number = float(text)
    return number if abs(number) < float("inf") else None


def _encodable(value: Any, source: str) -> Any:
    """JSON can spell half a surrogate pair, which no table can hold."""
    if not _SURROGATE.search(source):
        return value
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


class FieldReading(NamedTuple):
    value: Any
    note: str
    """Where the value was found, or why there is none."""


@dataclass(frozen=True)
class Scope:
    """Where rules look: a whole page, or one element, JSON value or schema.org object of it."""

    page: ParsedPage
    element: Selector | None = None
    data: Any = None
    thing: Object | None = None

    def entries(self, rule: Rule) -> list["Scope"]:
        """The parts that `rule` picks out, such as a list's cards."""
        for language, expression in rule.places:
            if language == "jsonld":
                things = self.page.linked_data.of_type([expression])
                found = [replace(self, thing=each, data=each) for each in things]
            else:
                found = [
                    replace(self, element=each)
                    if isinstance(each, Selector)
                    else replace(self, data=each)
                    for each in self._matches(language, expression)
                ]
            if found:
                return found
        return []

    def first(self, rule: Rule | None, kind: FieldType = FieldType.TEXT) -> Any:
        if rule is None:
            return None
        return self.read(FieldRule.model_construct(**dict(rule), type=kind)).value

    def read(self, rule: FieldRule) -> FieldReading:
        problem = "not found"
        for language, expression in rule.places:
            raw = self._raw(rule, language, expression)
            is_data = language in ("jsonld", "jmespath")
            context = ValueContext(self.page.base, rule.decimal_mark, is_data, self.page.language)
            every = (typed(each, rule.type, context) for each in raw)
            values = (each for each in every if each is not None)
            value = _distinct(values) or None if rule.many else next(values, None)
            if value is not None:
                return FieldReading(value, f"{language}: {' '.join(expression.split())}")
            if any(each and str(each).strip() for each in raw):
                problem = f"not readable as {rule.type}"
        default = typed(rule.default, rule.type, ValueContext(self.page.base, is_data=True))
        if default is None:
            return FieldReading(None, problem)
        return FieldReading([default] if rule.many else default, "default")

    def _raw(self, rule: FieldRule, language: str, expression: str) -> list[Any]:
        if rule.type == FieldType.JSON and language == "jmespath" and not rule.many:
            return [self.search(expression)]
        found = [
            _content(each, rule.type) if isinstance(each, Selector) else each
            for each in self._matches(language, expression)
        ]
        if not rule.pattern:
            return found
        texts = [str(each) for each in found if isinstance(each, str | int | float)]
        return [hit for text in texts for pattern in rule.pattern for hit in pattern.found_in(text)]

    def _matches(self, language: str, expression: str) -> list[Any]:
        if language == "jmespath":
            return list(_flattened(self.search(expression)))
        if language == "jsonld":
            found = self.page.linked_data.values(self.thing, expression) if self.thing else []
            # Templates escape JSON-LD as if it were markup.
            return [_plain(each) for each in _encodable(found, json.dumps(found))]
        within = self.page.tree if self.element is None else self.element
        try:
            return list(within.css(expression) if language == "css" else within.xpath(expression))
        # Loading the recipe may not have evaluated the right side of an `and` or `or`.
        except (ValueError, re.error) as error:
            raise InputError(f"the recipe's {language} {expression!r} is wrong: {error}") from None

    def search(self, expression: str) -> Any:
        try:
            return jmespath.search(expression, self.page.data if self.data is None else self.data)
        # A function or a comparison met a value of another type than it takes.
        except (JMESPathError, TypeError):
            return None


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(each) if isinstance(each, str) else each for key, each in value.items()}
    # Only entities that are closed, since a query's &copy=1 is none.
    return (
        re.sub(r"&#?\w+;", lambda hit: unescape(hit[0]), value) if isinstance(value, str) else value
    )


def _flattened(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        for each in value:
            yield from _flattened(each)
    elif value is not None:
        yield value


def _distinct(values: Iterator[Any]) -> list[Any]:
    return list({json.dumps(value): value for value in values}.values())


def _content(match: Selector, kind: FieldType) -> str:
    """A matched text or attribute, or what a matched element shows or links to."""
    if not hasattr(match.root, "tag"):
        return str(match.get())
    if kind == FieldType.URL and (
        link := match.root.attrib.get("href") or match.root.attrib.get("src")
    ):
        return str(link)
    if match.root.tag in ("script", "meta"):
        return str(match.root.attrib.get("content") or match.root.text or "")
    parts = match.root.xpath(_TEXT, breaks=_BREAKS)
    return "".join(part if isinstance(part, str) else "\n" for part in parts)
