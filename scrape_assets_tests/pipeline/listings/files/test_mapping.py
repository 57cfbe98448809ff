import json

import polars as pl
import pytest

from scrape_assets.pipeline.listings.files.vocabulary import meaning_of


@pytest.mark.parametrize(
    ("field", "headers"),
    [
        ("name", "Company Name|Firma|Raison sociale|Organization - Name|businessName|Nazwa firmy"),
        ("address", "Street Address|Straße|Dirección|Address Line 1|Address 1 - Street|addr:full"),
        ("address2", "Address 2|Address Line 2|Suite"),
        ("city", "Ort|Città|BillingCity|address/city|Address 1 - City"),
        ("postcode", "ZIP|PLZ|Code postal|Zip/Postal Code"),
        ("phone", "Phone Number|Tél.|Teléfono|phone_2|Phone 1 - Value|Phone (work)|Mobile"),
        ("website", "Web Site|Site web|HOMEPAGE|Company domain name|URL"),
        ("email", "E-Mail|Courriel|emails/0|Person - Email|Contact Email"),
        (None, "Contact Name|Fax|email_1_phone|Email Opt Out|Phone 1 - Label|website_title|Notes"),
    ],
)
def test_ordinary_headers(field, headers):
    found = {header: getattr(meaning_of(header), "field", None) for header in headers.split("|")}
    assert found == dict.fromkeys(found, field)


def test_the_better_column_wins_and_the_other_is_carried(read):
    content = "Name,Title,Company,URL,Website\nJo,Owner,Acme,x.example,acme.example\nBee,,,,\n"
    first, second = read(content)
    assert (first["name"], first["site"], second["name"]) == ("Acme", "acme.example", "Bee")
    assert first["extra"] == {"Name": "Jo", "Title": "Owner", "URL": "x.example"}


def test_a_job_title_is_not_a_name(read):
    assert read.values("name", "First Name,Title,Website\nJo,Owner,acme.example\n") == [None]


def test_odd_headers_are_carried_as_they_are(read):
    [row] = read('name,*,^a$,"q""t",,line,x,x\nAcme,1,2,"3\\",4,5,6,7\n')
    headers = ["*", "^a$", 'q"t', "column 5", "line", "x", "x (8)"]
    assert row["extra"] == dict(zip(headers, ["1", "2", "3\\", "4", "5", "6", "7"], strict=True))


def test_overrides(read):
    content = "Who,Name,Web\nAcme,Jo,acme.example\n"
    [row] = read(content, columns={"name": "who", "website": ""})
    assert (row["name"], row["website"]) == ("Acme", None)
    assert row["extra"] == {"Name": "Jo", "Web": "acme.example"}
    assert read.values("name", "A;B\nAcme;1\n", columns={"name": "A"}) == ["Acme"]
    assert "has no column 'Whom'" in read.refusal(content, columns={"name": "Whom"})


def test_two_name_columns_that_disagree_are_ambiguous(read):
    assert read.values("name", "Name,Name\nAcme,Acme\n") == ["Acme"]
    assert "--column name=HEADER" in read.refusal("Name,name\nAcme,Jo\n")
    assert read.values("name", "Name,Name\nAcme,Jo\n", columns={"name": "2"}) == ["Jo"]


@pytest.mark.parametrize(
    ("header", "values", "closed"),
    [
        ("Status", ["Permanently closed", "Closed ⋅ Opens 9 am", "Closed"], [True, False, False]),
        ("business_status", ["CLOSED_PERMANENTLY", "CLOSED_TEMPORARILY"], [True, False]),
        ("operating_status", ["closed", "open"], [True, False]),
        ("Closed", ["TRUE", "ja", "no", "", "Mondays"], [True, True, False, False, False]),
        ("date_closed", ["2020-01-31", "2999-01-31"], [True, False]),
    ],
)
def test_only_closed_for_good_is_closed(read, header, values, closed):
    rows = "".join(f"Shop {number},{value}\n" for number, value in enumerate(values))
    assert read.values("closed", f"name,{header}\n{rows}") == closed


def test_coordinates_in_one_cell(read):
    [row] = read('name,coordinates\nAcme,"-33.86, 151.2"\n')
    assert (row["latitude"], row["longitude"]) == (-33.86, 151.2)


