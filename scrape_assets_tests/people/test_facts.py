import pytest

from scrape_assets.pipeline.validation.mail_providers import mail_provider
from scrape_assets_tests.people.conftest import facts_of


def link(href, label):
    return f'<a href="{href}">{label}</a>'


@pytest.mark.parametrize(
    ("html", "platform"),
    [
        ('<link href="/wp-content/themes/a/style.css">', "wordpress"),
        ('<meta name="generator" content="Wix.com Website Builder">', "wix"),
        ("<!-- This is Squarespace. -->", "squarespace"),
        (
            '<div class="shopify-section wp-image-1"></div><script>Shopify.theme={}</script>',
            "shopify",
        ),
        ('<img src="https://old.example/wp-content/uploads/a.jpg"> We build WordPress sites', None),
    ],
)
def test_platform(html, platform):
    assert facts_of({"": html})["platform"] == platform


@pytest.mark.parametrize(
    ("html", "url"),
    [
        (link("https://calendly.com/okapi", "Talk"), "https://calendly.com/okapi"),
        ('<iframe src="https://okapi.setmore.com/"></iframe>', "https://okapi.setmore.com/"),
        (link("/reserve", "Réserver en ligne"), "https://okapi.example/reserve"),
        (link("https://slots.example/okapi", "Book now"), "https://slots.example/okapi"),
        (link("https://shop.okapi.example/", "Our range"), "https://shop.okapi.example/"),
        (link("https://calendly.com/", "Powered by Calendly"), None),
        (link("https://calendly.com/privacy", "Their policy"), None),
        (link("tel:+12025550101", "Book now"), None),
        (link("/request", "Book now"), None),
        (link("/contact", "Book online"), None),
        (link("https://facebook.com/okapi", "Book now"), None),
    ],
)
def test_booking_url(html, url):
    assert facts_of({"": html})["booking_url"] == url


@pytest.mark.parametrize(
    ("text", "region", "vat_id"),
    [
        (
            "Umsatzsteuer-Identifikationsnummer gemäß § 27 a UStG:<br>DE 123 456 788",
            "DE",
            "DE123456788",
        ),
        ("USt-IdNr.: DE123456789", "DE", None),
        ("P.IVA 12345670017 REA 12", None, "IT12345670017"),
        ("VAT No. 123 4567 82", "GB", "GB123456782"),
        ("Order 123 4567 82", "GB", None),
        ("Hébergeur : Nuage<br>TVA DE123456788", "FR", None),
    ],
)
def test_a_vat_id_is_labelled_checked_and_the_businesss(text, region, vat_id):
    assert facts_of({"impressum": f"<p>{text}</p>"}, region=region)["vat_id"] == vat_id


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        (
            "impressum",
            "Hallwig &amp; Söhne GmbH &amp; Co. KG<br>Lindenweg 4",
            "Hallwig & Söhne GmbH & Co. KG",
        ),
        ("", "© 2024 Okapi Books, LLC. All rights reserved.", "Okapi Books, LLC"),
        ("", "© 2024 Pixelforge Ltd", None),
        ("impressum", "Wir sind eine GmbH", None),
        ("impressum", "okapi GmbH", "okapi GmbH"),
        ("impressum", "Realisierung: Pixelforge GmbH", None),
    ],
)
def test_legal_name(path, text, name):
    assert facts_of({path: f"<p>{text}</p>"})["legal_name"] == name


def test_description_language_and_technologies():
    home = '<html lang="de-AT"><meta content="Alte &amp; neue Bücher" name="Description">'
    pixel = '<script src="https://connect.facebook.net/en_US/fbevents.js"></script>'
    facts = facts_of({"": home, "contact": pixel + link("https://calendly.com/okapi", "Talk")})

    assert (facts["description"], facts["language"]) == ("Alte & neue Bücher", "de")
    assert facts["technologies"] == ["calendly", "meta-pixel"]


@pytest.mark.parametrize(
    ("host", "provider"),
    [
        ("ASPMX.L.GOOGLE.COM.", "google"),
        ("a.mail.protection.outlook.com", "microsoft"),
        ("notgoogle.com", None),
    ],
)
def test_mail_provider(host, provider):
    assert mail_provider([host]) == provider
