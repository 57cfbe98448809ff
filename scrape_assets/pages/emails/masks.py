"""Undoes visual disguises: hidden text or images inside an address, and CSS `content`."""

import re
from collections.abc import Iterator

from scrape_assets.pages.document import Document
from scrape_assets.pages.emails.sighting import Method, Sighting, sighting_at
from scrape_assets.pages.emails.syntax import addresses_in
from scrape_assets.pages.markup import BREAK, ENTITY_AT, INLINE, JOIN, flatten, unescape

DECOY = "\x05"
"""Marks where hidden text or a pictured at sign was."""

_MAX_STYLES = 50_000
_STOP = rf"\.(?:[ {BREAK}]|$)"
# A tag next to a sign or inside the words around it, each with a character to look for first.
_INTERRUPTIONS = [
    (sign, re.compile(pattern))
    for sign in ("@", ENTITY_AT)
    for pattern in (
        rf"{sign}(?:(?<={INLINE}{sign})|[\w.-]{{0,64}}+{INLINE}{{1,4}}+ ?(?!{_STOP})[\w.-])",
        rf"{INLINE}(?<=[\w.]{INLINE}){INLINE}{{0,3}}+[\w.-]{{1,64}}+{sign}",
    )
] + [(bracket, re.compile(rf"{INLINE}\{bracket}at")) for bracket in "(["]
_TAG_THEN_DOMAIN = re.compile(rf"{INLINE} ?(?!www)[a-z0-9-]{{2,63}}+(?:\.[a-z]{{2}}| \[dot)")
_LEAF = re.compile(
    r"<(span|i|b|em|strong|small|font|s|del|u|div|p)(?P<attributes>(?:\s[^<>]{1,300}+)?)>"
    r"(?P<text>[^<]{0,80}+)</\1>",
    re.IGNORECASE,
)
_HIDING = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?![.\d])|\shidden(?![\w-])"
)
_CLASS = re.compile(r"""(?:class|id)=["']?([^"'>]*)""")
_HIDING_CLASS = re.compile(
    r"hidden|hide|d-none|invisible|\w*display-?none|\w+-nodis|(?:no|anti|block)-?spam"
)
# `.decoy {display: none}` hides a class, and `.email b {display: none}` a tag within one.
_HIDDEN_BY_RULE = re.compile(
    r"[.#]([\w-]{1,60}+)(?:[ >]{1,3}+([a-z]{1,6}+))?\s*+\{[^{}]{0,100}?display\s*:\s*none"
)
_PARENT = re.compile(r"<\w[^<>]*+>[^<>]*+$")
_PARENT_REACH = 200
_PICTURED_AT = re.compile(
    r"""<(?:img\s[^<>]{0,300}?(?:alt=["'][ (\[]?(?:@|at)[ )\]]?["']"""
    r"""|[/"']at(?:[-_]?sign)?\.\w{3}\b)"""
    r"""|(?:i|span)\s[^<>]{0,100}?\b(?:fa|icon|bi)-at["'\s])[^<>]{0,300}+>"""
)
_DECOY_IN_WORD = re.compile(f"{INLINE}{DECOY}{INLINE}")
_DRAWN_AT = f"{DECOY}@{DECOY}"
_LETTERS_AFTER_SIGN = re.compile(r"@(?: [\w.-]){5}")
_SPACED_LETTERS = re.compile(r"(?<![\w.-])(?:[\w.-] ){2,64}+@(?: [\w.-](?![\w-])){5,100}+")
_SOFT_BREAK = re.compile(r"<wbr ?/?>")
_CONTENT = re.compile(r"""content\s*+:\s*+["']([^"'@\\]{0,64}+(?:@|\\0{0,4}40)[^"']{0,200}+)["']""")
_SELECTOR = re.compile(r"[.#]([\w-]{1,60}+)[^.#{},]{0,20}:(?:before|after)\s*+\{[^{}]*+$")
_SELECTOR_REACH = 200
# Each costs a search of the page.
_MAX_RULES = 20
_ESCAPE = re.compile(r"\\0{0,4}([2-7][0-9a-fA-F]) ?")


