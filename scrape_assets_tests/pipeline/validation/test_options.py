import pytest

from scrape_assets.core.campaign.model import parse_campaign
from scrape_assets.core.errors import InputError


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"validation": {"disposable_domains": ["a b"]}}, "'a b' is not a domain"),
        ({"validation": {"trusted_domains": ["a..b"]}}, "'a..b' is not a domain"),
        ({"scoring": {"weights": {"fax": 1}}}, "scoring.weights.fax: unknown key"),
        ({"scoring": {"weights": {"email": -1}}}, "scoring.weights.email"),
        ({"scoring": {"tiers": {"A": 40}}}, "A must be above B"),
    ],
)
def test_a_wrong_option_is_named(fields, problem):
    with pytest.raises(InputError, match=problem):
        parse_campaign({"name": "shops", "sources": [{"file": "shops.csv"}], **fields})
