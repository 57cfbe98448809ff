import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.pipeline.validation.mailboxes import mail_domain, mail_domains


def domains_of(addresses):
    return mail_domains(pl.Series(addresses, dtype=pl.String)).to_list()


@pytest.mark.parametrize(
    ("address", "domain"),
    [
        ("jo.hill+shop@mail.acme.example", "mail.acme.example"),
        ("o'neill@acme.example", "acme.example"),
        ("josé@bücher.example", "xn--bcher-kva.example"),
        (f"{'a' * 64}@acme.example", "acme.example"),
        (f"{'a' * 65}@acme.example", None),
        (f"jo@{'a' * 64}.example", None),
        ("jo..hill@acme.example", None),
        ("jo.@acme.example", None),
        ("jo@acme", None),
        ("jo@acme-.example", None),
        ("jo@acme.123", None),
        ("jo@acme.local", None),
        ("jo@[192.0.2.1]", None),
        ('"jo hill"@acme.example', None),
        ("jo@acme.example\n", None),
        ("jo@acme.example\r\nDATA", None),
        ("", None),
    ],
)
def test_an_address_has_a_domain_only_if_it_is_well_formed(address, domain):
    assert domains_of([address]) == [domain]


NEARLY_PLAIN = st.from_regex(
    r"[a-z0-9_+.-]{1,70}@([a-z0-9-]{1,12}\.){1,3}(example|test|onion|[a-z0-9]{1,4})", fullmatch=True
)


@given(st.lists(NEARLY_PLAIN | st.emails() | st.text(), max_size=8))
def test_the_quick_path_agrees_with_the_full_check(addresses):
    assert domains_of(addresses) == [mail_domain(address) for address in addresses]
