"""The credit that each source's licence asks for when its data is passed on."""

from collections.abc import Iterable
from pathlib import Path

# By a word in the licence's name, in lower case.
_NOTICES = {
    "odbl": (
        "© OpenStreetMap contributors. Available under the Open Database License (ODbL):"
        " https://www.openstreetmap.org/copyright. A database derived from it that you give to"
        " others must carry this credit and the same licence."
    ),
    "cdla": (
        "Places from the Overture Maps Foundation (https://overturemaps.org), under"
        " CDLA-Permissive-2.0. Give others the licence's text with the data:"
        " https://cdla.dev/permissive-2-0/."
    ),
    "apache": (
        "Places © Foursquare Labs, Inc., under Apache-2.0:"
        " https://www.apache.org/licenses/LICENSE-2.0. Changed by normalising and merging. Pass on"
        " the licence and Foursquare's notice: https://opensource.foursquare.com/places-notice-txt/."
    ),
    "cc0": "Places dedicated to the public domain under CC0-1.0; no credit is required.",
    "google": (
        "Places from Google Maps. Google's terms restrict storing and sharing them:"
        " https://cloud.google.com/maps-platform/terms."
    ),
}


def attribution(licences: Iterable[str]) -> list[str]:
    notices = []
    for licence in sorted(licences):
        known = [notice for word, notice in _NOTICES.items() if word in licence.lower()]
        notices += known or [f"Holds data under these terms: {licence}."]
    return list(dict.fromkeys(notices))


def attribution_path(export: Path) -> Path:
    return export.with_name(f"{export.name}.attribution.txt")
