"""The words and signs that stand in for `@` and `.`."""

import re
from collections.abc import Iterator

from scrape_assets.core.free_mail import is_freemail
from scrape_assets.core.urls import is_social
from scrape_assets.pages.emails.syntax import ROLES, has_known_ending
from scrape_assets.pages.keywords import any_of, words
from scrape_assets.pages.markup import BREAK, INLINE
from scrape_assets.pages.word_search import Searchable

_BARE_AT = words("at arroba arobase chiocciola apenstaartje małpa malpa snabel-a ät собака")
_BRACKETED_AT = _BARE_AT | words("""
    @ a ad et add att aet atsign at-sign at_sign at-zeichen klammeraffe chez arrobase
    apestaartje apenstaart zavináč zavinac kukac miuku snabela krøllalfa アット アットマーク
""")
_BARE_DOT = words("dot punkt punt punto ponto point kropka piste tečka точка")
_BRACKETED_DOT = _BARE_DOT | words(". period pont prik punktum tecka ドット")

_GAP = f"[ {INLINE}]{{0,6}}+"
_OPEN, _CLOSE = r"[\[({<«【（]", r"[\])}>»】）]"


def _bracketed(names: frozenset[str]) -> str:
    return rf"{_OPEN}{{0,2}}+{_GAP}-?{any_of(names)}-?{_GAP}{_CLOSE}{{1,3}}"


# Each pattern opens with one literal character, for which `re` scans many times faster.
BRACKETED_AT = {
    opening: re.compile(re.escape(opening) + _bracketed(_BRACKETED_AT)) for opening in "[({<«【（"
}
_BARE_SIGN = re.compile(
    rf"(?: {INLINE}*+{any_of(_BARE_AT)}{INLINE}*+ |-at- ?|\*at\* ?|\|at\| ?|_at_ |/at/ ?"
    r"""|["'“„]at["'”“] )"""
    rf"(?={INLINE}*+[\w-]{{1,63}}+{_GAP}(?:\.\w|\. |{_OPEN}|[_-]?{any_of(_BARE_DOT)}\b))"
)
# A bare word for "at" can only be one shortly before a dot, however that is written.
_DOT_SIGN = re.compile(r"\.(?:\x01*+[^\W\d]{2}|(?<=[ \[(]\.))")
_DOT_WORDS = ("dot", "tečka", "точка", "punkt", "punt", "ponto", "point ", "piste", "pka ")
_DOT_REACH = 70
_MAX_DOTS = 10_000
# Brackets that prose has too, as in "option (a) acme.org".
WEAK_AT = re.compile(r"\((?:a|ad|add|et)\)")
# Japanese pages ask the reader to swap a star for the sign.
STAR_AT = {star: re.compile(rf"{star}(?<=[a-z0-9].)(?=[a-z0-9])") for star in "★☆"}
# Other signs stand for it only where a note says so: "jo#acme.cn (replace # with @)".
EXPLAINED_AT = {
    sign: re.compile(rf"{sign}(?<=[a-z0-9].)(?=[a-z0-9][^{sign}]{{3,80}}+{sign}.{{1,12}}[@＠])")
    for sign in "#●■◎"
}
JOINED_AT = re.compile(r"_at_(?=[\w-]{1,63}+\.\w|[^\s_]{1,63}+_dot_)")

_MARKED_DOT = re.compile(
    rf"{_GAP}(?:{_OPEN}{_bracketed(_BRACKETED_DOT)}|_dot_|-dot-){_GAP}", re.IGNORECASE
)
_LOOSE_DOT = re.compile(rf" {_GAP}(?:{any_of(_BARE_DOT)}|\.){INLINE}*+ {_GAP}", re.IGNORECASE)
_MARKED_AT = re.compile(rf" ?(?:{_OPEN}{_bracketed(_BRACKETED_AT)}|[_-]at[_-]) ?", re.IGNORECASE)

EMAIL_LABEL = re.compile(
    r"(?:mail|courriel|mél|correo|posta|e-?post|sähköposti|メール|邮箱|почта|\be|\bm)"
    rf"(?:[ -]?(?:address|adresse|adres|us|me|to|at|an|on))*[ .:：{INLINE}{BREAK}]*$",
    re.IGNORECASE,
)
_PROSE = words("""
    us me it them him her you we out here there now today online more is are was be or and the a
    available found located based live back also only directly anytime website site page blog
    book visit look shop apply register order buy email mail e-mail uns nous ons
""")


def bare_signs(lower: str, searchable: Searchable) -> Iterator[re.Match[str]]:
    """Each bare word for "at" that a domain follows. Looking back from dots skips most prose."""
    dots = [found.start() for found in _DOT_SIGN.finditer(lower)]
    for stem in filter(searchable.holds, _DOT_WORDS):
        dot = -1
        while (dot := lower.find(stem, dot + 1)) >= 0:
            dots.append(dot)
    searched = 0
    for dot in sorted(dots)[:_MAX_DOTS]:
        for sign in _BARE_SIGN.finditer(
            lower, max(dot - _DOT_REACH, searched), dot + len(" kropka ")
        ):
            searched = sign.end()
            yield sign


def with_dots(text: str, *, loose: bool) -> str:
    """`text` with bracketed dots as real ones; with `loose`, also ` dot ` and ` . `."""
    text = _MARKED_DOT.sub(".", text)
    return _LOOSE_DOT.sub(".", text) if loose else text


def with_signs(value: str) -> str:
    """An attribute's or a script's value, with spelled signs as real ones."""
    return with_dots(value if "@" in value else _MARKED_AT.sub("@", value, count=1), loose=False)


def reads_as_address(before: str, local: str, domain: str, *, is_marked: bool) -> bool:
    """Whether `local at domain` is an address in disguise rather than prose about a website.

    `is_marked` says that the author did something that prose does not, such as spelling a dot.
    """
    name = local.lower()
    if domain.lower().startswith("www.") or name[-1:] == "." or name.isdigit():
        return False
    lead = before.rstrip(f" {INLINE}")
    is_labelled = bool(EMAIL_LABEL.search(before[-40:]))
    starts_line = lead[-1:] in ("", BREAK, ":", "|")
    if name in _PROSE or lead.lower().endswith((" more", " further")):
        return name in ROLES and is_labelled and lead.endswith(":")
    is_introduced = lead.endswith((" at", " to", "(", ","))
    # Facebook is on the free-mail list, but prose names it as a website.
    freemail = is_freemail(domain.lower()) and not is_social(f"https://{domain}/")
    if is_marked:
        is_set_apart = is_labelled or is_introduced or (starts_line and local.islower())
        return is_set_apart or name in ROLES or "." in name or freemail
    if "." in name:
        return not has_known_ending(name)
    if freemail:
        # Many providers are also portals: "Reviews at naver.com" is a sentence.
        opens_line = starts_line and not local.istitle()
        return is_labelled or is_introduced or opens_line or not name.isalpha()
    # "Our email newsletter at acme.org" has the label's word, but not as a label.
    if is_labelled and (starts_line or is_introduced or before.endswith(INLINE)):
        return True
    return local in ROLES and (starts_line or is_labelled or lead.endswith(" at"))
