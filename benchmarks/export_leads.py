"""Invented leads, as full as a crawled campaign's, for the export and erasure benchmarks."""

from datetime import UTC, datetime

import polars as pl

from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS

_FIRST = ("Brightkettle", "Cobblegate", "Paperwren", "Tansy", "Gümüşdere", "Bélouette", "Oak & Ash")
_TRADES = ("Dentist", "Bakery", "Florist", "Plumber", "Bookshop", "Café", "Optician", "Garage")
_CITIES = ("Eastmere", "Westmere", "Northmere", "Şirinköy", "Lower Wrenfield")


def invented_leads(count: int) -> pl.DataFrame:
    number = pl.int_range(count)
    now = datetime.now(UTC)

    def draw(seed: int, below: int) -> pl.Expr:
        return (number.hash(seed) % below).cast(pl.Int64)

    def one_of(seed: int, values: tuple[str, ...]) -> pl.Expr:
        return pl.lit(pl.Series(values)).gather(draw(seed, len(values)))

    def some(seed: int, percent: int, value: pl.Expr) -> pl.Expr:
        return pl.when(draw(seed, 100) < percent).then(value)

    site = some(1, 85, pl.format("shop-{}.example", number))
    email = some(1, 64, pl.format("hello@{}", site))
    score = 100 - draw(1, 100) * 7 // 10 - draw(2, 20)
    columns = {
        "lead_id": pl.format("L{}", number.hash(3)),
        "listing_ids": pl.concat_list(pl.format("S{}", number.hash(4))),
        "organisation_id": pl.format("O{}", number.hash(5)),
        "name": pl.format("{} {} {}", one_of(6, _FIRST), one_of(7, _TRADES), number),
        "address": pl.format("{} Lime Walk", draw(8, 900) + 1),
        "city": one_of(9, _CITIES),
        "state": pl.lit("MA"),
        "postcode": draw(10, 9999).cast(pl.String).str.zfill(5),
        "country": pl.lit("US"),
        "website": pl.format("https://www.{}/", site),
        "site": site,
        "category": one_of(7, _TRADES),
        "trade": one_of(7, _TRADES).str.to_lowercase(),
        "rating": (draw(11, 20) + 30) / 10,
        "review_count": draw(12, 500),
        "latitude": (draw(13, 10**6) + 42 * 10**6) / 10**6,
        "longitude": (draw(14, 10**6) - 72 * 10**6) / 10**6,
        "closed": draw(15, 100) == 0,
        "extra": pl.format('{{"cid": "{}", "hours": "Mo-Fr 9-17"}}', number.hash(16)),
        "first_seen": pl.lit(now),
        "last_seen": pl.lit(now),
        "site_status": pl.coalesce(
            some(1, 78, pl.lit("ok")), some(1, 85, pl.lit("dead")), pl.lit("no_website")
        ),
        "email": email,
        "email_status": some(1, 64, pl.lit("domain_accepts_mail")),
        "email_source_url": some(1, 64, pl.format("https://www.{}/contact", site)),
        "email_confidence": some(1, 64, pl.lit(0.95)),
        "email_kind": some(1, 64, pl.lit("role")),
        "email_is_freemail": some(1, 64, pl.lit(False)),
        "no_email_reason": pl.when(email.is_null()).then(pl.lit("none_published")),
        "phone": some(17, 90, pl.format("+1202{}", number + 2_000_000)),
        "social_links": pl.concat_list(pl.format("https://friendwall.example/shop{}", number)),
        "score": score,
        "completeness": score / 100,
        "tier": pl.lit(pl.Series(list("DDCBAA"))).gather(score // 20),
        "sources": pl.concat_list(pl.lit("osm")),
        "licences": pl.concat_list(pl.lit("ODbL-1.0")),
    }
    return pl.select(
        columns.get(name, pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in DEDUPLICATED_LEADS.schema.items()
    )
