"""The workbook's summary sheet: headline figures, the funnel, charts and credits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import polars as pl

from scrape_assets.core.status import SiteStatus
from scrape_assets.pipeline.exports.filters import has_own_website
from scrape_assets.pipeline.exports.selection import Chosen

Counts = dict[str, int]

INK = "#16324F"
STRIPE = "#F4F7FA"
_ACCENT = "#2A7F9E"
_MUTED = "#66788A"
_RULE = "#D9E1E8"

_SHEET = "Summary"
_TOP_CATEGORIES = 8
_LEFT, _RIGHT = 1, 8
_COLUMN_PIXELS, _ROW_PIXELS = 104, 24
_CHARACTERS_PER_LINE = 125
_STYLES: dict[str, dict[str, object]] = {
    "title": {"font_size": 22, "bold": True, "font_color": INK},
    "subtitle": {"font_color": _MUTED},
    "figure": {"font_size": 24, "bold": True, "font_color": INK, "num_format": "#,##0"},
    "caption": {"font_color": _MUTED, "valign": "top"},
    "heading": {"font_size": 13, "bold": True, "font_color": INK, "bottom": 2, "bottom_color": INK},
    "label": {"bottom": 1, "bottom_color": _RULE},
    "count": {"bottom": 1, "bottom_color": _RULE, "num_format": "#,##0", "bold": True},
    "share": {"bottom": 1, "bottom_color": _RULE, "num_format": "0%", "font_color": _MUTED},
    "note": {"font_color": _MUTED, "font_size": 10, "text_wrap": True},
}
_TILE = {"align": "center", "bg_color": STRIPE, "left": 5, "right": 5, "border_color": "white"}


@dataclass(frozen=True, slots=True)
class Summary:
    title: str
    exported_at: datetime
    headline: Counts
    funnel: Counts
    """Of the whole campaign; the rest describe the rows written."""
    tiers: Counts
    categories: Counts
    left_out: Counts


def summarise(title: str, leads: pl.DataFrame, chosen: Chosen, exported_at: datetime) -> Summary:
    rows = leads["email", "phone", "score", "tier", "category"][chosen.positions]
    funnel = leads.select(
        pl.col("listing_ids").list.len().sum().alias("Listings read"),
        pl.len().alias("Unique businesses"),
        has_own_website().sum().alias("With a website"),
        (pl.col("site_status") == SiteStatus.OK.value).sum().alias("Website read"),
        pl.col("email").count().alias("With an email"),
    ).row(0, named=True)
    headline = rows.select(
        pl.len().alias("Leads in this file"),
        pl.col("email").count().alias("With an email"),
        pl.col("phone").count().alias("With a phone"),
        pl.col("score").mean().round().fill_null(0).cast(int).alias("Average score"),
    ).row(0, named=True)
    categories = rows["category"].drop_nulls().value_counts()
    commonest = categories.sort("count", "category", descending=[True, False]).head(_TOP_CATEGORIES)
    return Summary(
        title=title,
        exported_at=exported_at,
        headline=headline,
        funnel=funnel,
        tiers={f"Tier {tier}": int((rows["tier"] == tier).sum()) for tier in "ABCD"},
        categories=dict(commonest.iter_rows()),
        left_out={why.label[0].upper() + why.label[1:]: n for why, n in chosen.left_out.items()},
    )


def add_summary(book: Any, summary: Summary, attribution: Sequence[str]) -> None:
    page = _Page(book)
    page.line(summary.title, "title", pixels=48)
    page.line(f"Lead list, exported {summary.exported_at:%d %B %Y at %H:%M} UTC", "subtitle")
    page.tiles(summary.headline)
    rows_written = sum(summary.tiers.values())
    page.section("Campaign funnel", summary.funnel, whole=max(summary.funnel.values()))
    page.section("Lead quality", summary.tiers, whole=rows_written)
    page.section("Top categories", summary.categories, whole=rows_written)
    campaign_leads = rows_written + sum(summary.left_out.values())
    page.section("Left out of this file", summary.left_out, whole=campaign_leads, chart=False)
    if attribution:
        page.heading("Sources and licences")
        for notice in attribution:
            page.line(notice, "note", pixels=18 * (len(notice) // _CHARACTERS_PER_LINE + 1) + 6)


class _Page:
    """Writes blocks down the sheet, each under the last."""

    def __init__(self, book: Any) -> None:
        self._book = book
        self._sheet = book.add_worksheet(_SHEET)
        self._row = 1
        self._styles = {
            name: book.add_format(
                {"valign": "vcenter", **style, **(_TILE if name in ("figure", "caption") else {})}
            )
            for name, style in _STYLES.items()
        }
        self._sheet.hide_gridlines(2)
        self._sheet.set_default_row(_ROW_PIXELS * 0.75)
        self._sheet.set_column_pixels(0, 0, _ROW_PIXELS)
        self._sheet.set_column_pixels(_LEFT, _RIGHT, _COLUMN_PIXELS)
        self._sheet.fit_to_pages(1, 1)

    def line(self, text: str, style: str, pixels: int = _ROW_PIXELS) -> None:
        self._span(_LEFT, _RIGHT, text, style)
        self._sheet.set_row_pixels(self._row, pixels)
        self._row += 1

    def heading(self, text: str) -> None:
        self._row += 1
        self.line(text, "heading", pixels=30)

    def tiles(self, figures: Counts) -> None:
        self._row += 1
        self._sheet.set_row_pixels(self._row, 52)
        self._tile_row(figures.values(), "figure")
        self._tile_row(figures, "caption")

    def _tile_row(self, values: Iterable[str | int], style: str) -> None:
        for left, value in zip(range(_LEFT, _RIGHT, 2), values, strict=True):
            self._span(left, left + 1, value, style)
        self._row += 1

    def section(self, title: str, counts: Counts, *, whole: int, chart: bool = True) -> None:
        if not counts:
            return
        self.heading(title)
        first = self._row
        last_label = _LEFT + 1 if chart else _RIGHT - 2
        for label, count in counts.items():
            self._span(_LEFT, last_label, label, "label")
            self._sheet.write_number(self._row, last_label + 1, count, self._styles["count"])
            share = count / whole if whole else 0
            self._sheet.write_number(self._row, last_label + 2, share, self._styles["share"])
            self._row += 1
        if chart:
            self._bars(title, first, self._row - 1, longest=whole)

    def _bars(self, title: str, first: int, last: int, *, longest: int) -> None:
        """A bar beside each row of a section, whose labels serve as the chart's axis."""
        chart = self._book.add_chart({"type": "bar"})
        chart.add_series(
            {
                "categories": [_SHEET, first, _LEFT, last, _LEFT],
                "values": [_SHEET, first, _LEFT + 2, last, _LEFT + 2],
                "fill": {"color": _ACCENT},
                "gap": 45,
            }
        )
        bare = {"visible": False, "major_gridlines": {"visible": False}}
        chart.set_x_axis({**bare, "min": 0, "max": max(longest, 1)})
        chart.set_y_axis({**bare, "reverse": True})
        chart.set_title({"none": True})
        chart.set_legend({"none": True})
        chart.set_chartarea({"border": {"none": True}, "fill": {"none": True}})
        chart.set_plotarea({"layout": {"x": 0.04, "y": 0.001, "width": 0.95, "height": 0.998}})
        chart.set_size({"width": 4 * _COLUMN_PIXELS, "height": (last - first + 1) * _ROW_PIXELS})
        self._sheet.insert_chart(first, _LEFT + 4, chart, {"description": title})

    def _span(self, left: int, right: int, value: str | int, style: str) -> None:
        # Written apart from the merge, which would take a category such as "=1+1" for a formula.
        self._sheet.merge_range(self._row, left, self._row, right, "", self._styles[style])
        write = self._sheet.write_string if isinstance(value, str) else self._sheet.write_number
        write(self._row, left, value, self._styles[style])
