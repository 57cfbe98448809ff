"""Ready-made campaigns that need only a place."""

from scrape_assets.core.campaign.exports import ExportOptions, Format
from scrape_assets.core.campaign.options import DeduplicationOptions, ScoringOptions, Weights
from scrape_assets.core.choices import Preset
from scrape_assets.core.errors import NotFoundError
from scrape_assets.core.models import Record


class Template(Record):
    key: str
    title: str
    description: str
    find: tuple[str, ...]
    """The trades that it searches for."""
    scoring: ScoringOptions = ScoringOptions()
    deduplication: DeduplicationOptions = DeduplicationOptions()
    exports: ExportOptions = ExportOptions()


TEMPLATES = (
    Template(
        key="health-practices",
        title="Health practices",
        description="Dentists, doctors and therapists, exported only if they have an email.",
        find=("dentist", "doctor", "physiotherapist", "chiropractor", "optician"),
        exports=ExportOptions(has_email=True),
    ),
    Template(
        key="restaurants",
        title="Restaurants and cafés",
        description="Places to eat and drink, with reviews and social profiles counting for more.",
        find=("restaurant", "cafe", "bar", "bakery"),
        scoring=ScoringOptions(weights=Weights(email=35, website=10, reviews=15, social=10)),
    ),
    Template(
        key="home-services",
        title="Home services call list",
        description="Plumbers, electricians and other trades, ranked and exported for calling.",
        find=("plumber", "electrician", "hvac", "roofer", "landscaper"),
        scoring=ScoringOptions(weights=Weights(email=20, phone=45)),
        exports=ExportOptions(has_phone=True, per_location=True),
    ),
    Template(
        key="professional-firms",
        title="Professional firms for HubSpot",
        description="Lawyers, accountants and advisers in no other campaign, in HubSpot's columns.",
        find=("lawyer", "accountant", "insurance_agency", "financial_advisor"),
        deduplication=DeduplicationOptions(across_campaigns=True),
        exports=ExportOptions(preset=Preset.HUBSPOT, formats=(Format.CSV, Format.XLSX)),
    ),
    Template(
        key="hotels",
        title="Hotels and guest houses",
        description="Places to stay, with a row for each location even if they share an email.",
        find=("hotel", "guest_house", "hostel"),
        exports=ExportOptions(per_location=True),
    ),
    Template(
        key="no-website",
        title="Businesses without a website",
        description="Salons, garages and shops that have a phone but no site of their own.",
        find=("hair_salon", "barber", "beauty_salon", "car_repair", "florist"),
        scoring=ScoringOptions(
            weights=Weights(email=10, phone=45, website=0, address=15, reviews=20, social=10)
        ),
        exports=ExportOptions(has_website=False, has_phone=True),
    ),
)


def template_named(key: str) -> Template:
    for template in TEMPLATES:
        if template.key == key:
            return template
    keys = ", ".join(template.key for template in TEMPLATES)
    raise NotFoundError(f"there is no template named {key!r}; choose from {keys}")
