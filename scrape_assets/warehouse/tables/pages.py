"""The crawl stage's tables."""

from scrape_assets.core.status import SiteStatus
from scrape_assets.warehouse.schema import Column, Kind, Table

CONTACT_PAGES = Table(
    "contact_pages",
    "page tried",
    (
        Column("site", Kind.TEXT, "The site's key, as in raw_listings.", required=True),
        Column("url", Kind.TEXT, "The URL asked for.", required=True),
        Column("final_url", Kind.TEXT, "Where redirects led."),
        Column(
            "role",
            Kind.TEXT,
            "Why it was tried: a menu page is an ordinary one, and a file a script or a fragment."
            " Each site has exactly one home row, which gives its status.",
            required=True,
            choices=("home", "listed", "contact", "menu", "file"),
        ),
        Column("status", Kind.TEXT, "The outcome.", required=True, choices=tuple(SiteStatus)),
        Column("reason", Kind.TEXT, "The cause, when the status is not ok."),
        Column("http_status", Kind.INTEGER, "The last HTTP status.", bounds=(100, 999)),
        Column("needs_rendering", Kind.FLAG, "An empty shell that no browser rendered."),
        Column("fetched_at", Kind.TIME, "When it was last asked for; null if never."),
    ),
    key=("site", "url"),
)

CRAWL_REPORTS = Table(
    "crawl_reports",
    "run's crawl",
    (
        Column("run_id", Kind.TEXT, "The run.", required=True),
        Column("finished_at", Kind.TIME, "When its crawl ended.", required=True),
        Column("sites", Kind.INTEGER, "The campaign's sites."),
        Column("sites_fetched", Kind.INTEGER, "Those visited; the store answered for the rest."),
        Column("success_rate", Kind.NUMBER, "Share of tried sites that are ok.", bounds=(0, 1)),
        Column("block_rate", Kind.NUMBER, "Share of tried sites that are blocked.", bounds=(0, 1)),
        Column("seconds", Kind.NUMBER, "How long it took."),
        Column("sites_per_second", Kind.NUMBER, "Sites visited, by the time taken."),
        Column("requests", Kind.INTEGER, "Requests sent, robots.txt and retries included."),
        Column("bytes_received", Kind.INTEGER, "Bodies, before decompression."),
        Column("errors", Kind.JSON, "Failed attempts, as an object of counts by kind."),
        Column("retried", Kind.INTEGER, "Requests sent again after a temporary fault."),
        Column("recovered", Kind.INTEGER, "Those of them that then succeeded."),
        Column("latency_p50_ms", Kind.NUMBER, "Median time to a reply's first byte."),
        Column("latency_p95_ms", Kind.NUMBER, "Its 95th percentile."),
        Column("latency_p99_ms", Kind.NUMBER, "Its 99th percentile."),
        Column("workers", Kind.INTEGER, "Shards crawled side by side."),
        Column("cpu_seconds", Kind.NUMBER, "Processor time of the workers."),
        Column("peak_memory_mb", Kind.NUMBER, "The sum of each worker's highest resident memory."),
    ),
    appends=True,
)

TABLES = (CONTACT_PAGES, CRAWL_REPORTS)
