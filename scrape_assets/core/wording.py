"""The parts of messages that read differently in a terminal and in the dashboard.

A message is raised, logged and stored in the command line's words. A run's error crosses processes
as plain text, so the API rewords the text itself, just before sending it.
"""

import re
from enum import Enum
from typing import Annotated

from pydantic import PlainSerializer


class Phrase(Enum):
    """Formats as its first wording, which must be unlike anything that a user's own text holds."""

    MAP_COLUMNS = (
        "Say which is which with --column FIELD=HEADER, such as --column name=Shop, or under"
        " `columns` in the campaign file; without a header row, number them: --column name=1",
        "Say which is which under Columns",
    )
    ONE_NAME_COLUMN = (
        "with --column name=HEADER, or under `columns` in the campaign file",
        "as Name under Columns",
    )
    NAME_COLUMN = "with --column name=HEADER", "as Name under Columns"
    NO_NAME_COLUMN = "with --column name=", "by choosing “No column” there"
    ID_COLUMN = "--column source_id=HEADER", "choosing it as Source id under Columns"
    COLUMN_GIVEN = "--column or the campaign's `columns` gives", "was chosen"
    COLUMN_CHOICES = "--column and `columns`", "choices of columns"
    SHEET = "with --sheet NAME, or with `sheet` in the campaign file", "under Sheet"
    ONE_SHEET = "with --sheet", "under Sheet in the campaign's settings"
    REGION_OR_ENCODING = "--region or --encoding", "Country or Encoding in the campaign's settings"
    SET_REGION = "set --region, or `region` in the campaign", "set the campaign's Country"
    GIVE_REGION = "give --region", "fill in Country"
    BASE_URL = "give one with --base-url, or `base_url`", "enter one under Site"
    RECIPE_TEST = (
        "`scrape-assets recipe test` shows what one page gives",
        "Check the Site in the campaign's settings, and that the recipe is meant for it",
    )
    GOOGLE_TERMS = (
        "pass --accept-google-terms or set accept_google_terms: true",
        "tick “I have read Google's terms”",
    )
    BOX = "bbox must", "the box must"
    PLACE_OR_BOX = "a place (in) or a bounding box (bbox)", "a place or a box"
    NOMINATIM = (
        "a bounding box, or use the nominatim geocoder",
        "a box, or find places with Nominatim",
    )
    MAX_RADIUS = "within max_radius_km", "within the distance under “Widen up to”"
    MAX_REQUESTS = "requests (max_requests)", "requests (“Most requests a run”)"
    MIN_CONFIDENCE = "a lower min_confidence", "a lower “Least confidence”"
    LOOK_UP = "look_up takes", "looking up missing websites takes"
    REPLACE = "--replace", "starting with the option Replace"
    OFFLINE = "--offline", "the option Offline"
    INCLUDE_OLD = "--include old_search", "ticking “Leads of a search that has changed”"
    NEW_ONLY_LIMIT = (
        "repeat --new-only --limit",
        "repeat the export with “Not yet exported from this campaign” and “Most rows” at",
    )
    QUARANTINE = "in quarantined_rows", "as rejected"
    SEE_QUARANTINE = "(see quarantined_rows)", "as rejected"
    SOURCE_ROWS = "; source_rows has each row's listing", ""

    def __init__(self, in_terminal: str, in_dashboard: str) -> None:
        self.in_terminal, self.in_dashboard = in_terminal, in_dashboard

    def __str__(self) -> str:
        return self.in_terminal


_REWORDED = {phrase.in_terminal: phrase.in_dashboard for phrase in Phrase}
_PHRASES = re.compile("|".join(map(re.escape, sorted(_REWORDED, key=len, reverse=True))))
# A message about an input or a campaign's file opens with its path, perhaps after a preamble.
_FOLDERS = re.compile(r"(?:^|(?<=failed: )|(?<=mended: ))/(?:[^/:\n]+/)+")


def for_dashboard(message: str) -> str:
    """`message` with the forms' labels for flags and keys, and a file's name for its path."""
    return _PHRASES.sub(lambda found: _REWORDED[found[0]], _FOLDERS.sub("", message))


Message = Annotated[str, PlainSerializer(for_dashboard, return_type=str, when_used="json")]
"""A record's message. Python reads it as it was stored, and the API sends it reworded."""
