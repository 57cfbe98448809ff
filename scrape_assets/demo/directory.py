"""The demo's businesses. All are invented, under the reserved `.example` ending."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import partial

from scrape_assets.demo import pages
from scrape_assets.demo import publishing as via
from scrape_assets.demo.dns import Records
from scrape_assets.demo.web import CannedReply, Route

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
    """A business's listing, its site, and what a run should make of it."""

    name: str
    category: str
    host: str | None
    email: str | None = None
    """What its site shows. A bare local part stands for an address at `host`."""
    publish: Callable[[str], str] = via.mailto
    _: KW_ONLY
    contact_path: str = "/contact"
    on_contact_page: str = ""
    in_footer: str = ""
    in_head: str = ""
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


_HERE = ["127.0.0.1"]
_DESIGNER = f"<p>Website designed by Pixelforge: {via.mailto('studio@pixelforge.example')}</p>"
_PROFILES = (
    '<p><a href="https://www.instagram.com/{0}.example/">Instagram</a>'
    ' <a href="https://www.facebook.com/{0}.example">Facebook</a></p>'
)
_WITH_ADDRESS = partial(
    via.json_ld,
    name="Saltmarsh Yoga",
    address={
        "@type": "PostalAddress",
        "streetAddress": "7 Tidewater Walk",
        "addressLocality": "Eastmere",
        "postalCode": "00101",
    },
)


def _unread(site_status: str) -> ExpectedLead:
    return ExpectedLead(site_status=site_status, no_email_reason="site_not_read")


def _no_email(reason: str, site_status: str = "ok") -> ExpectedLead:
    return ExpectedLead(site_status=site_status, no_email_reason=reason)


# fmt: off
_WAYS_OF_PUBLISHING = (
    Firm("Alderwick Law", "Law firm", "alderwicklaw.example", "clerks", via.plain,
         contact_path="/Get-In-Touch", listed_again_as="Alderwick Law LLP",
         on_contact_page=pages.team(("Harriet Alderwick", "Managing Partner", ""),
                                    ("Tomas Quillfeather", "Paralegal", ""))),
    Firm("Juniper Hall Events", "Event venue", "juniperhall.example", "weddings", via.button,
         in_footer=_PROFILES.format("juniperhall")),
    Firm("Copperbeam Electric", "Electrician", "copperbeam.example", "office", via.entities,
         in_head=pages.WORDPRESS, on_contact_page=pages.PRAISE),
    Firm("Otterburn Vets", "Veterinarian", "otterburnvets.example", "front.desk",
         via.bracketed, in_footer=_PROFILES.format("otterburnvets")),
    Firm("Bäckerei Morgentau", "Bakery", "morgentau.example", "kontakt", via.parenthesised,
         contact_path="/impressum", in_head=pages.WORDPRESS,
         on_contact_page="<p>Bäckerei Morgentau GmbH</p>"
                         "<p>Geschäftsführerin: Greta Morgentau</p>"),
    Firm("Heron Quay Marine", "Boatyard", "heronquay.example", "berths", via.cloudflare),
    Firm("Larkspur Dental", "Dentist", "larkspurdental.example", "reception", via.concatenated,
         listed_again_as="LARKSPUR DENTAL, INC.", in_head=pages.WORDPRESS,
         on_contact_page='<p><a href="/book">Book online</a></p>'
                         "<p>The practice is owned and run by Dr. Nadia Fernleigh.</p>"),
    Firm("Tinderbox Records", "Record shop", "tinderbox.example", "shop", via.character_codes),
    Firm("Quillon Accounting", "Accountant", "quillon.example", "hello", via.base_64),
    Firm("Bramblegate Cycles", "Bicycle shop", "bramblegate.example", "repairs", via.rot13),
    Firm("Mirrorpond Optics", "Optician", "mirrorpond.example", "info", via.backwards),
    Firm("Foxglove Florals", "Florist", "foxgloveflorals.example", "orders", via.with_decoy,
         in_footer=_PROFILES.format("foxgloveflorals")),
    Firm("Wrenfield Framing", "Picture framer", "wrenfield.example", "workshop",
         via.split_by_markup),
    Firm("Stonecrop Landscapes", "Landscaper", "stonecrop.example", "quotes",
         via.data_attributes),
    Firm("Kitsune Ramen", "Restaurant", "kitsuneramen.example", "booking", via.full_width),
    Firm("Harrowgate Physio", "Physiotherapist", "harrowphysio.example", "appointments",
         via.microdata),
    Firm("Saltmarsh Yoga", "Yoga studio", "saltmarshyoga.example", "hello", _WITH_ADDRESS,
         listed={"Address": "", "City": "", "ZIP": ""}),
)

