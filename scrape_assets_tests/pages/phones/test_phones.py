import unicodedata

import pytest

from scrape_assets_tests.pages.pages import json_ld, read

LONDON, LONDON_2 = "+442079460018", "+442079460019"
US, US_2 = "+12025550143", "+12025550144"
BERLIN, BERLIN_2 = "+493023125123", "+493023125124"
SPACES = [code for code in range(0x3001) if unicodedata.category(chr(code)) == "Zs"]


def numbers(html, region, **options):
    return [phone.number for phone in read(html, region=region, **options).phones]


@pytest.mark.parametrize(
    ("html", "region", "expected"),
    [
        ("020 7946 0018", "GB", [LONDON]),
        ("VAT 123456789 +44 20 7946 0018", "GB", [LONDON]),
        ("TEL 020ー7946ー0018", "GB", [LONDON]),
        ("02079460018", "gb", [LONDON]),
        ("+44 (0)20 7946 0018", "US", [LONDON]),
        ("(+44) 20 7946 0018", None, [LONDON]),
        ("0044 20 7946 0018", "DE", [LONDON]),
        ("<b>020</b> 7946&nbsp;0018", "GB", [LONDON]),
        ("020 7946 0018 / 020 7946 0019", "GB", [LONDON, LONDON_2]),
        ("<a>020 7946 0018</a><a>020 7946 0019</a>", "GB", [LONDON, LONDON_2]),
        ("Call 020 7946 0018 9am to 5pm", "GB", [LONDON]),
        ("(202) 555–0143", "US", [US]),
        ("202.555.0143 or 1-202-555-0144", "US", [US, US_2]),
        ("Washington, DC 20001 202-555-0143", "US", [US]),
        ("PO Box 12 (202) 555-0143", "US", [US]),
        ("Phone: DC 20001 (202) 555-0143 24/7", "US", [US]),
        ("Order desk: 202-555-0143", "US", [US]),
        ("Call to order: 202-555-0143", "US", [US]),
        ("Phone: 2025550143", "US", [US]),
        ("TEL202-555-0143", "US", [US]),
        *((f"Tel. 020{chr(space)}7946{chr(space)}0018", "GB", [LONDON]) for space in SPACES),
        ("Tel. 020 79\u206046\xad 0018", "GB", [LONDON]),
        ("10115 030 / 23125123", "DE", [BERLIN]),
        ("Tel. 030 / 23125123 / 030 / 23125124", "DE", [BERLIN, BERLIN_2]),
        ("Tel. +49 (0) 30 / 23125123", "DE", [BERLIN]),
        ("Tel. 56 61 07 03 / 55 52 74 61", "MX", []),
        ("Tel. 5661 0703 - 55 52 74 61", "MX", []),
        ("Tel. +52 56 61 07 03 / 55 52 74 61", "MX", []),
        ("Call us at 1-800-123-4567", "IN", []),
        ("Tel. (555) 123-4567", "MX", []),
        ("Phone: +1 234 567 8901", "US", []),
        ("Cel. 044 222 555 0143", "MX", ["+522225550143"]),
        ("Tel. 01 (222) 555 0143", "MX", ["+522225550143"]),
        ('<a href="https://wa.me/5212225550143">Chat</a>', None, ["+522225550143"]),
        ("Fale conosco: (71) 9812-4073", "BR", ["+5571998124073"]),
        ("Tel. +55 71 9812-4073", "US", ["+5571998124073"]),
        ("Tel. (71) 3812-4073", "BR", ["+557138124073"]),
        ("1-800-FLOWERS", "US", ["+18003569377"]),
        ("Tel.: 030 / 23 125 - 123", "DE", [BERLIN]),
        ("Tel. 030 23125123 / 030 23125124", "DE", [BERLIN, BERLIN_2]),
        ("Tel. 030 23125123 10115 Berlin", "DE", [BERLIN]),
        ("Tel. 030 | 23 125 123 | 10115 Berlin", "DE", [BERLIN]),
        ("+49 (0) 30 | 23125123", "DE", [BERLIN]),
        ("030 23125123 | 030 23125124", "DE", [BERLIN, BERLIN_2]),
        ("Telefon [030] 23125123", "DE", [BERLIN]),
        ("T +44 [0]20 7946 0018", "GB", [LONDON]),
        ("[202] 555-0143", "US", [US]),
        ("01.99.00.12.34", "FR", ["+33199001234"]),
        ("Llámanos: 912 345 600", "ES", ["+34912345600"]),
        ("電話：０３－１２３４－５６７０", "JP", ["+81312345670"]),
        ('<a href="tel:+44-20-7946-0018">Call</a>', None, [LONDON]),
        ('<a href="tel://020%207946%200018">Call</a>', "GB", [LONDON]),
        ('<a href="tel:442079460018">Call</a>', "US", [LONDON]),
        ('<a href="tel:+02079460018">Call</a>', "GB", [LONDON]),
        ('<a href="tel:+2025550143">(202) 555-0143</a>', "US", [US]),
        ('<a href="https://wa.me/442079460018?text=Hi">Chat</a>', None, [LONDON]),
        (json_ld({"@type": "Bakery", "telephone": "2025550143"}), "US", [US]),
        ('<span itemprop="telephone">2025550143</span>', "US", [US]),
    ],
)
def test_numbers_are_read_as_e164(html, region, expected):
    assert numbers(html, region) == expected


