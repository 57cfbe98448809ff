"""Finds where an address starts and ends in running text.

An inline tag may separate an address from its label (`<b>Email</b>jo@`) or fall inside it
(`<b>j</b>o@`), and authors also lose the space altogether (`462769info@`, `.comPhone`).
"""

import re
from collections.abc import Container
from itertools import accumulate

from scrape_assets.pages.document import Document
from scrape_assets.pages.emails.syntax import LETTERS, LOCAL_CHARACTERS, ROLES, has_known_ending
from scrape_assets.pages.keywords import words
from scrape_assets.pages.markup import INLINE

# Read backwards from the at sign. An apostrophe counts only in names such as O'Neill.
_LOCAL_BACKWARDS = re.compile(
    rf"(?:[{INLINE}{LOCAL_CHARACTERS}]|['’](?=[oO]|[dD]\.)|(?<=\w)&(?=\w))*"
)
_ANY_SCRIPT_BACKWARDS = re.compile(r"[\w.-]*")
_DOMAIN = re.compile(rf"[{INLINE}{LETTERS}0-9.-]*")
_ANY_SCRIPT_DOMAIN = re.compile(r"[\w.-]*")
_NOT_A_START = re.compile(r"(?:[@…]|\w\*+|//|(?://|www\.)[^\s\x01\x02]*[/=:])$")
_LEADER = re.compile(r".*(?:\.\.|--|__)[._-]*|[._+-]+")
_CASE_OR_DIGIT_EDGE = re.compile(r"(?<=[0-9A-Z])(?=[a-z])|(?<=[0-9])(?=[A-Z])|(?<=[a-z])(?=[A-Z])")
_PHONE_END = re.compile(r"(?:[0-9][ ()./-]{0,2}){6}[0-9]$")
_POSTCODE_END = re.compile(r"(?:[A-Z][0-9][A-Z0-9]? ?[0-9][A-Z]{2}|\b[0-9]{5})$")
_GLUED_LABEL = re.compile(r"(?:[Ee]-?[Mm]ail|E-?MAIL|Mail|Contact|Kontakt)[.-]?")
_LABELS = words("e m t at to or and us me contact kontakt send drafts envelope message inbox")
_GLUED_TAIL = re.compile(r"(?<=[a-z])(?=[A-Z0-9]|www\.|https?$|-)|(?<=[a-z])(?=\.[A-Z0-9])")
_OWN_THEN_WORD = re.compile(r"\.\w{3,}")
_COMMON_ENDINGS = (".com", ".net", ".org", ".info")


def local_part(before: str, domain: str, known: Container[str]) -> str:
    """The mailbox name that ends `before`, with any inline marks inside it; empty if none does.

    `known` holds the addresses that the page's links give, which settle any doubt.
    """
    backwards = before[::-1]
    run = _matched(_LOCAL_BACKWARDS, backwards)[::-1]
    if not run and not domain.isascii():
        run = _matched(_ANY_SCRIPT_BACKWARDS, backwards)[::-1]
    starts = [0, *(index + 1 for index, each in enumerate(run) if each == INLINE)]
    glued = [found.start() for found in _CASE_OR_DIGIT_EDGE.finditer(run)]
    lead = before[: len(before) - len(run)]
    for start in starts:
        if f"{unmarked(run[start:])}@{domain}".lower() in known:
            return run[start:]
    local = _joined_pieces(run, is_word_tail=lead.endswith(" "))
    for start in glued:
        is_plain_name = run[:start].isalpha() and not run[1:start].isupper()
        if not is_plain_name and f"{run[start:]}@{domain}".lower() in known:
            return run[start:]
    lead = before[: len(before) - len(local)]
    if _NOT_A_START.search(lead[-80:]):
        return ""
    return _without_glue(local, lead, domain, known)


def domain_part(after: str, document: Document) -> str:
    """The domain that starts `after`, with any inline marks inside it; empty if none does."""
    pieces = _matched(_DOMAIN, after).split(INLINE)
    best = ""
    for piece, marked in zip(pieces, accumulate(pieces, lambda a, b: a + INLINE + b), strict=True):
        if not piece.strip(".-"):
            continue
        candidate = _without_tail(marked, document)
        plain = unmarked(candidate).lower()
        if document.is_own(plain):
            return candidate
        continues = plain.endswith(_COMMON_ENDINGS) and len(piece.rstrip(".")) <= len("fo")
        continues = continues or (piece.islower() and f"{INLINE}." in f"{marked[len(best) :]}")
        if has_known_ending(plain) and (not best or continues):
            best = candidate
    if best:
        return best
    foreign = _matched(_ANY_SCRIPT_DOMAIN, after).rstrip(".-")
    return foreign if has_known_ending(foreign) else _without_tail(pieces[0], document)


def unmarked(text: str) -> str:
    return text.replace(INLINE, "")


def _matched(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.match(text)
    return found[0] if found else ""


def _joined_pieces(run: str, *, is_word_tail: bool) -> str:
    """The end of `run`, across those inline tags that seem to fall inside one word."""
    pieces = run.split(INLINE)
    local = pieces.pop()
    while pieces:
        piece, plain = pieces.pop(), unmarked(local)
        ends_sentence = is_word_tail and not pieces
        if piece and plain and not _belongs(piece, plain, ends_sentence=ends_sentence):
            break
        local = piece + INLINE + local
    return local.lstrip(INLINE)


def _belongs(piece: str, rest: str, *, ends_sentence: bool) -> bool:
    if rest[0] in "._-" or (piece + rest).lower() in ROLES or piece in (".", "_"):
        return True
    if rest.lower() in ROLES or "mail" in piece.lower() or piece.lower().strip(".") in _LABELS:
        return False
    if len(piece) == 1:
        return piece.islower()
    return piece.islower() and piece[0].isalpha() and not ends_sentence


def _without_glue(local: str, lead: str, domain: str, known: Container[str]) -> str:
    local = local[len(_matched(_LEADER, local)) :]
    if label := _matched(_GLUED_LABEL, local):
        rest = local[len(label) :]
        if rest in ROLES or f"{rest}@{domain}".lower() in known:
            return rest
    for found in _CASE_OR_DIGIT_EDGE.finditer(local):
        head, rest = lead[-20:] + local[: found.start()], local[found.start() :]
        is_role = rest.lower() in ROLES
        is_number = _PHONE_END.search(head) and (is_role or not head[-9:].isdigit())
        if is_number or (is_role and _POSTCODE_END.search(head)):
            return rest
    return local


def _without_tail(domain: str, document: Document) -> str:
    """`domain` without the punctuation or the next words that were glued to it."""
    domain = domain.partition("..")[0].rstrip(f".-{INLINE}")
    for found in _GLUED_TAIL.finditer(domain):
        head, tail = domain[: found.start()], domain[found.start() :]
        # `Acme.Co.Uk` and `my.shop-two.de` are whole; `acme.com.Call` and `acme.deTel` are not.
        is_sentence = head.islower() and tail[0] == "." and tail[1:].istitle()
        is_glued = is_sentence or tail.startswith("www.") or not has_known_ending(domain)
        if is_glued and has_known_ending(unmarked(head)):
            return head
    own = document.domain
    is_word = _OWN_THEN_WORD.fullmatch(domain, len(own)) or not has_known_ending(domain)
    return domain[: len(own)] if own and is_word and domain.lower().startswith(own) else domain
