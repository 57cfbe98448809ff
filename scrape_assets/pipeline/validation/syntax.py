"""Whether text is an address that can be used on the internet."""

import polars as pl
from email_validator import SPECIAL_USE_DOMAIN_NAMES, EmailNotValidError, validate_email

# A subset of what email-validator accepts. It covers nearly every real address at a fraction
# of the cost.
_PLAIN = r"^[a-z0-9_+-]{1,30}(\.[a-z0-9_+-]{1,15}){0,2}@([a-z0-9]+(-[a-z0-9]+)*\.)+[a-z]+$"
_LONGEST_LABEL = 63
_LONGEST_ADDRESS = 254


def mail_domain(address: str) -> str | None:
    """The address's domain as DNS spells it, or None if the address is malformed."""
    if len(address) > _LONGEST_ADDRESS:
        return None
    try:
        return validate_email(address, check_deliverability=False, strict=True).ascii_domain
    except EmailNotValidError:
        return None


def mail_domains(addresses: pl.Series) -> pl.Series:
    """`mail_domain` of each address."""
    domains = addresses.str.extract("@(.*)")
    plain = (
        addresses.str.contains(_PLAIN)
        & (domains.str.len_bytes() <= _LONGEST_LABEL)
        & ~domains.str.extract("([a-z]+)$").is_in(SPECIAL_USE_DOMAIN_NAMES)
    )
    unusual = (~plain.fill_null(False)).arg_true()
    checked = pl.Series(map(mail_domain, addresses.gather(unusual)), dtype=pl.String)
    return domains.scatter(unusual, checked)
