"""The evidence that a check can give about an address, and the status that follows from it."""

from dataclasses import dataclass
from enum import StrEnum

from scrape_assets.core.status import EmailStatus


class MailEvidence(StrEnum):
    MAILBOX_ACCEPTED = "mailbox_accepted"
    """The server took this recipient, and refused a made-up one."""
    MX = "mx"
    """The domain names a mail server."""
    IMPLICIT_MX = "implicit_mx"
    """It has no MX record, but has a public address."""
    NOT_BLOCKLISTED = "not_blocklisted"
    CATCH_ALL = "catch_all"
    """The server takes any recipient."""
    NOT_CHECKED = "not_checked"
    """The run was offline."""
    DNS_TIMEOUT = "dns_timeout"
    """DNS did not answer."""
    DNS_FAILURE = "dns_failure"
    """DNS answered with an error."""
    GREYLISTED = "greylisted"
    """The server said to try later."""
    PROBE_REFUSED = "probe_refused"
    """The server refused the check itself."""
    PROBE_INCONCLUSIVE = "probe_inconclusive"
    """It refused the recipient without saying why."""
    RECIPIENT_DENIED = "recipient_denied"
    """It answered 5.4.1, Microsoft 365's ambiguous refusal."""
    SERVER_UNREACHABLE = "server_unreachable"
    """No connection could be made."""
    UNSAFE_SERVER = "unsafe_server"
    """The server's address is not public."""
    NO_SUCH_DOMAIN = "no_such_domain"
    """The domain does not exist."""
    NULL_MX = "null_mx"
    """The domain declares that it takes no mail."""
    NO_MAIL_SERVER = "no_mail_server"
    """It has no MX record and no public address."""
    NO_SUCH_MAILBOX = "no_such_mailbox"
    """The server knows no such recipient."""
    DISPOSABLE_DOMAIN = "disposable_domain"
    """The domain is a throwaway-inbox service."""
    DISPOSABLE_MX = "disposable_mx"
    """Its mail goes to such a service."""
    BAD_SYNTAX = "bad_syntax"
    """The address is malformed or unusable."""
    BLOCKLISTED = "blocklisted"
    """Your blocklist names the domain."""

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
