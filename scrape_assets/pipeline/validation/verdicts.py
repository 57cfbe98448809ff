"""The evidence that a check can give about an address, and the status that follows from it."""

from dataclasses import dataclass
from enum import StrEnum

from scrape_assets.core.status import EmailStatus


class MailEvidence(StrEnum):
    MAILBOX_ACCEPTED = "mailbox_accepted"
    MX = "mx"
    IMPLICIT_MX = "implicit_mx"
    NOT_BLOCKLISTED = "not_blocklisted"
    CATCH_ALL = "catch_all"
    NOT_CHECKED = "not_checked"
    DNS_TIMEOUT = "dns_timeout"
    DNS_FAILURE = "dns_failure"
    GREYLISTED = "greylisted"
    PROBE_REFUSED = "probe_refused"
    PROBE_INCONCLUSIVE = "probe_inconclusive"
    RECIPIENT_DENIED = "recipient_denied"
    SERVER_UNREACHABLE = "server_unreachable"
    UNSAFE_SERVER = "unsafe_server"
    NO_SUCH_DOMAIN = "no_such_domain"
    NULL_MX = "null_mx"
    NO_MAIL_SERVER = "no_mail_server"
    NO_SUCH_MAILBOX = "no_such_mailbox"
    DISPOSABLE_DOMAIN = "disposable_domain"
    DISPOSABLE_MX = "disposable_mx"
    BAD_SYNTAX = "bad_syntax"
    BLOCKLISTED = "blocklisted"

    @property
    def status(self) -> EmailStatus:
        return _STATUSES.get(self, EmailStatus.UNKNOWN)


_STATUSES = {
    MailEvidence.MAILBOX_ACCEPTED: EmailStatus.MAILBOX_VERIFIED,
    MailEvidence.MX: EmailStatus.DOMAIN_ACCEPTS_MAIL,
    MailEvidence.IMPLICIT_MX: EmailStatus.DOMAIN_ACCEPTS_MAIL,
    MailEvidence.NOT_BLOCKLISTED: EmailStatus.DOMAIN_ACCEPTS_MAIL,
    MailEvidence.CATCH_ALL: EmailStatus.DOMAIN_ACCEPTS_MAIL,
    MailEvidence.NO_SUCH_DOMAIN: EmailStatus.NO_MAIL,
    MailEvidence.NULL_MX: EmailStatus.NO_MAIL,
    MailEvidence.NO_MAIL_SERVER: EmailStatus.NO_MAIL,
    MailEvidence.NO_SUCH_MAILBOX: EmailStatus.NO_MAIL,
    MailEvidence.DISPOSABLE_DOMAIN: EmailStatus.DISPOSABLE,
    MailEvidence.DISPOSABLE_MX: EmailStatus.DISPOSABLE,
    MailEvidence.BAD_SYNTAX: EmailStatus.INVALID,
    MailEvidence.BLOCKLISTED: EmailStatus.INVALID,
}


@dataclass(frozen=True, slots=True)
class Verdict:
    evidence: MailEvidence
    mail_hosts: tuple[str, ...] = ()
    """Where a domain's mail goes, best first."""
