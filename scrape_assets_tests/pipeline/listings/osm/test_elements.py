import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.listings.osm.elements import read_elements


def read(tags, **shape):
    element = {"type": "node", "id": 7, "tags": {"name": "Alder & Co", **tags}, **shape}
    return list(read_elements([element]))


@pytest.mark.parametrize(
    ("tags", "field", "expected"),
    [
        (
            {"phone": "+1 1; +1 2", "contact:mobile": "+1 3", "contact:phone": "+1 1"},
            "phones",
            ("+1 1", "+1 2", "+1 3"),
        ),
        ({"phone": r"+1 1\;ext=2"}, "phones", ("+1 1;ext=2",)),
        (
            {"url": "b.example", "contact:website": "a.example"},
            "websites",
            ("a.example", "b.example"),
        ),
        ({"contact:email": "a@a.example;"}, "emails", ("a@a.example",)),
        (
            {"addr:street": "Elm Street", "addr:housenumber": 4, "addr:unit": "B"},
            "address",
            "4 Elm Street, B",
        ),
        ({"addr:street": "Rue Haute", "addr:housenumber": "4"}, "address", "4 Rue Haute"),
        ({"addr:street": "Lindenweg", "addr:housenumber": "4"}, "address", "Lindenweg 4"),
        ({"addr:street": "Dr.-Külz-Ring", "addr:housenumber": "4"}, "address", "Dr.-Külz-Ring 4"),
        ({"addr:full": "The Old Mill"}, "address", "The Old Mill"),
        ({"amenity": "parking", "shop": "car"}, "category", "car"),
        ({"office": "yes"}, "category", "office"),
        ({"disused:shop": "bakery"}, "closed", True),
        ({"shop": "vacant"}, "closed", True),
        ({"shop": "bakery", "disused": "yes"}, "closed", True),
        ({"was:shop": "bakery", "amenity": "cafe"}, "closed", False),
        ({"was:shop": "bakery", "amenity": "library"}, "closed", False),
    ],
)
def test_tags_become_fields(tags, field, expected):
    [listing] = read(tags)
    assert getattr(listing, field) == expected


@pytest.mark.parametrize(
    "shape",
    [
        {"lat": 1, "lon": 2},
        {"center": {"lat": 1, "lon": 2}},
        {"bounds": {"minlat": 0, "maxlat": 2, "minlon": 1, "maxlon": 3}},
    ],
)
def test_each_output_form_gives_a_position(shape):
    [listing] = read({}, **shape)
    assert (listing.latitude, listing.longitude) == (1, 2)


@pytest.mark.parametrize("tags", [{"name": ""}, {"highway": "residential"}, {"type": "street"}])
def test_streets_and_nameless_elements_are_not_listings(tags):
    assert read(tags) == []


@pytest.mark.parametrize("element", ["node", None, {"tags": ["name"]}])
def test_something_else_than_an_element_is_refused(element):
    with pytest.raises(InputError, match="not an Overpass reply"):
        list(read_elements([element]))


values = st.recursive(st.none() | st.integers() | st.text(), st.lists, max_leaves=3)


@given(
    st.dictionaries(st.sampled_from(["shop", "phone", "addr:street", "was:shop"]), values),
    st.dictionaries(st.sampled_from(["id", "lat", "lon", "center", "bounds"]), values),
)
def test_odd_values_never_lose_a_named_element(tags, shape):
    assert [each.name for each in read(tags, **shape)] == ["Alder & Co"]
