from scrape_assets_tests.public_interface import SNAPSHOT, interface


def test_the_public_interface_changes_only_on_purpose():
    pinned, present = SNAPSHOT.read_text("utf-8").splitlines(), interface().splitlines()
    assert [line for line in pinned if line not in present] == [], "users depend on these"
    assert pinned == present, "run `python -m scrape_assets_tests.public_interface`"
