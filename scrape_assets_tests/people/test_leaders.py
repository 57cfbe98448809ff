import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrape_assets.pages.people.names import split_name
from scrape_assets_tests.people.conftest import OKAPI_TEAM, card, people_on

QUOTE = (
    "<p>“From the first call to the last box it all went just as we had been told it would.”</p>"
)


def leaders(pages, name="Okapi Books"):
    return [row["name"] for row in people_on(pages, name) if row["is_leader"]]


def data(**node):
    return f'<script type="application/ld+json">{json.dumps(node)}</script>'


@pytest.mark.parametrize(
    ("path", "html", "name", "title"),
    [
        ("team", card("Marta Velloso", "Founder & CEO"), "Marta Velloso", "Founder & CEO"),
        ("team", card("Dr. Marta Velloso, DDS", "Owner"), "Marta Velloso", "Owner"),
        (
            "team",
            card("Ozumba Tekwane", "Managing Director"),
            "Ozumba Tekwane",
            "Managing Director",
        ),
        ("team", "<p><b>Marta Velloso</b><i>Founder</i></p>", "Marta Velloso", "Founder"),
        (
            "about",
            "<p>Marta Velloso is the owner of Okapi Books.</p>",
            "Marta Velloso",
            "owner of Okapi Books",
        ),
        ("about", "<p>Meet our founder, Marta Velloso.</p>", "Marta Velloso", "founder"),
        ("", "<p>We are owned and run by Marta Velloso.</p>", "Marta Velloso", None),
        ("", "<p>The shop was founded in 2009 by Marta Velloso.</p>", "Marta Velloso", None),
        (
            "impressum",
            "<p>Geschäftsführer: Dipl.-Ing. Jörg Hallwig</p>",
            "Jörg Hallwig",
            "Geschäftsführer",
        ),
        (
            "impressum",
            "<p>Vertreten durch:<br>Herrn Jörg Hallwig</p>",
            "Jörg Hallwig",
            "Vertreten durch",
        ),
        ("impressum", "<p>Inh. Jörg von Hallwig</p>", "Jörg von Hallwig", "Inh"),
        ("impressum", "<p>Jörg Hallwig<br>Lindenweg 4<br>01234 Ostmer</p>", "Jörg Hallwig", None),
        ("mentions-legales", "<p>Gérante : VALLOIRE Camille</p>", "Camille Valloire", "Gérante"),
        (
            "nosotros",
            card("Lucía Brañas Otero", "Propietaria"),
            "Lucía Brañas Otero",
            "Propietaria",
        ),
        ("chi-siamo", "<p>Titolare: Tessarotti Giulia</p>", "Giulia Tessarotti", "Titolare"),
        (
            "over-ons",
            "<p>Ik ben Joost van der Wekken, eigenaar.</p>",
            "Joost van der Wekken",
            "eigenaar",
        ),
        ("quem-somos", card("Rui Carvalhais", "Sócio-gerente"), "Rui Carvalhais", "Sócio-gerente"),
        (
            "about",
            "<p>Hello, my name is Marta Velloso and I bind books.</p>",
            "Marta Velloso",
            None,
        ),
        ("", card("Camille Valloire", "Ostéopathe"), "Camille Valloire", "Ostéopathe"),
        (
            "",
            data(**{"@type": "Store", "founder": {"name": "Marta Velloso"}}),
            "Marta Velloso",
            None,
        ),
    ],
)
def test_the_leader_is_found_with_title_and_page(path, html, name, title):
    first, *_ = people_on({path: html})

    assert (first["name"], first["title"], first["is_leader"]) == (name, title, True)
    assert first["source_url"] == f"https://okapi.example/{path}"
    assert name.split()[-1].lower() in first["snippet"].lower()


@pytest.mark.parametrize(
    "html",
    [
        pytest.param(QUOTE + card("Gordon Ashby", "CEO"), id="signed quote"),
        pytest.param(
            f'<div class="testimonial-item"><p>Fine.</p>{card("Gordon Ashby", "CEO")}</div>',
            id="testimonial box",
        ),
        pytest.param("<h2>What our clients say</h2>" + card("Gordon Ashby", "Owner"), id="heading"),
        pytest.param("<p>Gordon Ashby, CEO of Zephyr Shoes, came by.</p>", id="client's director"),
        pytest.param(card("Gordon Ashby", "Founder, Zephyr Shoes"), id="title elsewhere"),
        pytest.param("<p>We met Zephyr CEO Gordon Ashby.</p>", id="firm first"),
        pytest.param("<p>Webdesign: Pixelforge</p><p>Inhaber: Gordon Ashby</p>", id="designer"),
        pytest.param(
            "<p>Datenschutzbeauftragter:</p><p>Rechtsanwalt Gordon Ashby</p>", id="officer"
        ),
        pytest.param("<p>It was founded by Gordon Ashby in 1923.</p>", id="long ago"),
        pytest.param("<p>Our late founder Gordon Ashby loved maps.</p>", id="dead"),
        pytest.param(card("Gordon Ashby", "Former President"), id="former"),
        pytest.param(card("John Doe", "CEO") + card("Jane Cooper", "Founder"), id="sample team"),
        pytest.param(card("Gordon Ashby", "Sales Director"), id="department"),
        pytest.param(card("Gordon Ashby", "Director of Marketing"), id="department after"),
        pytest.param(card("Gordon Ashby", "Vice President"), id="deputy"),
        pytest.param(card("Gordon Ashby", "Assistant to the CEO"), id="assistant"),
        pytest.param(
            card("Rare Editions", "Owner") + "<p>We buy rare editions here.</p>", id="no name"
        ),
        pytest.param(
            data(
                **{
                    "@type": "Person",
                    "@id": "/#/schema/person/1",
                    "name": "Gordon Ashby",
                    "jobTitle": "CEO",
                }
            ),
            id="blog author",
        ),
        pytest.param(
            data(
                **{
                    "@type": "Article",
                    "author": {"@type": "Person", "name": "Gordon Ashby", "jobTitle": "CEO"},
                }
            ),
            id="article's author",
        ),
        pytest.param(
            card("Dr. Gordon Ashby", "Dentist") + card("Dr. Ida Rennick", "Dentist"),
            id="one of two",
        ),
    ],
)
@pytest.mark.parametrize("path", ["", "about"])
def test_nobody_else_is_taken_for_the_leader(path, html):
    assert leaders({path: html}) == []