_ORDINARY = (
    Firm("Café Étourneau", "Cafe", "etourneau.example", "bonjour",
         listed_again_as="Cafe Etourneau", in_footer=_PROFILES.format("etourneau")),
    Firm("Pennywhistle Toys", "Toy shop", "pennywhistle.example", "hello", contact_path="/"),
    Firm("Oxbow Plumbing", "Plumber", "oxbowplumbing.example", "service", in_head=pages.WIX,
         on_contact_page=pages.team(("Owen Oxbury", "Owner", "")),
         listed={"Phone": ""}),
    Firm("Thistledown Inn", "Hotel", "thistledown.example", "reservations",
         contact_path="/contact-us", in_footer=_PROFILES.format("thistledown")),
    Firm("Marlowe Finch Architects", "Architect", "marlowefinch.example", "ines.marlowe",
         contact_path="/about", on_contact_page=pages.team(("Ines Marlowe", "Founder", ""))),
    Firm("Gannet & Gull Fishmongers", "Fishmonger", "gannetandgull.example", "orders"),
    Firm("Ironbark Fitness", "Gym", "ironbark.example", "members", listed={"Phone": ""}),
    Firm("Lanternfish Print", "Print shop", "lanternfish.example", "sales",
         in_head=pages.WORDPRESS),
    Firm("Hollyhock Montessori", "Preschool", "hollyhock.example", "admissions"),
    Firm("Redstart Auto Repair", "Car repair shop", "redstartauto.example", "garage"),
)

_WHOSE_ADDRESS = (
    Firm("Tallow Lane Candles", "Gift shop", "tallowlane.example", "hello",
         in_footer=_DESIGNER),
    Firm("Birchmoor Roofing", "Roofer", "birchmoor.example", in_footer=_DESIGNER,
         outcome=_no_email("third_party_only")),
    Firm("Corvid Insurance", "Insurance broker", "corvidinsurance.example", "enquiries",
         in_footer="<p>Data requests: privacy@corvidinsurance.example."
                       " Vacancies: jobs@corvidinsurance.example.</p>"),
    Firm("Dunlin Locksmiths", "Locksmith", "dunlinlocks.example",
         "dunlinlocks@valleynet.example"),
    Firm("Sorrel Kitchen", "Restaurant", "sorrelkitchen.example",
         "info@sorrelkitchen-group.example"),
    Firm("Pipit Translations", "Translator", "pipit.example", "office",
         on_contact_page="<p>No solicitation: please do not use this address for unsolicited"
                             " advertising or marketing emails.</p>"),
    Firm("Ashgrove Surveyors", "Surveyor", "ashgrove.example", "info",
         moved_to="northlightsurveys.example"),
    Firm("Moth & Moon Tattoo", "Tattoo studio", "mothandmoon.example",
         on_contact_page=pages.CONTACT_FORM, outcome=_no_email("form_only")),
    Firm("Cobble Yard Barbers", "Barber", "cobbleyard.example",
         outcome=_no_email("none_published")),
)

_CHAIN = tuple(
    Firm(f"Brightkettle Coffee {town}", "Cafe", "brightkettle.example", local, branch=town,
         in_footer=f"<p>Head office: {via.mailto('hello@brightkettle.example')}</p>",
         outcome=ExpectedLead(email=f"{local or 'hello'}@brightkettle.example",
                             email_status="domain_accepts_mail"))
    for town, local in (
        ("Eastmere", "eastmere"), ("Westmere", "westmere"), ("Northmere", "store14"),
        ("Southmere", None),
    )
)

