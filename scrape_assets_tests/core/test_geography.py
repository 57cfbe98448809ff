import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.core.geography import Area, Box, Point, uncovered

points = st.builds(Point, st.floats(-90, 90), st.floats(-180, 180))
edges = st.lists(st.integers(-5, 5), min_size=2, max_size=2, unique=True).map(sorted)
boxes = st.builds(lambda x, y: Box(x[0], y[0], x[1], y[1]), edges, edges)


def surface(boxes):
    return sum((box.east - box.west) * (box.north - box.south) for box in boxes)


def test_distance_follows_the_great_circle():
    assert Point(51.5074, -0.1278).km_to(Point(48.8566, 2.3522)) == pytest.approx(343.6, abs=0.5)


@given(points, st.floats(-8, 8), st.floats(-8, 8))
def test_a_circles_boxes_cover_it_anywhere_on_the_globe(centre, north, east):
    latitude = max(-90, min(90, centre.latitude + north))
    point = Point(latitude, (centre.longitude + east + 180) % 360 - 180)
    area = Area(name="a", centre=centre, radius_km=centre.km_to(point) + 0.01)

    assert area.contains(point)
    assert any(box.contains(point) for box in area.boxes())
    assert all(-180 <= box.west < box.east <= 180 for box in area.boxes())


def test_a_circle_on_the_180th_meridian_has_a_box_on_each_side():
    west, east = Area(name="Taveuni", centre=Point(-16.8, 179.99), radius_km=10).boxes()
    assert (west.east, east.west) == (180, -180)
    assert surface([west, east]) < 0.04


@given(boxes, boxes)
def test_cutting_a_hole_leaves_exactly_the_rest(box, hole):
    width = max(0, min(box.east, hole.east) - max(box.west, hole.west))
    height = max(0, min(box.north, hole.north) - max(box.south, hole.south))
    assert surface(box.without(hole)) == surface([box]) - width * height
    assert uncovered([box], [hole, *box.without(hole)]) == []


@given(boxes)
def test_quarters_tile_their_box(box):
    assert uncovered([box], box.quarters()) == []
    assert surface(box.quarters()) == surface([box])
