"""The demo's businesses. All are invented, under the reserved `.example` ending."""

from functools import partial

from scrape_assets.demo import pages
from scrape_assets.demo import publishing as via
from scrape_assets.demo.business import Business, Outcome
from scrape_assets.demo.dns import Records
from scrape_assets.demo.web import Reply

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


def _unread(site_status: str) -> Outcome:
    return Outcome(site_status=site_status, no_email_reason="site_not_read")


def _no_email(reason: str, site_status: str = "ok") -> Outcome:
    return Outcome(site_status=site_status, no_email_reason=reason)


# fmt: off
_WAYS_OF_PUBLISHING = (
    Business("Alderwick Law", "Law firm", "alderwicklaw.example", "clerks", via.plain,
             contact_path="/Get-In-Touch", listed_again_as="Alderwick Law LLP"),
    Business("Juniper Hall Events", "Event venue", "juniperhall.example", "weddings", via.button,
             in_footer=_PROFILES.format("juniperhall")),
    Business("Copperbeam Electric", "Electrician", "copperbeam.example", "office", via.entities),
    Business("Otterburn Vets", "Veterinarian", "otterburnvets.example", "front.desk",
             via.bracketed, in_footer=_PROFILES.format("otterburnvets")),
    Business("Bäckerei Morgentau", "Bakery", "morgentau.example", "kontakt", via.parenthesised,
             contact_path="/impressum"),
    Business("Heron Quay Marine", "Boatyard", "heronquay.example", "berths", via.cloudflare),
    Business("Larkspur Dental", "Dentist", "larkspurdental.example", "reception", via.concatenated,
             listed_again_as="LARKSPUR DENTAL, INC."),
    Business("Tinderbox Records", "Record shop", "tinderbox.example", "shop", via.character_codes),
    Business("Quillon Accounting", "Accountant", "quillon.example", "hello", via.base_64),
    Business("Bramblegate Cycles", "Bicycle shop", "bramblegate.example", "repairs", via.rot13),
    Business("Mirrorpond Optics", "Optician", "mirrorpond.example", "info", via.backwards),
    Business("Foxglove Florals", "Florist", "foxgloveflorals.example", "orders", via.with_decoy,
             in_footer=_PROFILES.format("foxgloveflorals")),
    Business("Wrenfield Framing", "Picture framer", "wrenfield.example", "workshop",
             via.split_by_markup),
    Business("Stonecrop Landscapes", "Landscaper", "stonecrop.example", "quotes",
             via.data_attributes),
    Business("Kitsune Ramen", "Restaurant", "kitsuneramen.example", "booking", via.full_width),
    Business("Harrowgate Physio", "Physiotherapist", "harrowphysio.example", "appointments",
             via.microdata),
    Business("Saltmarsh Yoga", "Yoga studio", "saltmarshyoga.example", "hello", _WITH_ADDRESS,
             listed={"Address": "", "City": "", "ZIP": ""}),
)

_ORDINARY = (
    Business("Café Étourneau", "Cafe", "etourneau.example", "bonjour",
             listed_again_as="Cafe Etourneau", in_footer=_PROFILES.format("etourneau")),
    Business("Pennywhistle Toys", "Toy shop", "pennywhistle.example", "hello", contact_path="/"),
    Business("Oxbow Plumbing", "Plumber", "oxbowplumbing.example", "service",
             listed={"Phone": ""}),
    Business("Thistledown Inn", "Hotel", "thistledown.example", "reservations",
             contact_path="/contact-us", in_footer=_PROFILES.format("thistledown")),
    Business("Marlowe Finch Architects", "Architect", "marlowefinch.example", "ines.marlowe",
             contact_path="/about"),
    Business("Gannet & Gull Fishmongers", "Fishmonger", "gannetandgull.example", "orders"),
    Business("Ironbark Fitness", "Gym", "ironbark.example", "members", listed={"Phone": ""}),
    Business("Lanternfish Print", "Print shop", "lanternfish.example", "sales"),
    Business("Hollyhock Montessori", "Preschool", "hollyhock.example", "admissions"),
    Business("Redstart Auto Repair", "Car repair shop", "redstartauto.example", "garage"),
)

