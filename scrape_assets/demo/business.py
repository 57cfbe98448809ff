"""An invented business: its listing, its site, and what a run should make of it."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field

from scrape_assets.demo.dns import Records
from scrape_assets.demo.publishing import mailto
from scrape_assets.demo.web import Route

TAKES_MAIL = Records(a=["127.0.0.1"], mx=[(10, "mx.postroom.example")])


@dataclass(frozen=True, slots=True, kw_only=True)
class ExpectedLead:
    """Columns of the business's row in `validated_leads`."""

    site_status: str = "ok"
    email: str | None = None
    email_status: str | None = None
    no_email_reason: str | None = None


@dataclass(frozen=True, slots=True)
class Firm:
    name: str
    category: str
    host: str | None
    email: str | None = None
    """What its site shows. A bare local part stands for an address at `host`."""
    publish: Callable[[str], str] = mailto
    _: KW_ONLY
    contact_path: str = "/contact"
    on_contact_page: str = ""
    in_footer: str = ""
    routes: Mapping[str, Route] = field(default_factory=dict)
    """Served instead of the usual pages."""
    moved_to: str | None = None
    dns: Records | None = TAKES_MAIL
    branch: str | None = None
    """The town of a chain's branch, which is listed with its own page."""
    listed: Mapping[str, str] = field(default_factory=dict)
    """Cells of its listing that differ from the usual."""
    listed_again_as: str | None = None
    outcome: ExpectedLead | None = None
    """Given unless the site is read and its address becomes the lead's."""

    @property
    def address(self) -> str | None:
        if self.email is None or "@" in self.email:
            return self.email
        return f"{self.email}@{self.moved_to or self.host}"

    @property
    def expected(self) -> ExpectedLead:
        return self.outcome or ExpectedLead(email=self.address, email_status="domain_accepts_mail")