@pytest.mark.parametrize(
    ("html", "region"),
    [
        ("03.04.2024 and 2024-03-04 10:30", "DE"),
        ("08.00 - 18.00", "DE"),
        ("© 2019-2024", "DK"),
        ("Preis 0 - 1.250.000 €", "DE"),
        ("912.345.600", "ES"),
        ("912 345 600 €", "ES"),
        ("$202 555 0143", "US"),
        ("USt-IdNr.: DE 302312512", "DE"),
        ("Steuernummer: 030/231/25123", "DE"),
        ("IBAN DE89 3704 0044 0532 0130 00", "DE"),
        ("DE89 3704 0044 0532 0130 00", "DE"),
        ("Company No. 02079460018", "GB"),
        ("P. IVA 02345678901", "IT"),
        ("P.I. 01234567890 C.F. 02345678901", "IT"),
        ("BTW BE 0475.123.457", "BE"),
        ("RUT 96.123.456-7", "CL"),
        ("Mã số thuế: 0323456789", "VN"),
        ("Art.-Nr. 0302312512", "DE"),
        ("Tel. 23 45 68", "DE"),
        ("CVR-nr. 32 12 34 56", "DK"),
        ("Order #202-555-0143, SKU-202-555-0143", "US"),
        ("2025550143", "US"),
        ("20001-5550", "US"),
        ("IP 5.167.214.238", "US"),
        ("52.520008, 13.404954", "DE"),
        ("Pages 1 2 3 4 5 6 7 8 9", "ES"),
        ("Sizes 36 38 40 42", "DK"),
        ("Call 123-456-7890 or 999-999-9999", "US"),
        ("<script>var id = '020 7946 0018'</script>", "GB"),
        ("020 7946 0018", None),
        ("020 7946 0018", "nowhere"),
    ],
)
def test_other_numbers_are_not_phones(html, region):
    assert numbers(html, region) == []


