"""The evidence that a check can give about an address, and the status that follows from it."""

from dataclasses import dataclass
from enum import StrEnum

from scrape_assets.core.status import EmailStatus


class Evidence(StrEnum):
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
    Evidence.MAILBOX_ACCEPTED: EmailStatus.MAILBOX_VERIFIED,
    Evidence.MX: EmailStatus.DOMAIN_ACCEPTS_MAIL,
    Evidence.IMPLICIT_MX: EmailStatus.DOMAIN_ACCEPTS_MAIL,
    Evidence.NOT_BLOCKLISTED: EmailStatus.DOMAIN_ACCEPTS_MAIL,
    Evidence.CATCH_ALL: EmailStatus.DOMAIN_ACCEPTS_MAIL,
    Evidence.NO_SUCH_DOMAIN: EmailStatus.NO_MAIL,
    Evidence.NULL_MX: EmailStatus.NO_MAIL,
    Evidence.NO_MAIL_SERVER: EmailStatus.NO_MAIL,
    Evidence.NO_SUCH_MAILBOX: EmailStatus.NO_MAIL,
    Evidence.DISPOSABLE_DOMAIN: EmailStatus.DISPOSABLE,
    Evidence.DISPOSABLE_MX: EmailStatus.DISPOSABLE,
    Evidence.BAD_SYNTAX: EmailStatus.INVALID,
    Evidence.BLOCKLISTED: EmailStatus.INVALID,
}


@dataclass(frozen=True, slots=True)
class Verdict:
    evidence: Evidence
    mail_hosts: tuple[str, ...] = ()
    """Where a domain's mail goes, best first."""
