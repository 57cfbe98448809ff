"""Decoders for the addresses in a page's scripts. No script is ever run."""

import re
from collections.abc import Iterator
from itertools import islice

from scrape_assets.pages.document import MAX_SIGHTINGS, Document
from scrape_assets.pages.emails import encodings
from scrape_assets.pages.emails.ciphers import deciphered
from scrape_assets.pages.emails.folding import folded_strings
from scrape_assets.pages.emails.sighting import Method, Sighting, sighting_at
from scrape_assets.pages.emails.spelling import with_signs
from scrape_assets.pages.emails.syntax import ROLES, addresses_in, has_known_ending
from scrape_assets.pages.markup import flatten, readable

_MAX_SCRIPT = 8_000
"""A longer script is an application, not a disguise, and is only searched for plain addresses."""
_MAX_DECODED = 400_000
_REACH = 200

_THEN_DOMAIN = r"(?=[\w-]{1,63}+(?:\.|\\u002[eE]|&#46;)[\w\\&])"
_SIGNS = [re.compile(sign + _THEN_DOMAIN) for sign in ("@", r"\\u0040")]
# What introduces an address that a site's settings or content give as a contact.
_INTRODUCTION = re.compile(
    r"""(?:mailto:|["'](?:contact|business|company|store|shop|support|public|location)?_?"""
    r"""e?-?mail(?:_?address)?["']\s*:\s*["'])$""",
    re.IGNORECASE,
)
_NOT_A_CONTACT = re.compile(
    r"""(?:placeholder|e\.g\.|example|author|copyright|licen[sc]e|\(c\))[^,;{}\n]{0,60}$""",
    re.IGNORECASE,
)
_ASSEMBLY = re.compile(
    r"""@(?:["'`]|\$\{|(?<=["']@)[\w.-]{1,63}+["']\s*+[+;)]|[\w.-]{1,63}+["']\s*+(?:\+|\.(?:rep|spl)))"""
)
_ASSEMBLY_WORDS = ("&#64;", "&#x40;", "\\x40", "\\100", "mailto:", "(64)", "atob(", "%40")
_CODES = re.compile(r"[(\[]\s*+(\d{2,3}(?:\s*+,\s*+\d{2,3}){5,}+)")
_BASE64_LITERAL = re.compile(r"""["']([A-Za-z0-9+/]{10,}+={0,2})["']""")
_ROT13_LINK = re.compile(r"""znvygb:([^"'<>\s]+)""")
_MAIL_FUNCTION = re.compile(r"(?:mail|spam)(?!chimp|er)\w*$", re.IGNORECASE)
_PARTS_CALL = re.compile(
    r"""\(\s*+["']([\w.+-]{1,64})["']\s*+,\s*+["']([\w.-]{1,64})["']"""
    r"""(?:\s*+,\s*+["']\.?([a-z.]{2,10})["'])?"""
)


def script_addresses(document: Document) -> Iterator[Sighting]:
    budget = _MAX_DECODED
    for script in document.scripts:
        code = script.content
        yield from islice(embedded_addresses(code, document), MAX_SIGHTINGS)
        if len(code) > min(_MAX_SCRIPT, budget) or "json" in script.attributes:
            continue
        budget -= len(code)
        for address, method in dict.fromkeys(_disguised(code, document)):
            yield sighting_at(document, script.start, address, method)


def is_assembled(code: str) -> bool:
    """Whether `code` shows signs of putting an address together."""
    return bool(_ASSEMBLY.search(code)) or any(word in code for word in _ASSEMBLY_WORDS)


def called_with_parts(code: str, document: Document) -> list[str]:
    """Addresses handed to a function in parts: `mailTo("jo", "acme", "com")`."""
    found = []
    for call in _PARTS_CALL.finditer(code):
        local, domain, ending = call.groups()
        if has_known_ending(local) and not has_known_ending(domain):
            local, domain = domain, local
        elif ending and not has_known_ending(domain):
            domain = f"{domain}.{ending}"
        name = code[max(call.start() - 30, 0) : call.start()]
        if _MAIL_FUNCTION.search(name) or (local in ROLES and document.is_own(domain)):
            found.append(f"{local}@{domain}")
    return found


def embedded_addresses(code: str, document: Document) -> Iterator[Sighting]:
    """Whole addresses in JSON and in string literals.

    Scripts also name library authors, reviewers and sample users, so an address counts only at the
    site's own domain or where the code calls it a contact.
    """
    for pattern in _SIGNS:
        for sign in islice(pattern.finditer(code), MAX_SIGHTINGS):
            before = _plain(code[max(sign.start() - _REACH, 0) : sign.start()])
            after = _plain(code[sign.end() : sign.end() + _REACH])
            local = re.split(r"[^\w.+-]", before[-70:])[-1]
            lead = before[: len(before) - len(local)]
            address = next(iter(addresses_in(f"{local}@{after[:100]}")), "")
            if not address.startswith(f"{local}@") or lead.endswith(("/", "@", "*")):
                continue
            is_own = document.is_own(address.partition("@")[2].lower())
            is_partial = re.match(r"""["']\s*\+\s*["'][\w.]""", f"{local}@{after}"[len(address) :])
            is_partial = is_partial or re.search(r"""[\w.]["']\s*\+\s*["']$""", lead[-12:])
            is_contact = is_own or _INTRODUCTION.search(lead[-40:])
            if is_contact and not is_partial and not _NOT_A_CONTACT.search(lead[-80:]):
                shown = readable(flatten(f"{local}@{after}"))
                yield Sighting(address, Method.EMBEDDED_JSON, flatten(lead[-80:]), shown)


def _plain(code: str) -> str:
    return encodings.web_unescape(encodings.js_unescape(code))


def _disguised(code: str, document: Document) -> Iterator[tuple[str, Method]]:
    for method, text in _decoded(code, document):
        for address in addresses_in(with_signs(encodings.web_unescape(text))):
            if address not in code:
                yield address, method


def _decoded(code: str, document: Document) -> Iterator[tuple[Method, str]]:
    for text in deciphered(code):
        yield Method.SCRIPT_CIPHER, text
    if "znvygb" in code:
        for link in _ROT13_LINK.findall(encodings.js_unescape(code)):
            yield Method.ROT13, encodings.rot13(link)
    if "fromCharCode" in code:
        for codes in _CODES.findall(code):
            yield Method.CHARACTER_CODES, "".join(chr(int(each)) for each in codes.split(","))
    if "atob" in code:
        for literal in _BASE64_LITERAL.findall(code):
            yield Method.BASE64, encodings.from_base64(literal)
    for address in called_with_parts(code, document):
        yield Method.CONCATENATION, address
    if is_assembled(code):
        method = Method.JOOMLA if "addy" in code else Method.CONCATENATION
        for text in folded_strings(code):
            yield method, text
