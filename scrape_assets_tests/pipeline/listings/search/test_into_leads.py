import pytest

from scrape_assets.demo.dns import DnsServer, Records
from scrape_assets_tests.stand_ins.businesses import Business
from scrape_assets_tests.stand_ins.google import KEY, GooglePlaces
from scrape_assets_tests.stand_ins.overpass import Overpass
from scrape_assets_tests.stand_ins.overture import Overture


@pytest.fixture
def services(web, monkeypatch):
    """Each source lists a dentist of its own, and all of them list Pecan Dental."""

    def dentist(name, number):
        host = f"{name.lower()}dental.example"
        page = f'<h1>{name} Dental</h1><a href="mailto:hello@{host}">Write to us</a>'
        website, phone = web.add(host, {"/": page}), f"+1 512-555-014{number}"
        return Business(f"{name} Dental", number, number, website=website, phone=phone)

    pecan = dentist("Pecan", 0)
    overture = Overture(web)
    overture.publish("2026-12-16.0", [pecan, dentist("Juniper", 1)])
    here = Records(a=[web.address], mx=[(10, "mx.mail.example")])
    with DnsServer(fallback=lambda name: here) as dns:
        settings = {
            "OVERTURE_URL": overture.url,
            "OVERPASS_URL": Overpass(web, [pecan, dentist("Mesquite", 2)]).url,
            "GOOGLE_PLACES_URL": GooglePlaces(web, [pecan, dentist("Willow", 3)]).url,
            "GOOGLE_PLACES_KEY": KEY,
            "DNS_SERVERS": dns.setting,
            "ALLOW_NETWORKS": f"{web.address}/32",
        }
        for name, value in settings.items():
            monkeypatch.setenv(f"SCRAPE_ASSETS_{name}", value)
        monkeypatch.setenv("AWS_ENDPOINT_URL", overture.endpoint)
        yield


@pytest.mark.no_cover
def test_every_source_runs_into_leads_with_emails(services, cli, published, home):
    sources = ["--source", "overture", "--source", "osm", "--source", "google"]

    result = cli(
        "run", "--find", "dentists", "--in", "Austin, TX", *sources, "--accept-google-terms"
    )

    assert result.status == 0, result.err
    leads = published("SELECT unnest(sources), name, email, phone FROM deduplicated_leads")
    pecan = ("Pecan Dental", "hello@pecandental.example", "+15125550140")
    assert sorted(leads) == [
        ("google", *pecan),
        ("google", "Willow Dental", "hello@willowdental.example", "+15125550143"),
        ("osm", "Mesquite Dental", "hello@mesquitedental.example", "+15125550142"),
        ("osm", *pecan),
        ("overture", "Juniper Dental", "hello@juniperdental.example", "+15125550141"),
        ("overture", *pecan),
    ]
    assert published(
        "SELECT DISTINCT source, trade, date_diff('day', last_seen, expires_at) FROM raw_listings"
        " ORDER BY source"
    ) == [("google", "dentist", 30), ("osm", "dentist", None), ("overture", "dentist", None)]
    files = [path for path in home.root.rglob("*") if path.is_file()]
    assert not [path for path in files if KEY.encode() in path.read_bytes()]
