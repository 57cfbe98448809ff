"""Finds the sentences in which a page says that a business has shut for good."""

import re
from typing import NamedTuple

from scrape_assets.pages.document import Document
from scrape_assets.pages.markup import BREAK, INLINE, readable

CLOSED_FOR_GOOD = (
    r"permanently[ _-]?(?:closed|shut)|closed[ _-]?(?:permanently|for good)|out of business"
    r"|(?:closed|shut) (?:our|its|their) doors (?:permanently|for good|for the (?:last|final) time)"
    r"|ceased (?:trading|operations|operating)|no longer (?:trading|in business)"
    r"|(?:dauerhaft|endgültig|für immer) geschlossen|geschäftsbetrieb (?:endgültig )?eingestellt"
    r"|définitivement fermée?|fermée?(?: ses portes| nos portes)? définitivement"
    r"|cessé (?:son|notre) activité|cerramos definitivamente"
    r"|(?:cerrad|fechad|encerrad)[oa]s? (?:permanentemente|definitivamente)"
    r"|encerr(?:amos|ou) definitivamente"
    r"|(?:(?:made|taken) the (?:\w+ ){0,2}decision|decided) to close (?:permanently|for good)"
    r"|chius[oa] definitivamente|definitivamente chius[oa]|cessato l.attività"
    r"|(?:permanent|definitief|voorgoed) gesloten|zamknięt[eay] na stałe|閉店(?:いた)?しました"
)

_MAX_TEXT = 30_000
_REACH = 160
# These say it only where the sentence ends with them, and a farewell is near.
_PLAIN = (
    r"(?:(?<=has )|(?<=have )|(?<=now ))closed(?: (?:our|its|their) doors| for business| down)?"
)
_FAREWELL = re.compile(r"\byears\b|retire|memories|patronage")
_PHRASE = re.compile(rf"{CLOSED_FOR_GOOD}|(?P<plain>{_PLAIN})")
# Each phrase holds one of these, and few pages do.
_KEY_WORDS = (
    *("permanent", "for good", "out of business", "doors for the", "ceased ", "no longer "),
    *("has closed", "have closed", "now closed", "geschlossen", "eingestellt", "finitiv"),
    *("cessé", "cessato", "gesloten", "zamkni", "閉店"),
)
_SENTENCE_END = re.compile(rf"{BREAK}|(?<![0-9])[.!?](?=[\s{INLINE}{BREAK}]|$)|。")
# It is some days, one part or one place that is closed, or the business goes on elsewhere.
_LIMITED = re.compile(
    r"\W*(?:(?:on|every|am|le|les|los|il|op)\W+)?(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
    r"|weekends?|(?:mon|diens|donners|frei|sams|sonn)tags?|mittwochs?|lundis?|dimanches?|lunes"
    r"|domingos?)\b(?!\W+(?:\w+ )?\d)"
    r"|\W*(?:to|for (?!business|good)|the|at (?!the end)|one|two|as (?!of|from)|cards|hours)\b"
    r"|\W*(?:our|its) (?!(?:doors|business|restaurant|store|shop|practice)\W*$|doors)"
    r"|\W*in (?!\w+ \d|\d)"
)
_GOES_ON = re.compile(
    r"\b(?:moved|moving|relocat|re-?open|new (?:location|address|home|premises)|rumou?r|not true"
    r"|(?:can|are|is) still|remains? open|(?:order|shop|trading|continue) online"
    r"|online (?:only|shop)|remotely|(?:came|be) back|see you"
    r"|umgezogen|neuen? standort|déménag|traslad|trasferit|verhuisd)"
)


class Closing(NamedTuple):
    subject: str
    """The sentence up to the words that say it, in lower case."""
    sentence: str


def closing_sentences(document: Document) -> list[Closing]:
    """Whose closing each one announces is left to the caller, who knows the business."""
    if not document.searchable_text.holds(*_KEY_WORDS):
        return []
    lower, found = document.lower_text[:_MAX_TEXT], []
    for phrase in _PHRASE.finditer(lower):
        start, end = max(phrase.start() - _REACH, 0), phrase.end() + _REACH
        before = _SENTENCE_END.split(document.text[start : phrase.start()])[-1]
        after = _SENTENCE_END.split(document.text[phrase.end() : end])[0]
        is_question = lower[phrase.end() + len(after) :].startswith("?")
        if phrase["plain"] and (readable(after) or not _FAREWELL.search(lower, start, end)):
            continue
        if not (is_question or _LIMITED.match(after.lower()) or _GOES_ON.search(lower, start, end)):
            said = document.text[phrase.start() : phrase.end()]
            found.append(Closing(readable(before).lower(), readable(before + said + after)))
    return found
