"""Decoders for the addresses that stand in links and in other tags' attributes."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from urllib.parse import unquote

from scrape_assets.pages.document import MAX_SIGHTINGS, Document
from scrape_assets.pages.emails import encodings
from scrape_assets.pages.emails.folding import folded_strings
from scrape_assets.pages.emails.lookalikes import is_lookalike
from scrape_assets.pages.emails.scripts import called_with_parts, embedded_addresses, is_assembled
from scrape_assets.pages.emails.sighting import Method, Sighting, sighting_at
from scrape_assets.pages.emails.spelling import with_signs
from scrape_assets.pages.emails.syntax import addresses_in, has_known_ending, normalise, recipients
from scrape_assets.pages.markup import (
    MAX_VALUE,
    Tag,
    readable,
    tag_at,
    tag_starts,
    tags_with,
    unescape,
)

_Decoded = Iterator[tuple[Method, Iterable[str]]]

# The last is "mailto" in base64.
_FRAGMENTS = ("mail", "Mail", "@", "data-domain", "data-cryptx", "bWFpbHRv")
_ODD_LINK = re.compile(r"mail|%6d|znvygb|javascript:(?!void|;)", re.IGNORECASE)
_MAILTO = re.compile(r"(?:^|[/#\s])mail ?to ?:", re.IGNORECASE)
_WEBMAIL_LINK = re.compile(r"https://(?:mail\.google|outlook\.(?:live|office))\.com/[^?]*\?")
_MAILTO_IN_CODE = re.compile(r"""mailto:([^"']+)["'](?!\s*[+.])""")
_CLOUDFLARE_LINK = re.compile(r"email-protection#([0-9a-fA-F]+)")
_TYPO3_CALL = re.compile(r"""crypt\w{0,12}\(\s*["']([^"']+)""", re.IGNORECASE)
_CRYPTX_CALL = re.compile(r"""DeCryptX\(\s*["']([^"']+)""")
_BASE64_TOKEN = re.compile(r"(?<![\w+-])[A-Za-z0-9+]{10,}+={0,2}")
_PART_NAMES = (
    re.compile(
        r"data-(?:\w+-)?(?:user(?:name)?|name|local(?:-?part)?|account|u|mailbox|e?mail|prefix"
        r"|address)"
    ),
    re.compile(r"data-(?:\w+-)?(?:domain|host|website|server|d)"),
    re.compile(r"data-(?:\w+-)?(?:tld|ext|extension|suffix)"),
)
_CONTACT_ATTRIBUTE = re.compile(r"data-(?:contact-|enc-|encoded-)?(?:e?mail(?:-?to|-?address)?)")
_CONTACT_META = re.compile(r"(?:og:|business:contact_data:)?email|contact|reply-to")
_FIELDS = ("input", "option")


def attribute_addresses(document: Document) -> Iterator[Sighting]:
    seen: set[tuple[str, Method, bool]] = set()
    for tag in _candidates(document):
        for decoder in _DECODERS:
            for method, addresses in decoder(tag, document):
                for address in addresses:
                    key = address, method, _is_overruled(address, tag, document)
                    if key not in seen and len(seen) < MAX_SIGHTINGS:
                        seen.add(key)
                        sighting = sighting_at(document, tag.start, address, method)
                        yield sighting._replace(is_overruled=key[2])


def _is_overruled(target: str, tag: Tag, document: Document) -> bool:
    """Whether the link shows another address. People edit the text and leave the old target."""
    if tag.name != "a" or not (text := readable(document.link_text(tag.start)).lower()):
        return False
    shown = [each for each in addresses_in(text) if not is_lookalike(each, document)]
    if not shown or target.lower() in "".join(text.split()):
        return False
    is_own = [document.is_own(each.lower().rpartition("@")[2]) for each in (target, *shown)]
    return not is_own[0] or any(is_own[1:])


def _candidates(document: Document) -> list[Tag]:
    """The few tags that may hold an address, in page order."""
    markup = document.markup
    links = (offset for href, offset in document.hrefs.items() if _ODD_LINK.match(href))
    starts = {
        markup.rfind("<", max(offset - MAX_VALUE, 0), offset)
        for offset in islice(links, MAX_SIGHTINGS)
    }
    for fragment in filter(document.searchable_markup.holds, _FRAGMENTS):
        starts.update(islice(tag_starts(markup, fragment), MAX_SIGHTINGS))
    return [tag for start in sorted(starts - {-1}) if (tag := tag_at(markup, start))]


def _mailto(tag: Tag, document: Document) -> _Decoded:
    href = tag.attributes.get("href") or tag.attributes.get("action") or ""
    if href.lower().startswith("javascript:"):
        return
    if scheme := _MAILTO.search(unquote(href.partition("?")[0])):
        link = href if "%" in href[: scheme.end()] else href[scheme.end() :]
        if addresses := recipients(unescape(link)):
            yield Method.MAILTO, addresses
        else:
            yield Method.SPELLED, recipients(with_signs(unquote(link)))
    elif _WEBMAIL_LINK.match(href):
        yield Method.MAILTO, recipients(href[href.find("?") :])
    elif "@" in href and tag.name == "a":
        # The scheme was forgotten or mistaken. After `http://`, it may be a login instead.
        bare = re.sub(r"^(?:https?://|e?-?mail:)", "", href).rstrip("/")
        is_meant = not href.startswith("http") or bare in document.text_after(tag.start)
        if normalise(bare) and is_meant:
            yield Method.MAILTO, [bare]


def _cloudflare(tag: Tag, document: Document) -> _Decoded:
    link = _CLOUDFLARE_LINK.search(tag.attributes.get("href", ""))
    if digits := tag.attributes.get("data-cfemail") or (link and link[1]):
        yield Method.CLOUDFLARE, recipients(encodings.cloudflare(digits))


def _typo3(tag: Tag, document: Document) -> _Decoded:
    call = _TYPO3_CALL.search(_code_in(tag))
    token = tag.attributes.get("data-mailto-token") or (call and call[1])
    if token:
        yield Method.TYPO3, recipients(encodings.typo3(encodings.js_unescape(token)))


def _cryptx(tag: Tag, document: Document) -> _Decoded:
    call = _CRYPTX_CALL.search(_code_in(tag))
    if token := tag.attributes.get("data-cryptx") or (call and call[1]):
        yield Method.SCRIPT_CIPHER, recipients(encodings.cryptx(token))


def _joomla(tag: Tag, document: Document) -> _Decoded:
    """Joomla 4's element, and the nested spans of the Email Protector extension."""
    if tag.name == "joomla-hidden-mail":
        first, last = (encodings.from_base64(tag.attributes.get(k, "")) for k in ("first", "last"))
        yield Method.JOOMLA, [f"{first}@{last}"]
    elif "cloaked_email" in tag.attributes.get("class", ""):
        nest = document.markup[tag.start : tag.start + MAX_VALUE].partition("</span")[0]
        spans = [each.attributes.items() for each in tags_with(nest, "data-ep-")]
        heads = [value for span in spans for name, value in span if name.startswith("data-ep-a")]
        tails = [value for span in spans for name, value in span if name.startswith("data-ep-b")]
        yield Method.JOOMLA, addresses_in("".join(heads + tails[::-1]))


def _handlers(tag: Tag, document: Document) -> _Decoded:
    """Addresses in `onclick` and in `javascript:` links."""
    if not (code := _code_in(tag)):
        return
    for link in _MAILTO_IN_CODE.findall(code):
        yield Method.MAILTO, recipients(link)
    yield Method.CONCATENATION, called_with_parts(code, document)
    if is_assembled(code):
        for value in folded_strings(code):
            yield Method.CONCATENATION, addresses_in(encodings.web_unescape(value))


def _data_attributes(tag: Tag, document: Document) -> _Decoded:
    data = {name: value for name, value in tag.attributes.items() if name.startswith("data-")}
    if not data or tag.name in _FIELDS:
        return
    for name, value in data.items():
        if name == "data-mail-to" and "/ng/" in value:  # Drupal
            signs = encodings.rot13(value).replace("/at/", "@").replace("/dot/", ".")
            yield Method.ROT13, recipients(signs)
        elif name == "data-enc-email":
            yield Method.ROT13, recipients(encodings.rot13(with_signs(value)))
        elif _CONTACT_ATTRIBUTE.fullmatch(name) or value.startswith("mailto:"):
            yield Method.DATA_ATTRIBUTES, recipients(with_signs(value)) or [value]
            if normalise(text := encodings.from_hex(value)):
                yield Method.DATA_ATTRIBUTES, [text]
    user, domain, ending = (
        next((value for name, value in data.items() if part.fullmatch(name)), "")
        for part in _PART_NAMES
    )
    if not has_known_ending(domain) and has_known_ending(domain[::-1]) and not ending:
        user, domain = user[::-1], domain[::-1]  # A style sheet turns them round.
    # Analytics and embeds also name a user and a domain, but say nothing of mail.
    is_about_mail = "mail" in f"{tag.attributes}".lower() or tag.attributes.get("href") == "#"
    if user and domain and (is_about_mail or document.is_own(domain) or ending):
        address = f"{user}@{domain}.{ending.lstrip('.')}".rstrip(".")
        yield Method.DATA_ATTRIBUTES, [with_signs(address)]


def _properties(tag: Tag, document: Document) -> _Decoded:
    """The JSON that a component's attribute holds."""
    source = document.markup[tag.start : tag.end]
    if "{" in source and tag.name not in _FIELDS:
        yield Method.EMBEDDED_JSON, [each.address for each in embedded_addresses(source, document)]


def _base64(tag: Tag, document: Document) -> _Decoded:
    for name, value in tag.attributes.items():
        is_code = name.startswith(("data-", "on")) and "sitekey" not in name
        if is_code or (name == "href" and not value.startswith(("http", "/"))):
            for token in _BASE64_TOKEN.findall(value):
                text = encodings.web_unescape(encodings.from_base64(token))
                yield Method.BASE64, addresses_in(text.partition("?")[0])


def _rot13_link(tag: Tag, document: Document) -> _Decoded:
    if (href := tag.attributes.get("href", "")).startswith("znvygb:"):
        yield Method.ROT13, recipients(encodings.rot13(href))


def _hcard(tag: Tag, document: Document) -> _Decoded:
    classes = tag.attributes.get("class", "").split()
    is_card = "u-email" in classes or ("email" in classes and document.has_hcard)
    if is_card and normalise(value := readable(document.value_of(tag))):
        yield Method.HCARD, [value]


def _descriptions(tag: Tag, document: Document) -> _Decoded:
    """Tooltips, image descriptions, meta tags, fields to copy from and a form's recipient."""
    attributes = tag.attributes
    subject = (attributes.get("property") or attributes.get("name") or "").lower()
    if tag.name == "meta" and _CONTACT_META.fullmatch(subject):
        yield Method.ATTRIBUTE, addresses_in(attributes.get("content", ""))
    elif tag.name not in _FIELDS or attributes.get("type") == "hidden" or "readonly" in attributes:
        has_fixed_value = "recipient" in subject or "readonly" in attributes
        # Not the page's description, which is made from its text with words run together.
        names = ("title", "alt", "aria-label", "value" if has_fixed_value else "")
        values = (attributes.get(name, "").strip() for name in names)
        found = addresses_in(" ".join(values))
        yield Method.ATTRIBUTE, [a for a in found if document.is_own(a.partition("@")[2].lower())]


def _code_in(tag: Tag) -> str:
    href = tag.attributes.get("href", "")
    code = [value for name, value in tag.attributes.items() if name.startswith("on")]
    return ";".join([unquote(href), *code] if href.lower().startswith("javascript:") else code)


_DECODERS: tuple[Callable[[Tag, Document], _Decoded], ...] = (
    _mailto,
    _cloudflare,
    _typo3,
    _cryptx,
    _joomla,
    _handlers,
    _data_attributes,
    _properties,
    _base64,
    _rot13_link,
    _hcard,
    _descriptions,
)
