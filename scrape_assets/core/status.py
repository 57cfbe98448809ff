"""The codes that the tables store."""

from enum import StrEnum


class SiteStatus(StrEnum):
    """What came of asking for a page. A site's status is that of its home page."""

    OK = "ok"
    NO_WEBSITE = "no_website"
    SOCIAL = "social"
    DEAD = "dead"
    PARKED = "parked"
    ROBOTS_DENIED = "robots_denied"
    BLOCKED = "blocked"
    TIMEOUT = "timeout"
    HTTP_ERROR = "http_error"
    TOO_LARGE = "too_large"
    UNSAFE_ADDRESS = "unsafe_address"
    NOT_CRAWLED = "not_crawled"
    UNRELATED = "unrelated"
    """Of a lead, never of a page: the site was read, and is somebody else's."""


class SiteMatch(StrEnum):
    """Whether the site that a listing links to is the business's."""

    CONFIRMED = "confirmed"
    UNCONFIRMED = "unconfirmed"
    HOSTED = "hosted"
    UNRELATED = "unrelated"


NOT_ITS_SITE = (SiteMatch.HOSTED.value, SiteMatch.UNRELATED.value)


class EmailStatus(StrEnum):
    """How far an address is known to take mail, best first."""

    MAILBOX_VERIFIED = "mailbox_verified"
    DOMAIN_ACCEPTS_MAIL = "domain_accepts_mail"
    UNKNOWN = "unknown"
    NO_MAIL = "no_mail"
    DISPOSABLE = "disposable"
    INVALID = "invalid"


USABLE_EMAIL_STATUSES = (
    EmailStatus.MAILBOX_VERIFIED,
    EmailStatus.DOMAIN_ACCEPTS_MAIL,
    EmailStatus.UNKNOWN,
)


class NoEmailReason(StrEnum):
    """Why a lead has no email."""

    UNDELIVERABLE = "undeliverable"
    OTHER_BRANCH_ONLY = "other_branch_only"
    NO_WEBSITE = "no_website"
    SOCIAL_ONLY = "social_only"
    NOT_CRAWLED = "not_crawled"
    SITE_UNRELATED = "site_unrelated"
    SITE_NOT_READ = "site_not_read"
    NEEDS_RENDERING = "needs_rendering"
    FORM_ONLY = "form_only"
    THIRD_PARTY_ONLY = "third_party_only"
    CONTACT_PAGE_NOT_READ = "contact_page_not_read"
    NONE_PUBLISHED = "none_published"
    FORGOTTEN = "forgotten"
    EXPIRED = "expired"
    BOUNCED = "bounced"
    REMOVED = "removed"
    """By the user's correction."""
    SUPPRESSED = "suppressed"
    """Shown in place of a suppressed address; never stored."""


class ThirdParty(StrEnum):
    """Who owns an address that a site shows, if not the business."""

    ADVISER = "adviser"
    AUTHOR = "author"
    DESIGNER = "designer"
    HOST = "host"
    PHOTOGRAPHER = "photographer"
    PLATFORM = "platform"
    REGULATOR = "regulator"
    VISITOR = "visitor"

    @property
    def reason(self) -> str:
        """Stored in place of a `ChoiceReason` for this party's addresses."""
        return f"third_party_{self}"


class ChoiceReason(StrEnum):
    """Why a candidate address was chosen as a lead's email, or passed over."""

    # Chosen
    OWN_BRANCH = "own_branch"
    OWN_DOMAIN = "own_domain"
    SISTER_DOMAIN = "sister_domain"
    IN_LISTING = "in_listing"
    CARRIES_NAME = "carries_name"
    FREE_MAIL = "free_mail"
    GIVEN_AS_CONTACT = "given_as_contact"
    GIVEN_BY_USER = "given_by_user"
    NEXT_BEST = "next_best"
    # Passed over
    BOUNCED = "bounced"
    OUTRANKED = "outranked"
    UNDELIVERABLE = "undeliverable"
    ANOTHER_BRANCH = "another_branch"
    UNRELATED_DOMAIN = "unrelated_domain"
    NOT_GIVEN_AS_CONTACT = "not_given_as_contact"
    SITE_OWNERS = "site_owners"
    ONE_OF_MANY = "one_of_many"
    PLACEHOLDER = "placeholder"


class ContactKind(StrEnum):
    EMAIL = "email"
    DOMAIN = "domain"
    PHONE = "phone"
    PERSON = "person"
    """Only ever forgotten, by name and business."""
