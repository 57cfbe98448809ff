"""Recognises no-solicitation notices."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto

from scrape_assets.pages.document import Document
from scrape_assets.pages.keywords import fold
from scrape_assets.pages.markup import INLINE

_GAP = r"[^.!?\x02]"
# Every notice holds one of these stems. Each costs a pass, so a whole page gets only the first set.
_PAGE_STEMS = ("solicit", "werb", "marchage", "acquisitie", "営業", "セールス", "광고", "무단")
_STEMS = (*_PAGE_STEMS, "sales ", "marketing", "cold", "canvass", "prospection", "blici")
_REFUSAL = re.compile(
    r"no[nt ]|n['’]t|ignored|deleted|re[pj]|prohib|object|wider|unters|kein|erwünscht|pas |aucun"
    r"|sans |interd|refus|absten|geen |niet |não|断り|遠慮|禁止|거부|사절|수집"
)
_REACH = 260
_MAX_PASSAGES = 50
_OFFERS = r"(?:e-?mails?|calls?|pitch(?:es)?|offers?|messages?|[ei]nquiries|approaches)"

# Wording about the published contact details as a whole.
_GENERAL = re.compile(
    "|".join(
        (
            r"(?:kontaktdaten|impressum).{0,200}werb.{0,160}(?:widersproch|widersprech|untersag)",
            r"widersprech.{0,120}(?:impressum|veroffentlichten kontaktdaten).{0,200}werb",
            rf"(?:contact (?:details|data|information)|addresses){_GAP}{{0,160}}(?:publi|site|page)"
            rf"{_GAP}{{0,160}}(?:unsolicited|marketing){_GAP}{{0,100}}"
            r"(?:prohibited|rejected|objected|not permitted)",
            r"object to the use of.{0,120}(?:contact|published).{0,160}(?:unsolicited|marketing)",
            rf"(?:addresses|details) (?:\w+ )?(?:on|in) this{_GAP}{{0,60}} not {_GAP}{{0,60}}"
            r"(?:solicit|marketing)",
            rf"publication of{_GAP}{{0,100}}not{_GAP}{{0,60}}consent",
            fold("이메일.{0,12}무단.{0,6}수집"),
        )
    )
)
# Wording that refuses offers at the contact beside it.
_BESIDE = re.compile(
    "|".join(
        (
            r"\bno (?:solicit(?:ations?|ing|ors)|canvass(?:ing|ers)|cold[ -](?:call|e-?mail)\w*)"
            r"(?= ?(?:[^\w ]|$|please|or |and |of any|accepted|allowed))",
            rf"\bno (?:unsolicited )?(?:sales|marketing)(?: (?:or|and) \w+)? {_OFFERS}"
            r"(?: ?\)|,? please| accepted)",
            r"(?:please,?|strictly|\() ?no (?:unsolicited|sales|marketing) "
            rf"(?:\w+ ){{0,2}}{_OFFERS}",
            rf"(?:^|\x02|[.!:–-] )no (?:unsolicited(?: \w+)?|sales|marketing) {_OFFERS}"
            r" ?(?:[.!\x02]|$)",
            r"(?:not|n['’]t) (?:accept|want|welcome|wish to receive|respond to|consent to)"
            rf"{_GAP}{{0,30}}(?:solicitations?|unsolicited (?:commercial|sales|marketing|advert"
            rf"|offers|e-?mails?|calls)|(?:sales|marketing|cold) {_OFFERS})",
            rf"(?<!we )(?<!will )(?:do not|don['’]t) (?:contact|e-?mail|call|send|use this){_GAP}"
            r"{0,40}(?:solicit|sales|marketing)",
            r"\bnot for (?:solicitation|sales (?:or|pitch)|marketing (?:or|offers))",
            rf"(?:solicitations?|unsolicited (?:\w+ )?{_OFFERS}) (?:is|are|will be) "
            r"(?:not (?:accepted|welcome)|ignored|deleted|reported)",
            r"bitte keine (?:werbung|werbe\w+)|keine (?:werbung|werbe\w+),? (?:bitte|erwunscht)"
            r"|\(keine werb|werb\w+ (?:ist |sind )?(?:unerwunscht|nicht erwunscht)",
            r"(?:pas de|aucun|sans|non au) demarchage|pas de prospection"
            rf"|(?:demarchage|prospection){_GAP}{{0,40}}(?:interdit|refuse|s.abstenir)",
            rf"geen acquisitie|acquisitie{_GAP}{{0,80}}niet (?:op prijs|gewenst|gewaardeerd)",
            r"no (?:aceptamos|se acepta|enviar|envien?|deseamos(?: recibir)?) publicidad",
            r"nao (?:aceitamos|enviar|envie) publicidade|non (?:accettiamo|inviare) pubblicita",
            fold("(?:営業|セールス).{0,40}(?:お断り|ご遠慮|禁止)|광고.{0,20}(?:거부|사절)"),
        )
    )
)
# A sign-up form's promise to its visitors reads much like a refusal.
_PROMISE = re.compile(r"no spam|unsubscribe|no obligation|no pressure|we promise|newsletter")


class Notice(Enum):
    NONE = auto()
    BESIDE = auto()
    """Covers the contacts that stand beside it."""
    GENERAL = auto()
    """Covers every contact that the page publishes."""


def page_notice(document: Document) -> Notice:
    """The broadest no-solicitation notice on a page."""
    stems = filter(document.searchable_text.holds, _PAGE_STEMS)
    return _notice(_passages(document.lower_text, stems))


def has_notice(lower_text: str) -> bool:
    """Whether the few lines around a contact hold a no-solicitation notice."""
    return _notice(_passages(lower_text, _STEMS)) is not Notice.NONE


def _notice(passages: Iterator[str]) -> Notice:
    notice = Notice.NONE
    for passage in passages:
        if _GENERAL.search(passage):
            return Notice.GENERAL
        for found in _BESIDE.finditer(passage):
            if not _PROMISE.search(passage, max(found.start() - 40, 0), found.end() + 40):
                notice = Notice.BESIDE
    return notice


def _passages(text: str, stems: Iterable[str]) -> Iterator[str]:
    for stem in stems:
        position = text.find(stem)
        for _ in range(_MAX_PASSAGES):
            if position < 0:
                break
            passage = text[max(position - _REACH, 0) : position + 2 * _REACH]
            if _REFUSAL.search(passage):
                yield fold(" ".join(passage.replace(INLINE, "").split()))
            position = text.find(stem, position + _REACH)