PLACE = {"street": "7 Lime Walk", "city": "York", "postal_code": "YO1 7HH", "country": "GB"}
SITE, TEL = "https://acme.example/", "020 7946 0018"
EXPORTS = {
    "gosom": {
        "input_id": "1",
        "link": "https://www.google.com/maps/x!19sChIJa?hl=en",
        "title": "Acme",
        "category": "Bakery",
        "address": "7 Lime Walk, York",
        "web_site": f"/url?q={SITE}&opi=1",
        "phone": TEL,
        "cid": "9.1E+18",
        "complete_address": PLACE,
        "user_reviews": [{"a": 1}],
    },
    "omkarcloud": {
        "place_id": "ChIJa",
        "name": "Acme",
        "main_category": "Bakery",
        "website": SITE,
        "link": "https://www.google.com/maps/x",
        "phone": TEL,
        "detailed_address": PLACE,
    },
    "outscraper": {
        "name": "Acme",
        "name_for_emails": "acme",
        "title": "Owner",
        "type": "Bakery",
        "address": "7 Lime Walk",
        "city": "York",
        "country_code": "GB",
        "website": SITE,
        "phone": TEL,
        "place_id": "ChIJa",
        "email_1_phone": "0113 496 0018",
    },
    "apify": {
        "title": "Acme",
        "categoryName": "Bakery",
        "street": "7 Lime Walk",
        "city": "York",
        "countryCode": "GB",
        "website": SITE,
        "url": "https://www.google.com/maps/x",
        "phone": TEL,
        "placeId": "ChIJa",
        "location": {"lat": 1, "lng": 2},
    },
    "foursquare": {
        "fsq_place_id": "ChIJa",
        "name": "Acme",
        "address": "7 Lime Walk",
        "locality": "York",
        "country": "GB",
        "tel": TEL,
        "website": SITE,
        "date_closed": None,
        "fsq_category_labels": ["Dining and Drinking > Bakery", "Retail > Gift Store"],
    },
}


@pytest.mark.parametrize("source", EXPORTS)
def test_a_tool_s_export_is_recognised_in_json_and_in_csv(read, source):
    record = EXPORTS[source]
    cells = {k: json.dumps(v) if isinstance(v, list | dict) else v for k, v in record.items()}
    expected = {
        "source": source,
        "source_id": "ChIJa",
        "name": "Acme",
        "address": "7 Lime Walk",
        "city": "York",
        "website": SITE,
        "phone": "+442079460018",
        "category": "Bakery",
        "other_phones": [],
        "other_websites": [],
        "closed": False,
    }
    for content in ([record], pl.DataFrame([cells]).write_csv()):
        [row] = read(content)
        assert {name: row[name] for name in expected} == expected
        assert row["licence"]
        assert "user_reviews" not in row["extra"]


def test_all_the_places(read):
    def feature(spider, geometry):
        tags = {"ref": "1", "@spider": spider, "brand": "Acme", "shop": "bakery"}
        address = {"addr:street": "Lime Walk", "addr:housenumber": "7", "addr:country": "GB"}
        return {"type": "Feature", "properties": tags | address, "geometry": geometry}

    square = {"type": "Polygon", "coordinates": [[[0, 50], [2, 50], ["2", "52"], [0, 50]]]}
    features = [feature("a_gb", square), feature("b_gb", None)]
    first, second = read({"type": "FeatureCollection", "features": features})
    assert (first["name"], first["address"], first["category"]) == ("Acme", "7 Lime Walk", "bakery")
    assert (first["latitude"], first["longitude"], first["licence"]) == (51, 1, "CC0-1.0")
    assert (first["source_id"], second["source_id"], second["latitude"]) == (
        "a_gb/1",
        "b_gb/1",
        None,
    )


def test_a_postcode_and_town_in_one_column_are_parted(read):
    (row,) = read("Firma;PLZ/Ort\nKorb Weiden;D-01067 Dresden\n", region="DE")
    assert (row["postcode"], row["city"]) == ("01067", "Dresden")


def test_each_phone_column_is_read_even_as_decimals(read):
    (row,) = read("Company,Corporate Phone,Mobile\nAcme,2025550143.0,2025550144\n", region="US")
    assert (row["phone"], row["other_phones"]) == ("+12025550143", ["+12025550144"])
