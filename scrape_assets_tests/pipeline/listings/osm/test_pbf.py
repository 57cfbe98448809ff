import osmium
import pytest
from osmium.osm import mutable

from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.listings.osm.elements import read_elements
from scrape_assets.pipeline.listings.osm.pbf import pbf_elements


def write_pbf(path, elements):
    with osmium.SimpleWriter(osmium.io.File(str(path), "pbf")) as writer:
        for each in elements:
            common = {"id": each["id"], "tags": each.get("tags", {})}
            if "lat" in each:
                writer.add_node(mutable.Node(location=(each["lon"], each["lat"]), **common))
            elif "nodes" in each:
                writer.add_way(mutable.Way(nodes=each["nodes"], **common))
            else:
                writer.add_relation(mutable.Relation(members=each["members"], **common))
    return path


TOWN = [
    {"id": 1, "lat": 60.0, "lon": 24.0, "tags": {"name": "Kiosk", "shop": "kiosk"}},
    {"id": 2, "lat": 60.2, "lon": 24.0, "tags": {"name": "Old Oak", "amenity": "bench"}},
    {"id": 3, "lat": 60.2, "lon": 24.4, "tags": {"amenity": "cafe"}},
    {"id": 4, "lat": 61.0, "lon": 25.0, "tags": {"name": "Bygone", "was:amenity": "pub"}},
    {"id": 1, "nodes": [1, 2, 3, 1], "tags": {"name": "Harbour Hotel", "tourism": "hotel"}},
    {"id": 2, "nodes": [1, 4, 99]},
    {
        "id": 1,
        "members": [("w", 2, "outer"), ("w", 98, "")],
        "tags": {"name": "Mall", "shop": "mall"},
    },
    {"id": 2, "members": [("n", -5, "")], "tags": {"name": "Cut Off", "office": "it"}},
    {"id": 3, "members": [], "tags": {"name": "High Street", "type": "street", "shop": "yes"}},
]


def test_nodes_ways_and_relations_are_read_whatever_the_ending(tmp_path):
    found = read_elements(pbf_elements(write_pbf(tmp_path / "download", TOWN)))
    assert [(x.source_id, x.name, x.latitude, x.longitude, x.closed) for x in found] == [
        ("node/1", "Kiosk", 60.0, 24.0, False),
        ("node/4", "Bygone", 61.0, 25.0, True),
        ("way/1", "Harbour Hotel", 60.1, 24.2, False),
        ("relation/1", "Mall", 60.5, 24.5, False),
        ("relation/2", "Cut Off", None, None, False),
    ]


@pytest.mark.parametrize("kept", [slice(0), slice(-20), slice(10, None)])
def test_a_damaged_file_is_refused(tmp_path, kept):
    path = write_pbf(tmp_path / "town.osm.pbf", TOWN)
    path.write_bytes(path.read_bytes()[kept])
    with pytest.raises(InputError, match="not a readable OpenStreetMap PBF"):
        list(pbf_elements(path))
