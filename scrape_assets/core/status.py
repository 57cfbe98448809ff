"""The codes that the tables store."""

from enum import StrEnum


class SiteStatus(StrEnum):
    """What came of asking for a page. A site's status is that of its home page."""

    OK = "ok"
    """The page was read, whether or not it has contacts."""
    NO_WEBSITE = "no_website"
    """The listing has no website."""
    SOCIAL = "social"
    """The address leads to a social network or a directory."""
    DEAD = "dead"
    """The name does not exist, or no server can be reached there."""
    PARKED = "parked"
    """The domain is for sale, or shows only a hosting company's notice."""
    ROBOTS_DENIED = "robots_denied"
    """robots.txt forbids the page, cannot be read, or asks for too long a delay."""
    BLOCKED = "blocked"
    """The site refused the crawler, set a challenge or kept answering 429."""
    TIMEOUT = "timeout"
    """The site or its name server did not answer in time."""
    HTTP_ERROR = "http_error"
    """Another error lasted, such as a bad certificate, a maintenance page or over 10 redirects."""
    TOO_LARGE = "too_large"
    """The page is over 5 MB after decompression."""
    UNSAFE_ADDRESS = "unsafe_address"
    """The address is not public, or not HTTP or HTTPS."""
    NOT_CRAWLED = "not_crawled"
    """The run was offline, the page was past a limit, or the domain was forgotten."""
    UNRELATED = "unrelated"
    """The site was read, and is somebody else's. Only a lead has this status, never a page."""


class SiteMatch(StrEnum):
    """Whether the site that a listing links to is the business's."""

    CONFIRMED = "confirmed"
    """The site shows the listing's name, phone or street address."""
    UNCONFIRMED = "unconfirmed"
    """Nothing decides the question, so the lead still takes the site's contacts."""
    HOSTED = "hosted"
    """The listing links to its page on another's site, such as a mall's or a directory's."""
    UNRELATED = "unrelated"
    """The site is somebody else's, so the lead takes nothing from it."""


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
    """None of its addresses can take mail."""
    OTHER_BRANCH_ONLY = "other_branch_only"
    """Only other branches' addresses are published."""
    NO_WEBSITE = "no_website"
    """It has no website."""
    SOCIAL_ONLY = "social_only"
    """It has only a social or directory page."""
    NOT_CRAWLED = "not_crawled"
    """Its site has not been crawled yet."""
    SITE_UNRELATED = "site_unrelated"
    """The site is somebody else's."""
    SITE_NOT_READ = "site_not_read"
    """The home page could not be read; `site_status` says why."""
    NEEDS_RENDERING = "needs_rendering"
    """A page needs a browser, and none rendered it."""
    FORM_ONLY = "form_only"
    """The site offers only the form at `contact_form_url`."""
    THIRD_PARTY_ONLY = "third_party_only"
    """The site shows only other people's addresses."""
    CONTACT_PAGE_NOT_READ = "contact_page_not_read"
    """A likely page failed, or was past `max_pages`."""
    NONE_PUBLISHED = "none_published"
    """The likely pages were read, and show no address."""
    FORGOTTEN = "forgotten"
    """Its address was erased by `forget`."""
    EXPIRED = "expired"
    """Its address was too old to keep."""
    BOUNCED = "bounced"
    """Its address bounced."""
    REMOVED = "removed"
    """You removed its address by a correction."""
    SUPPRESSED = "suppressed"
    """It has opted out. Only the API and the dashboard show this; it is never stored."""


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
    """Chosen as this branch's own address."""
    OWN_DOMAIN = "own_domain"
    """Chosen because it is at the site's domain."""
    SISTER_DOMAIN = "sister_domain"
    """Chosen because its domain spells the business's name."""
    IN_LISTING = "in_listing"
    """Chosen because it came with the listing."""
    CARRIES_NAME = "carries_name"
    """Chosen because it has the business's name before the `@`."""
    FREE_MAIL = "free_mail"
    """Chosen as a free-mail address that the site presents."""
    GIVEN_AS_CONTACT = "given_as_contact"
    """Chosen as the site's stated contact, although at another domain."""
    GIVEN_BY_USER = "given_by_user"
    """Chosen by your correction."""
    NEXT_BEST = "next_best"
    """Chosen in place of one that bounced."""
    # Passed over
    BOUNCED = "bounced"
    """It has bounced."""
    OUTRANKED = "outranked"
    """It is the business's, but another is better."""
    UNDELIVERABLE = "undeliverable"
    """It cannot take mail."""
    ANOTHER_BRANCH = "another_branch"
    """It serves another branch."""
    UNRELATED_DOMAIN = "unrelated_domain"
    """Nothing ties its domain to the business."""
    NOT_GIVEN_AS_CONTACT = "not_given_as_contact"
    """The site does not present it as a contact."""
    SITE_OWNERS = "site_owners"
    """It belongs to the host or stranger who owns the site."""
    ONE_OF_MANY = "one_of_many"
    """It is in a long list of free-mail addresses."""
    PLACEHOLDER = "placeholder"
    """It is a sample, or a pattern such as `firstname.lastname@`."""


class ContactKind(StrEnum):
    EMAIL = "email"
    DOMAIN = "domain"
    PHONE = "phone"
    PERSON = "person"
    """Only ever forgotten, by name and business."""