_WHOSE_ADDRESS = (
    Business("Tallow Lane Candles", "Gift shop", "tallowlane.example", "hello",
             in_footer=_DESIGNER),
    Business("Birchmoor Roofing", "Roofer", "birchmoor.example", in_footer=_DESIGNER,
             outcome=_no_email("third_party_only")),
    Business("Corvid Insurance", "Insurance broker", "corvidinsurance.example", "enquiries",
             in_footer="<p>Data requests: privacy@corvidinsurance.example."
                       " Vacancies: jobs@corvidinsurance.example.</p>"),
    Business("Dunlin Locksmiths", "Locksmith", "dunlinlocks.example",
             "dunlinlocks@valleynet.example"),
    Business("Sorrel Kitchen", "Restaurant", "sorrelkitchen.example",
             "info@sorrelkitchen-group.example"),
    Business("Pipit Translations", "Translator", "pipit.example", "office",
             on_contact_page="<p>No solicitation: please do not use this address for unsolicited"
                             " advertising or marketing emails.</p>"),
    Business("Ashgrove Surveyors", "Surveyor", "ashgrove.example", "info",
             moved_to="northlightsurveys.example"),
    Business("Moth & Moon Tattoo", "Tattoo studio", "mothandmoon.example",
             on_contact_page=pages.CONTACT_FORM, outcome=_no_email("form_only")),
    Business("Cobble Yard Barbers", "Barber", "cobbleyard.example",
             outcome=_no_email("none_published")),
)

_CHAIN = tuple(
    Business(f"Brightkettle Coffee {town}", "Cafe", "brightkettle.example", local, branch=town,
             in_footer=f"<p>Head office: {via.mailto('hello@brightkettle.example')}</p>",
             outcome=Outcome(email=f"{local or 'hello'}@brightkettle.example",
                             email_status="domain_accepts_mail"))
    for town, local in (
        ("Eastmere", "eastmere"), ("Westmere", "westmere"), ("Northmere", "store14"),
        ("Southmere", None),
    )
)

_MAIL_TROUBLE = (
    Business("Wickerwell Baskets", "Craft shop", "wickerwell.example", "shop",
             dns=Records(a=_HERE)),
    Business("Nightjar Cinema", "Cinema", "nightjarcinema.example", "tickets",
             dns=Records(a=_HERE, mx=[(0, ".")]), outcome=_no_email("undeliverable")),
    Business("Ferncliff Books", "Bookshop", "ferncliffbooks.example", "desk",
             dns=Records(a=_HERE, fault="servfail", fault_types=["MX"]),
             outcome=Outcome(email="desk@ferncliffbooks.example", email_status="unknown")),
    Business("Plover Pet Grooming", "Pet groomer", "ploverpets.example",
             "hello@ploverpets-old.example", outcome=_no_email("undeliverable")),
    Business("Quickstep Movers", "Mover", "quickstepmovers.example", "quotes",
             dns=Records(a=_HERE, mx=[(10, "mail.mailinator.com")]),
             outcome=_no_email("undeliverable")),
)

_SITE_TROUBLE = (
    Business("Old Mill Antiques", "Antique shop", "oldmillantiques.example", dns=None,
             outcome=_unread("dead")),
    Business("Starling Video", "Video rental shop", "starlingvideo.example", dns=None,
             listed={"Permanently closed": "yes"}, outcome=_unread("dead")),
    Business("Velvet Antler Salon", "Hair salon", "velvetantler.example",
             routes={"/": pages.PARKED}, outcome=_unread("parked")),
    Business("Granite Peak Outfitters", "Outdoor shop", "granitepeak.example", "info",
             routes={"/": pages.CHALLENGE}, outcome=_unread("blocked")),
    Business("Hushwater Spa", "Spa", "hushwater.example", "info",
             routes={"/robots.txt": pages.KEEP_OUT}, outcome=_unread("robots_denied")),
    Business("Tamarack Tailors", "Tailor", "tamarack.example",
             routes={"/": Reply("<h1>Gone</h1>", 410)}, outcome=_unread("http_error")),
    Business("Zephyr Drone Imaging", "Photographer", "zephyrdrone.example",
             routes={"/": pages.APP_SHELL}, outcome=_no_email("needs_rendering")),
    Business("Kestrel Driving School", "Driving school", "kestreldriving.example", "bookings",
             routes={"/contact": pages.CHALLENGE}, outcome=_no_email("contact_page_not_read")),
)

_NO_SITE = (
    Business("Nettle & Comb Barbers", "Barber", None,
             listed={"Website": "https://www.facebook.com/nettleandcomb.example"},
             outcome=_no_email("social_only", "social")),
    Business("Dovecote Nails", "Nail salon", None,
             listed={"Website": "https://www.instagram.com/dovecotenails.example/"},
             outcome=_no_email("social_only", "social")),
    Business("Ember Street Kebabs", "Takeaway", None,
             outcome=_no_email("no_website", "no_website")),
    Business("Teasel Shoe Repair", "Shoe repairer", None,
             outcome=_no_email("no_website", "no_website")),
    Business("Rowan Piano Tuning", "Piano tuner", None,
             listed={"Email": "RowanPianos@valleynet.example"},
             outcome=Outcome(site_status="no_website", email="rowanpianos@valleynet.example",
                             email_status="domain_accepts_mail")),
    Business("Bluebell Window Cleaning", "Window cleaner", None,
             listed={"Email": "bluebell..windows@valleynet.example"},
             outcome=_no_email("undeliverable", "no_website")),
    Business("Mudlark Pottery", "Pottery", None, outcome=_no_email("no_website", "no_website")),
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
