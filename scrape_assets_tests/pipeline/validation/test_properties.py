from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets_tests.pipeline.validation.conftest import CONTACT, HOME, SITE, email, listing

TEXT = st.none() | st.sampled_from(["Leeds", "York", "", "東京"]) | st.text(max_size=12)
URLS = st.sampled_from([HOME, CONTACT, f"{HOME}shops/york", f"{HOME}?shop=[1"])
ADDRESSES = st.builds(
    "{}@{}".format,
    st.sampled_from(["info", "leeds", "york", "store1", "jo..hill", "名前", "a" * 5000]),
    st.sampled_from([SITE, "gmail.com", "wix.com", "mailinator.com", "harlow.example", ""]),
)
LISTINGS = st.builds(
    listing,
    name=TEXT,
    city=TEXT,
    address=TEXT,
    website=st.none() | URLS,
    email=ADDRESSES | TEXT,
    other_emails=st.none() | st.lists(ADDRESSES, max_size=2),
)
EMAILS = st.lists(
    st.builds(email, ADDRESSES, URLS, snippet=TEXT), max_size=6, unique_by=lambda row: row["email"]
)


@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(rows=st.lists(LISTINGS, min_size=1, max_size=4), emails=EMAILS)
def test_no_listing_or_address_is_lost_and_every_blank_has_a_reason(validate, rows, emails):
    result = validate(rows, emails=emails, options=RunOptions(offline=True))

    assert [lead["listing_id"] for lead in result.leads] == [f"l{n}" for n in range(len(rows))]
    chosen = [(each["listing_id"], each["email"]) for each in result.candidates if each["chosen"]]
    assert chosen == [(lead["listing_id"], lead["email"]) for lead in result.leads if lead["email"]]
    assert all((lead["email"] is None) == bool(lead["no_email_reason"]) for lead in result.leads)
    if any(row["site"] for row in rows):
        assert {each["email"] for each in emails} <= set(result.reasons)