_MAIL_TROUBLE = (
    Firm("Wickerwell Baskets", "Craft shop", "wickerwell.example", "shop",
         dns=Records(a=_HERE)),
    Firm("Nightjar Cinema", "Cinema", "nightjarcinema.example", "tickets",
         dns=Records(a=_HERE, mx=[(0, ".")]), outcome=_no_email("undeliverable")),
    Firm("Ferncliff Books", "Bookshop", "ferncliffbooks.example", "desk",
         dns=Records(a=_HERE, fault="servfail", fault_types=["MX"]),
         outcome=ExpectedLead(email="desk@ferncliffbooks.example", email_status="unknown")),
    Firm("Plover Pet Grooming", "Pet groomer", "ploverpets.example",
         "hello@ploverpets-old.example", outcome=_no_email("undeliverable")),
    Firm("Quickstep Movers", "Mover", "quickstepmovers.example", "quotes",
         dns=Records(a=_HERE, mx=[(10, "mail.mailinator.com")]),
         outcome=_no_email("undeliverable")),
)

_SITE_TROUBLE = (
    Firm("Old Mill Antiques", "Antique shop", "oldmillantiques.example", dns=None,
         outcome=_unread("dead")),
    Firm("Starling Video", "Video rental shop", "starlingvideo.example", dns=None,
         listed={"Permanently closed": "yes"}, outcome=_unread("dead")),
    Firm("Velvet Antler Salon", "Hair salon", "velvetantler.example",
         routes={"/": pages.PARKED}, outcome=_unread("parked")),
    Firm("Granite Peak Outfitters", "Outdoor shop", "granitepeak.example", "info",
         routes={"/": pages.CHALLENGE}, outcome=_unread("blocked")),
    Firm("Hushwater Spa", "Spa", "hushwater.example", "info",
         routes={"/robots.txt": pages.KEEP_OUT}, outcome=_unread("robots_denied")),
    Firm("Tamarack Tailors", "Tailor", "tamarack.example",
         routes={"/": CannedReply("<h1>Gone</h1>", 410)}, outcome=_unread("http_error")),
    Firm("Zephyr Drone Imaging", "Photographer", "zephyrdrone.example",
         routes={"/": pages.APP_SHELL}, outcome=_no_email("needs_rendering")),
    Firm("Kestrel Driving School", "Driving school", "kestreldriving.example", "bookings",
         routes={"/contact": pages.CHALLENGE}, outcome=_no_email("contact_page_not_read")),
)

_NO_SITE = (
    Firm("Nettle & Comb Barbers", "Barber", None,
         listed={"Website": "https://www.facebook.com/nettleandcomb.example"},
         outcome=_no_email("social_only", "social")),
    Firm("Dovecote Nails", "Nail salon", None,
         listed={"Website": "https://www.instagram.com/dovecotenails.example/"},
         outcome=_no_email("social_only", "social")),
    Firm("Ember Street Kebabs", "Takeaway", None,
         outcome=_no_email("no_website", "no_website")),
    Firm("Teasel Shoe Repair", "Shoe repairer", None,
         outcome=_no_email("no_website", "no_website")),
    Firm("Rowan Piano Tuning", "Piano tuner", None,
         listed={"Email": "RowanPianos@valleynet.example"},
         outcome=ExpectedLead(site_status="no_website", email="rowanpianos@valleynet.example",
                             email_status="domain_accepts_mail")),
    Firm("Bluebell Window Cleaning", "Window cleaner", None,
         listed={"Email": "bluebell..windows@valleynet.example"},
         outcome=_no_email("undeliverable", "no_website")),
    Firm("Mudlark Pottery", "Pottery", None, outcome=_no_email("no_website", "no_website")),
)
# fmt: on

BUSINESSES = (
    *_WAYS_OF_PUBLISHING,
    *_ORDINARY,
    *_WHOSE_ADDRESS,
    *_CHAIN,
    *_MAIL_TROUBLE,
    *_SITE_TROUBLE,
    *_NO_SITE,
)
MAIL_ONLY_DOMAINS = ("pixelforge.example", "valleynet.example", "sorrelkitchen-group.example")
