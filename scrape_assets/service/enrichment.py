"""The answer for one site or a few rows, with no campaign and no Dagster."""

from collections.abc import Iterable, Mapping
from typing import Any

from scrape_assets.core.errors import InputError
from scrape_assets.core.home import Home
from scrape_assets.core.normalise.websites import normalise_url
from scrape_assets.core.settings import Settings, load_settings
from scrape_assets.pipeline.enrichment.at_once import answer_rows
from scrape_assets.warehouse.database import Warehouse


def enrich(
    rows: Iterable[Mapping[str, Any]], *, region: str | None = None, look_up: bool = False
) -> list[dict[str, Any]]:
    """Each row again, in order, with the columns of a lead that it lacks or leaves blank.

    Keys are read as a file's headers are. `region` is the country of rows that name none. With
    `look_up`, Overture is asked for missing websites. Nothing is stored, but a data folder's
    opt-outs hold if there is one.
    """
    rows = list(rows)
    if not all(isinstance(row, Mapping) for row in rows):
        raise InputError(
            'enrich takes rows such as [{"name": "Okapi", "website": "okapi.example"}]'
        )
    if not rows:
        return []
    settings = load_settings()
    answers = answer_rows(rows, region, settings, _warehouse(settings), look_up=look_up)
    return [
        {**row, **{name: value for name, value in answer.items() if _is_blank(row.get(name))}}
        for row, answer in zip(rows, answers, strict=True)
    ]


def look_up_site(url: str, *, name: str | None, region: str | None) -> dict[str, Any]:
    if normalise_url(url) is None:
        raise InputError(f"{url[:80]!r} is not a web address")
    settings = load_settings()
    return answer_rows([{"name": name, "website": url}], region, settings, _warehouse(settings))[0]


def _warehouse(settings: Settings) -> Warehouse | None:
    if not Home(settings.home).warehouse.exists():
        return None
    from scrape_assets.operations.store import Store

    return Store(settings).warehouse


def _is_blank(value: object) -> bool:
    is_nan = isinstance(value, float) and value != value
    return value is None or is_nan or (isinstance(value, str) and not value.strip())
