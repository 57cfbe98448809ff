"""What a mail server's refusal of a recipient proves."""

import re

from scrape_assets.pipeline.validation.verdicts import MailEvidence

_ENHANCED_CODE = re.compile(r"(?<![\d.])5\.\d{1,3}\.\d{1,3}(?!\.?\d)")
_NO_MAILBOX_CODES = ("5.1.1", "5.1.6", "5.1.10", "5.2.1")
_SENDER_CODES = ("5.1.7", "5.1.8")
_NO_MAILBOX_WORDS = re.compile(
    r"(unknown|no such|invalid) (user|mailbox|recipient)"
    r"|(user|mailbox|recipient|account|address) (is )?(unknown|not found|does ?n.t exist)"
)
_BLOCKLIST_WORDS = re.compile(r"b(la|lo)ck ?list|spamhaus|\b(rbl|dnsbl)\b")
_POLICY_WORDS = re.compile(r"spam|block|policy|reputation|relay")


def read_refusal(code: int, message: str) -> MailEvidence:
    """The enhanced status code (RFC 3463) decides; words count where it says too little."""
    if is_temporary(code):
        return MailEvidence.GREYLISTED
    enhanced = _enhanced_code(message)
    is_missing = _NO_MAILBOX_WORDS.search(message)
    is_blocked = _BLOCKLIST_WORDS.search(message)
    # Some filters refuse with 5.1.1 whatever their cause, and a wrong verdict would cost a lead.
    if enhanced in _NO_MAILBOX_CODES and (is_missing or not is_blocked):
        return MailEvidence.NO_SUCH_MAILBOX
    if (
        enhanced.startswith("5.7.")
        or enhanced in _SENDER_CODES
        or is_blocked
        or "sender" in message
    ):
        return MailEvidence.PROBE_REFUSED
    if is_missing:
        return MailEvidence.NO_SUCH_MAILBOX
    if enhanced == "5.4.1" and "recipient address rejected" in message:
        return MailEvidence.RECIPIENT_DENIED
    is_policy = _POLICY_WORDS.search(message)
    return MailEvidence.PROBE_REFUSED if is_policy else MailEvidence.PROBE_INCONCLUSIVE


def is_temporary(code: int) -> bool:
    return code // 100 == 4


def _enhanced_code(message: str) -> str:
    found = _ENHANCED_CODE.search(message)
    return found[0] if found else ""