@pytest.mark.parametrize(
    ("html", "kinds"),
    [
        ("Tel {} Fax {}", ["phone", "fax"]),
        ("<p><b>T: </b>{}</p><p><b>F: </b>{}</p>", ["phone", "fax"]),
        ("{} (phone) {} (fax)", ["phone", "fax"]),
        ("電話 {} ファックス {}", ["phone", "fax"]),
        ("<tr><th>Phone</th><th>Fax</th></tr><tr><td>{}</td><td>{}", ["phone", "fax"]),
        ("<td>Telefon:<br>Telefax:<br>E-Mail:</td><td>{}<br>{}</td>", ["phone", "fax"]),
        ("{} (fax) {}", ["fax", "phone"]),
        ("<p>{} office</p><p>{} fax</p>", ["phone", "fax"]),
        ("{} phone {} fax", ["phone", "fax"]),
        ("Fax: {} (toll-free), Cell: {}", ["fax", "mobile"]),
        ("Fax: {} or {}", ["fax", "fax"]),
        ("Phone/Fax: {}<br>Mobile phone: {}", ["phone", "mobile"]),
        ("<dt>Phone</dt><dd>{}</dd><dt>Fax</dt><dd>{}</dd>", ["phone", "fax"]),
        ("<tr><th>Phone</th><th>Fax</th></tr><tr><td>{}</td><td>F {}", ["phone", "fax"]),
        ('<p>{}</p><p><i class="fa fa-fax"></i> {}</p>', ["phone", "fax"]),
        ('Halifax {} <span itemprop="faxNumber">{}</span>', ["phone", "fax"]),
        ('{} Fax: <a href="tel:2025550144">{}</a>', ["phone", "fax"]),
    ],
)
def test_labels_give_the_kind(html, kinds):
    phones = read(html.format("202-555-0143", "202-555-0144"), region="US").phones
    assert {phone.number: phone.kind for phone in phones} == dict(
        zip((US, US_2), kinds, strict=True)
    )


def test_the_numbering_plan_marks_mobiles():
    assert read("+49 171 3920012").phones[0].kind == "mobile"


@pytest.mark.parametrize(
    "html",
    ["202-555-0143 ext. 12", "202-555-0143 x12", '<a href="tel:+12025550143;ext=12">Call</a>'],
)
def test_an_extension_is_kept_apart(html):
    (phone,) = read(html, region="US").phones
    assert (phone.number, phone.extension) == (US, "12")


@pytest.mark.parametrize(
    ("html", "trusted"),
    [
        (f'<a href="tel:{LONDON_2}"><b>020</b> 7946 0018</a>', [LONDON]),
        (f'<a href="https://wa.me/{LONDON_2[1:]}">020 7946 0018</a>', [LONDON]),
        (f'<a href="tel:{LONDON_2}">020 7946 0018</a><p>Tel. {LONDON_2}', [LONDON, LONDON_2]),
        (f'<a href="tel:{LONDON_2}">Call</a> 020 7946 0018', [LONDON_2, LONDON]),
        (f'<a href="tel:{LONDON_2}">Open 9-17, since 1999</a>', [LONDON_2]),
    ],
)
def test_the_number_that_a_link_shows_counts_for_more_than_its_target(html, trusted):
    phones = read(html, region="GB").phones
    assert [phone.number for phone in phones if phone.confidence >= 0.5] == trusted


def test_links_are_trusted_above_labels_and_labels_above_bare_numbers():
    html = '<p>202-555-0143</p><p>Phone 202-555-0144</p><a href="tel:2025550145">Call</a>'
    phones = read(html, region="US").phones
    assert [(phone.number[-1], phone.method, phone.confidence) for phone in phones] == [
        ("5", "tel_link", 0.9),
        ("4", "text", 0.8),
        ("3", "text", 0.6),
    ]


@pytest.mark.parametrize(
    ("html", "url", "expected"),
    [
        ("020 7946 0018", "https://acme.co.uk/", [LONDON]),
        ("Tel 601 234 5670", "https://acme.co/", []),
        ('<html lang="en-GB">020 7946 0018', "https://acme.example/", [LONDON]),
        ('<html lang="en-US">Phone 2025550143', "https://acme.example/", []),
        ("(202) 555-0143", "https://acme.example/", [US]),
        ("Washington, DC 20001<br>202-555-0143", "https://acme.example/", [US]),
        ("+44 20 7946 0018<br>020 7946 0019", "https://acme.example/", [LONDON, LONDON_2]),
        (
            json_ld({"@type": "Store", "address": {"addressCountry": "GB"}}) + "020 7946 0018",
            "https://acme.example/",
            [LONDON],
        ),
    ],
)
def test_without_a_region_the_page_shows_its_own(html, url, expected):
    assert numbers(html, None, url=url) == expected
