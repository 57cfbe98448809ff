"""A page's schema.org objects, from JSON-LD or microdata, and paths through them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from parsel import Selector

from scrape_assets.pages.document import MAX_SIGHTINGS, Document
from scrape_assets.pages.structured import BUSINESS_TYPE, json_ld_nodes

Object = dict[str, Any]

ANY_BUSINESS = "LocalBusiness"
BREADCRUMB = "breadcrumb"
# What is under these keys is only mentioned: a page's publisher, a product's accessories.
_MENTIONS = (
    *("author", "creator", "publisher", "copyrightHolder", "brand", "manufacturer", "seller"),
    *("sponsor", "funder", "memberOf", "parentOrganization", "branchOf", "worksFor", "alumniOf"),
    *("isRelatedTo", "isSimilarTo", "isAccessoryOrSparePartFor", "isVariantOf", "organizer"),
)
_MAX_DEPTH = 10
_PROPERTIES = ".//*[@itemprop or @itemscope][count(ancestor::*[@itemscope]) = $depth]"


class LinkedData:
    def __init__(self, html: str, url: str, tree: Selector) -> None:
        self._url = url
        self._nodes = list(islice(json_ld_nodes(Document(html, url)), 10 * MAX_SIGHTINGS))
        self._objects = [node.fields for node in self._nodes]
        if "itemscope" in html:
            for scope in tree.xpath("//*[@itemscope][not(ancestor::*[@itemscope])]"):
                _microdata(scope, 1, self._objects)

    def of_type(self, types: Sequence[str]) -> list[Object]:
        """The objects of these types that the page is about, outermost first."""
        mentioned = {
            id(each)
            for owner in self._objects
            for key in _MENTIONS
            if key in owner
            for each in self._step([owner], key)
        }
        return [each for each in self._objects if _is_a(each, types) and id(each) not in mentioned]

    def main(self, types: Sequence[str]) -> Object | None:
        """The one object that an item's own page describes, and not one that it lists."""
        listed = {id(node.fields) for node in self._nodes if node.is_other_party}
        own = [each for each in self.of_type(types) if id(each) not in listed]
        named = (each for each in own if self._url in self._step([each], "url"))
        return next(named, own[0] if own else None)

    def values(self, start: Object, path: str) -> list[Any]:
        """What `path` leads to, through any lists and references on the way."""
        if path == BREADCRUMB:
            return self._trail(start)
        values: list[Any] = [start]
        for key in path.split("."):
            values = [each for name in key.split("|") for each in self._step(values, name)]
        return values

    def _step(self, owners: list[Any], key: str) -> list[Any]:
        found = (owner.get(key) for owner in owners if isinstance(owner, dict))
        return [self._resolved(each) for value in found for each in _listed(value)]

    def _resolved(self, value: Any) -> Any:
        is_reference = isinstance(value, dict) and value.keys() <= {"@id", "@type"}
        return self._by_id.get(str(value.get("@id")), value) if is_reference else value

    @cached_property
    def _by_id(self) -> dict[str, Object]:
        fullest_last = sorted(self._objects, key=len)
        return {str(each["@id"]): each for each in fullest_last if "@id" in each}

    def _trail(self, item: Object) -> list[Any]:
        """The breadcrumbs above the item, nearest first, without the home page."""
        lists = (each for each in self._objects if _is_a(each, ["BreadcrumbList"]))
        names = []
        for crumb in self._step([next(lists, {})], "itemListElement")[1:]:
            name = self.values(crumb, "name") or self.values(crumb, "item.name")
            targets = self.values(crumb, "item") + self.values(crumb, "item.@id")
            if name != self.values(item, "name") and self._url not in targets:
                names += name
        return names[::-1]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _is_a(thing: Object, types: Sequence[str]) -> bool:
    names = (
        str(each).rstrip("/").rpartition("/")[2].rpartition(":")[2]
        for each in _listed(thing.get("@type"))
    )
    return any(
        name in types or (ANY_BUSINESS in types and BUSINESS_TYPE.search(name)) for name in names
    )


def _microdata(scope: Selector, depth: int, found: list[Object]) -> Object:
    """An `itemscope` in the shape that JSON-LD would give it. Each object also goes to `found`."""
    thing: Object = {"@type": scope.root.attrib.get("itemtype", "").split()}
    found.append(thing)
    if depth > _MAX_DEPTH:
        return thing
    for element in scope.xpath(_PROPERTIES, depth=depth):
        is_scope = "itemscope" in element.root.attrib
        value = _microdata(element, depth + 1, found) if is_scope else _stated(element)
        for name in element.root.attrib.get("itemprop", "").split():
            thing.setdefault(name, []).append(value)
    return thing


def _stated(element: Selector) -> str:
    attributes = element.root.attrib
    is_label = attributes.get("itemprop") in ("name", "legalName")
    for name in ("content",) if is_label else ("content", "href", "src", "datetime"):
        if name in attributes:
            return str(attributes[name])
    return " ".join(element.xpath(".//text()").getall())
