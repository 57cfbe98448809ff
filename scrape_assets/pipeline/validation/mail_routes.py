"""Which of a run's DNS verdicts to believe. Bad news needs a resolver that is seen to work."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from scrape_assets.core.status import EmailStatus
from scrape_assets.net.resolver import resolver_down, resolver_lies
from scrape_assets.pipeline.validation.mail_dns import MailDns
from scrape_assets.pipeline.validation.verdicts import MailEvidence, Verdict

RECORDS = (MailEvidence.MX, MailEvidence.NULL_MX)
"""The verdicts that rest on a record, which no broken resolver makes up."""
_CHECKED_NAMES = 3
_FEW_NEW = 5
_FEW_LOST = 3


class Doubts(NamedTuple):
    lost: list[str]
    """Domains that took mail, and for which the bad news is not believed."""
    unproven: list[str]
    """Domains for which it is all we have, until the next run."""


async def doubts_about(
    found: dict[str, Verdict],
    earlier: Mapping[str, Verdict],
    sites: Sequence[str],
    dns: MailDns,
) -> Doubts:
    """`found` is in the order of the answers; `sites` are hosts whose pages were read.

    Raises `AbortError` if the resolver is plainly at fault.
    """
    if next(reversed(found.values())).evidence in RECORDS:
        return Doubts([], [])
    known = (
        domain
        for verdicts in (found, earlier)
        for domain, verdict in verdicts.items()
        if verdict.evidence is MailEvidence.MX
    )
    if await dns.finds_any(list(islice(known, _CHECKED_NAMES)), sites):
        return Doubts([], [])
    doubted = [each for each, verdict in found.items() if verdict.evidence not in RECORDS]
    status = {each: found[each].evidence.status for each in doubted}
    was = {each: earlier[each].evidence.status for each in doubted if each in earlier}
    failed = [each for each in doubted if status[each] is not EmailStatus.DOMAIN_ACCEPTS_MAIL]
    lost = [each for each in failed if was.get(each) is EmailStatus.DOMAIN_ACCEPTS_MAIL]
    gone = [each for each in failed if status[each] is EmailStatus.NO_MAIL is not was.get(each)]
    if len(gone) >= _FEW_NEW or len(set(gone) & set(lost)) >= _FEW_LOST:
        is_private = any(found[each].evidence is MailEvidence.NO_MAIL_SERVER for each in gone)
        raise resolver_lies(len(gone), is_private=is_private)
    is_silent = any(status[each] is EmailStatus.UNKNOWN for each in failed)
    if len(lost) >= _FEW_LOST or (is_silent and not await dns.resolver.answers()):
        raise resolver_down(len(failed), is_refusing=dns.was_refused)
    return Doubts(lost, [each for each in doubted if each not in lost])
