"""Whether a site's notice, or a listing's name, says that this business has shut for good."""

from itertools import takewhile

import polars as pl

from scrape_assets.pages.closing import CLOSED_FOR_GOOD, Closing
from scrape_assets.pipeline.identity.listing import Listing
from scrape_assets.pipeline.identity.names import words
from scrape_assets.pipeline.identity.site import ReadPage, quoted
from scrape_assets.pipeline.identity.trade_words import COMMON_WORDS
from scrape_assets.pipeline.matching.vocabulary import LEGAL_FORMS, LINKING_WORDS

_CLOSED = "closed|closed down|geschlossen|fermée?|chius[oa]|gesloten|fechad[oa]|閉店"
_IN_NAME = (
    rf"(?i)(?:{CLOSED_FOR_GOOD})\W*$|^\W*(?:{CLOSED_FOR_GOOD})\s*[-–—:)\]*]"
    rf"|[(\[*（【]\s*(?:now )?(?:{_CLOSED}|cerrad[oa])\s*[)\]*）】]"
    rf"|(?:\s[-–—|/]|[,:])\s*(?:now )?(?:{_CLOSED})\W*$|^(?:{_CLOSED})\s*(?::|[-–—]\s)"
    r"|(?-i:\p{Ll}\S*\s+CLOSED\W*$)"
)
_WE = frozenset(words("we weve were wir nous hemos estamos abbiamo siamo wij"))
_THIS_PLACE = frozenset(
    words("this our unser unsere notre nuestro nuestra nostro nosso nossa ons onze")
)
_BETWEEN = frozenset(
    words("""
    has have is are been now gone went sadly unfortunately officially finally as from since
    business company doors january february march april may june july august september october
    november december st nd rd th ist sind hat haben bleibt seit ab dem den leider geschaft laden
    betrieb unseren
    januar februar marz mai juni juli oktober dezember a est sommes avons ha han esta e foi zijn
    """)
)
_FEW_LINES = 1_000


def closed_by_name(name: pl.Expr) -> pl.Expr:
    return (name.str.contains(_IN_NAME) & ~name.str.contains("(?i)tempora|season")).fill_null(False)


def closing_notice(listing: Listing, page: ReadPage, *, is_its_alone: bool) -> str | None:
    """The evidence, if the page announces this business's end and not a branch's or another's.

    `is_its_alone` says that no other location has the page.
    """
    for closing in page.about.closings:
        if _is_about(listing, closing, page, is_its_alone):
            return f"{page.final_url} says {quoted(closing.sentence)}"
    return None


def _is_about(listing: Listing, closing: Closing, page: ReadPage, is_its_alone: bool) -> bool:
    name = set(words(listing.name))
    allowed = (name, _WE, _THIS_PLACE, _BETWEEN, COMMON_WORDS, LEGAL_FORMS, LINKING_WORDS)
    before = words(closing.subject.replace("’", "'"))
    subject = list(takewhile(lambda w: w.isdigit() or any(w in s for s in allowed), before[::-1]))
    if any(
        word in ("if", "when", "until", "why", "wenn", "si") for word in before[-len(subject) - 1 :]
    ):
        return False
    # Not `our pharmacy` or `the cafe` of a larger business.
    kinds = {word for word in subject if word in COMMON_WORDS} - name - set(words(listing.category))
    is_a_part = bool(kinds - {"store", "shop", "location", "office", "practice", "restaurant"})
    if is_a_part:
        return False
    if not _WE.isdisjoint(subject) or any(word in subject for word in listing.own_words or name):
        return True
    if len(subject) < len(before) or not is_its_alone:
        return False
    # Without a subject, it may be a line in a list of branches.
    is_prominent = len(page.text()) < _FEW_LINES or any(
        closing.sentence in title for title in page.about.titles
    )
    return is_prominent or not _THIS_PLACE.isdisjoint(subject)
