"""What a job title says of a person's place in a business."""

import re
from functools import lru_cache
from typing import NamedTuple

from scrape_assets.pages.keywords import any_of
from scrape_assets.pages.people.vocabulary import listed, plain
from scrape_assets.pages.records import Standing

MAX_TITLE = 80

_STANDINGS = {
    role: standing
    for standing in Standing
    if standing is not Standing.NONE
    for role in listed("roles", standing.name.lower())
}
ROLE_PHRASES = frozenset(_STANDINGS)
STAFF_PHRASES = frozenset(role for role in _STANDINGS if _STANDINGS[role] is Standing.STAFF)
_ROLE = re.compile(rf"\b(?:{any_of(_STANDINGS)}|\w+{any_of(listed('around_roles', 'endings'))})\b")
_HARMLESS, _LIMITING, _DEPARTMENTS, _OF, _AND = (
    listed("around_roles", name) for name in ("harmless", "limiting", "departments", "of", "and")
)
_PARTS = re.compile(rf"(\s*[,;|·•–—@(]\s*|\s+-\s+)|\s*[&/+]\s*|\s+{any_of(_AND)}\s+")
_SINCE = re.compile(r"\s+(?:since|seit|depuis|desde|dal|sinds)\b.*")
_MOST_BEFORE = 3


class Role(NamedTuple):
    title: str
    standing: Standing
    firm: str | None = None
    """Where the title says that it is held."""


def has_role(text: str) -> bool:
    return bool(_ROLE.search(plain(text)))


@lru_cache(maxsize=1024)
def read_role(text: str) -> Role | None:
    """The title with which `text` begins, if it does."""
    text = text[: 2 * MAX_TITLE]
    pieces = _PARTS.split(text)
    standing, firm, end, position = Standing.NONE, None, 0, 0
    for mark, part in zip([None, *pieces[1::2]], pieces[::2], strict=True):
        position = text.index(part, position) + len(part)
        found = _part_role(_SINCE.sub("", part))
        if found is None and (mark or not standing):
            is_firm = part[:1].isupper() and _DEPARTMENTS.isdisjoint(plain(part).split())
            firm = firm or (part if is_firm else None)
            break
        if found:
            standing, firm = max(standing, found.standing), firm or found.firm
        if position <= MAX_TITLE:
            end = position
    title = _SINCE.sub("", text[:end]).strip(" .:)")
    return Role(title + ")" * ("(" in title), standing, firm) if standing and title else None


def _part_role(part: str) -> Role | None:
    text = plain(part)
    if not (roles := list(_ROLE.finditer(text))):
        return None
    best = max(roles, key=lambda role: _STANDINGS.get(role[0], Standing.STAFF))
    before = [word for word in text[: best.start()].split() if word not in _HARMLESS]
    after, standing = text[best.end() :].split(), _STANDINGS.get(best[0], Standing.STAFF)
    if len(before) > _MOST_BEFORE or len(after) > 2 * _MOST_BEFORE or after[:1] == ["s"]:
        return None
    is_in_department = not _DEPARTMENTS.isdisjoint(after[:2])
    is_limited = not _LIMITING.isdisjoint(before) or is_in_department
    if is_limited or (standing is Standing.SENIOR and before):
        return Role(part, Standing.STAFF)
    is_elsewhere = after and (standing > Standing.PRACTITIONER or after[0] in ("at", "bei", "chez"))
    if is_elsewhere and not _ROLE.fullmatch(" ".join(after)):
        return Role(part, standing, " ".join(word for word in after if word not in _OF) or None)
    return Role(part, standing, " ".join(before) if len(before) > 1 and standing.leads else None)


def role_ending(text: str) -> Role | None:
    """The title with which `text` ends, as a label or a sentence does just before a name."""
    clause = re.split(r"(?<=\w{4})[.!?;] |[|•·] ", text[-2 * MAX_TITLE :])[-1].rstrip(" :,-–—")
    clause = re.sub(r"\(in\)|[/*:]-?in\b|\(s\)", "", clause)
    tokens = clause.split()
    ends = (found for found in _ROLE.finditer(plain(clause)) if found.end() == len(found.string))
    if not (last := next(ends, None)):
        return None
    start = max(len(tokens) - len(last[0].split()), 0)
    while start > 1 and plain(tokens[start - 1]) in ("", *_AND) and has_role(tokens[start - 2]):
        start -= 2
    role = read_role(" ".join(tokens[start:]))
    word = tokens[start - 1] if start else ""
    if not role or plain(word) in _HARMLESS or not word[-1:].isalpha():
        return role
    is_limited = plain(word) in _LIMITING | _DEPARTMENTS or role.standing is Standing.SENIOR
    if is_limited and role.standing.leads:
        return Role(f"{word} {role.title}", Standing.STAFF)
    # "Acme CEO Jo Bloggs", or "their owner".
    is_anothers = word[0].isupper() or plain(word) in ("their", "its", "his", "her")
    return role._replace(firm=word) if is_anothers and role.standing.leads else role