def unmasked_text(document: Document) -> str:
    """The page's text, with decoys removed if markup seems to interrupt an address."""
    text, markup = document.text, document.markup
    if any(first in text and pattern.search(text) for first, pattern in _INTERRUPTIONS):
        markup = _SOFT_BREAK.sub(JOIN, _without_decoys(document))
    if _TAG_THEN_DOMAIN.search(text):
        markup = _PICTURED_AT.sub(_DRAWN_AT, _with_styled_signs(markup, document))
    if markup != document.markup:
        text = flatten(markup)
        # Reversed text has no top-level domain to show where an address ends, so rejoin it.
        text = _DECOY_IN_WORD.sub(DECOY, text) if document.has_reversed_text else text
    if "&" in text and ("&#64;" in text or "&#x40;" in text):  # Escaped twice.
        text = flatten(text.replace("<", "&lt;"))
    if "@" not in text:
        return text
    if f"@{BREAK}" in text and document.domain:
        text = text.replace(f"@{BREAK}{document.domain}", f"@{JOIN}{document.domain}")
    if _LETTERS_AFTER_SIGN.search(text):
        text = _SPACED_LETTERS.sub(lambda letters: letters[0].replace(" ", DECOY), text)
    return text


def _with_styled_signs(markup: str, document: Document) -> str:
    """The markup with an at sign for each empty element that a style sheet fills with one."""
    names = {name for name, text in _generated_texts(document) if text.strip() == "@"}

    def shown(leaf: re.Match[str]) -> str:
        is_sign = not leaf["text"] and names.intersection(_names_in(leaf["attributes"]))
        return _DRAWN_AT if is_sign else leaf[0]

    return _LEAF.sub(shown, markup) if names else markup


def _without_decoys(document: Document) -> str:
    styles = "".join(each.content for each in document.raw_elements("style"))
    rules = set(_HIDDEN_BY_RULE.findall(styles[:_MAX_STYLES]))
    hidden_tags = {tag for _, tag in rules}

    def is_hidden_by_parent(leaf: re.Match[str]) -> bool:
        parent = _PARENT.search(leaf.string, max(leaf.start() - _PARENT_REACH, 0), leaf.start())
        return bool(parent and any((name, leaf[1]) in rules for name in _names_in(parent[0])))

    def shown(leaf: re.Match[str]) -> str:
        attributes = leaf["attributes"]
        is_hidden = attributes and (
            _HIDING.search(attributes.lower())
            or any((n, "") in rules or _HIDING_CLASS.fullmatch(n) for n in _names_in(attributes))
        )
        is_hidden = is_hidden or (leaf[1] in hidden_tags and is_hidden_by_parent(leaf))
        # A whole address that is hidden until a click is published all the same.
        return DECOY if is_hidden and not addresses_in(unescape(leaf["text"])) else leaf[0]

    return _LEAF.sub(shown, document.markup)


def _names_in(tag: str) -> list[str]:
    """A tag's classes and id."""
    return " ".join(_CLASS.findall(tag)).split()


def style_addresses(document: Document) -> Iterator[Sighting]:
    """The addresses in rules whose class or id is used on the page."""
    for name, text in _generated_texts(document):
        for address in addresses_in(text):
            if element := re.search(rf"""["' =]{re.escape(name)}["' >]""", document.markup):
                start = document.markup.rfind("<", 0, element.start())
                yield sighting_at(document, max(start, 0), address, Method.STYLE_SHEET)


def _generated_texts(document: Document) -> list[tuple[str, str]]:
    """A class or id and its text, for the first rules whose text has an at sign."""
    found = []
    for sheet in document.raw_elements("style"):
        has_sign = "@" in sheet.content or "\\" in sheet.content
        for rule in _CONTENT.finditer(sheet.content) if has_sign else ():
            start = max(rule.start() - _SELECTOR_REACH, 0)
            if selector := _SELECTOR.search(sheet.content, start, rule.start()):
                found.append(
                    (selector[1], _ESCAPE.sub(lambda code: chr(int(code[1], 16)), rule[1]))
                )
            if len(found) == _MAX_RULES:
                return found
    return found
