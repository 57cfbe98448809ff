"""Sorting HTTP replies into successes, temporary failures and permanent ones."""

from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from scrape_assets.core.status import SiteStatus
from scrape_assets.pages.content import is_challenge, is_refusal

_REFUSALS = frozenset({401, 403, 406, 451, 999})
_TEMPORARY = frozenset({408, 425, 429, 500, 502, 503, 504, *range(520, 525)})
_PAGE_TYPES = ("text/", "application/xhtml", "application/xml")
LONGEST_RETRY_AFTER = 86_400


class FetchError(Exception):
    """Why a request gave no page. The reason holds no contact and no secret."""

    def __init__(
        self,
        status: SiteStatus,
        kind: str,
        reason: str,
        *,
        temporary: bool = False,
        http_status: int | None = None,
        retry_in: float = 0,
        led_to: str | None = None,
    ) -> None:
        super().__init__(reason)
        self.status = status
        self.kind = kind
        """A short name for the cause, by which errors are counted."""
        self.reason = reason
        self.temporary = temporary
        """Whether asking again later may help."""
        self.http_status = http_status
        self.retry_in = retry_in
        """The seconds until an open circuit lets a request through."""
        self.led_to = led_to
        """Where a redirect of robots.txt led, if the fault was there."""


def reply_error(code: int, headers: Mapping[str, str], body: bytes) -> FetchError | None:
    """What is wrong with a reply, if anything. A redirect is not wrong."""
    is_markup = "html" in headers.get("content-type", "html").lower()
    if (
        headers.get("cf-mitigated") == "challenge"
        or "x-amzn-waf-action" in headers
        or (is_markup and is_challenge(body))
    ):
        return FetchError(SiteStatus.BLOCKED, "challenge", "a challenge page", http_status=code)
    if code < 300 and is_markup and is_refusal(body):
        return FetchError(SiteStatus.BLOCKED, "firewall", "a firewall's refusal", http_status=code)
    if code < 400:
        return None
    return FetchError(
        SiteStatus.BLOCKED if code in _REFUSALS or code == 429 else SiteStatus.HTTP_ERROR,
        f"http_{code}",
        f"HTTP {code}",
        temporary=code in _TEMPORARY,
        http_status=code,
    )


def is_page_type(content_type: str) -> bool:
    """Whether a reply of this type may hold readable contacts. An unnamed type may."""
    return not content_type or content_type.lower().lstrip().startswith(_PAGE_TYPES)


def retry_after(headers: Mapping[str, str], now: datetime) -> float:
    """The seconds that a reply asks us to stay away, given as a number or as a date."""
    value = headers.get("retry-after", "").strip()
    if value.isascii() and value.isdigit():
        return min(float(value), LONGEST_RETRY_AFTER)
    until = _http_date(value)
    if until is None:
        return 0
    # The server's own clock, where it gives it, since ours may differ.
    seconds = (until - (_http_date(headers.get("date", "")) or now)).total_seconds()
    return min(max(seconds, 0), LONGEST_RETRY_AFTER)


def _http_date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
