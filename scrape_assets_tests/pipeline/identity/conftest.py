from scrape_assets_tests.loopback_web import authority, dns, http, quick_retries, web  # noqa: F401
from scrape_assets_tests.pipeline.whole_runs import leads_of  # noqa: F401

FILLER = "<p>Open six days a week, with free parking and friendly advice for everyone.</p>" * 15


def page(title, body="", filler=FILLER):
    return f"<title>{title}</title><h1>{title}</h1>{filler}{body}"


def pick(lead, *columns):
    return tuple(lead[column] for column in columns)