def test_a_blog_post_names_no_leader():
    assert leaders({"blog/a-visit": card("Gordon Ashby", "CEO")}) == []


def test_a_business_named_after_somebody_must_also_present_them():
    heading = "<h1>Clara Wexmoor</h1>"

    assert leaders({"": heading}, "Clara Wexmoor Pharmacy") == []
    assert leaders({"": heading + "<a href='/me'>About me</a>"}, "Clara Wexmoor") == [
        "Clara Wexmoor"
    ]
    assert leaders({"about": "<p>Clara Wexmoor trained in York.</p>"}, "Wexmoor Law") == [
        "Clara Wexmoor"
    ]


@pytest.mark.parametrize(
    ("name", "trade"), [("Voetensalon Orla", "Pedicure"), ("Heilpraxis Wexmoor", "Heilpraktikerin")]
)
def test_a_business_above_its_trade_is_no_person(name, trade):
    assert leaders({"": card(name, trade)}, name) == []


def test_a_doctors_own_listing_is_for_that_doctor():
    team = card("Dr. Gordon Ashby", "Owner") + card("Dr. Ida Rennick", "Dentist")

    assert leaders({"team": team}, "Ida Rennick, DDS") == ["Ida Rennick", "Gordon Ashby"]


def test_a_label_covers_each_name_of_its_list():
    imprint = "<p>Geschäftsführer: Jörg Hallwig, Ida Rennick und Clara Wexmoor</p>"

    assert leaders({"impressum": imprint}) == ["Jörg Hallwig", "Ida Rennick", "Clara Wexmoor"]


def test_titles_above_names_are_not_shifted_by_one():
    team = "<p>Bookkeeper</p><p>Clara Wexmoor</p><p>Owner</p><p>Marta Velloso</p>"

    assert leaders({"team": team}) == ["Marta Velloso"]


def test_each_person_has_only_the_contacts_that_are_published_as_theirs():
    footer = "<footer>info@okapi.example (202) 555-0101</footer>"
    rows = people_on({"": footer, "team": OKAPI_TEAM + footer})

    assert [(row["name"], row["email"], row["phone"]) for row in rows] == [
        ("Marta Velloso", "marta@okapi.example", None),
        ("Ben Tarrow", "b.tarrow@okapi.example", "+12025550142"),
        ("Clara Wexmoor", None, None),
    ]


def test_an_address_that_two_names_spell_is_neithers():
    team = card("Marta Velloso", "Owner") + card("Marta Rennick", "Bookkeeper")
    rows = people_on({"team": team, "contact": "<p>Write to marta@okapi.example</p>"})

    assert [row["email"] for row in rows] == [None, None]


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("Dr. Marta A. Velloso, DDS", ("Marta A. Velloso", "Marta", "Velloso")),
        ("Velloso, Marta", ("Marta Velloso", "Marta", "Velloso")),
        ("MARTA VELLOSO", ("Marta Velloso", "Marta", "Velloso")),
        ("Joost van der Wekken", ("Joost van der Wekken", "Joost", "van der Wekken")),
        ("Lucía Brañas Otero", ("Lucía Brañas Otero", "Lucía", "Brañas Otero")),
        ("Sam", ("Sam", "Sam", None)),
    ],
)
def test_a_name_is_split_into_its_parts(written, parts):
    assert split_name(written) == parts


_PIECES = [
    "Marta",
    "Velloso",
    "Dr.",
    "Owner",
    "CEO",
    "of",
    "&",
    "und",
    "van",
    "<p>",
    "<b>",
    ",",
    ":",
    "(",
    "-",
    "é",
    "İ",
    "\ud800",
    "J.",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=25), st.sampled_from([" ", ""]))
def test_any_text_gives_only_names_that_it_holds(pieces, gap):
    text = gap.join(pieces).encode(errors="replace").decode()
    for row in people_on({"team": text}):
        assert all(word.lower() in text.replace("<b>", "").lower() for word in row["name"].split())
