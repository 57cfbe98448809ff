import pytest

from scrape_assets.core.errors import InputError
from scrape_assets.operations.campaigns import campaign_for_search, campaign_named, save_campaign
from scrape_assets.operations.store import Store
from scrape_assets.warehouse.tables.privacy import AUDIT_LOG


@pytest.fixture
def name(tmp_path):
    """Names an input as `run` does, and saves the campaign."""
    store = Store()
    for folder in ("march", "april"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "Shops.csv").write_text("name\nTansy Tea Rooms\n")
        (tmp_path / folder / "weekly.yaml").write_text("sources: [{file: Shops.csv}]\n")

    def named(target, name=None, source_changes=None, **changes):
        campaign = campaign_named(
            store, target, name=name, changes=changes, source_changes=source_changes or {}
        )
        save_campaign(store, campaign)
        return campaign

    return named


def test_a_file_gives_its_stem_and_its_absolute_path(name, tmp_path):
    campaign = name("march/Shops.csv")
    assert (campaign.name, campaign.sources[0].file) == ("shops", tmp_path / "march/Shops.csv")


@pytest.mark.parametrize("again", ["march/Shops.csv", "shops"])
def test_running_again_keeps_the_earlier_options(name, again):
    first = name("march/Shops.csv", region="GB", source_changes={"columns": {"name": "name"}})
    assert name(again) == first


@pytest.mark.parametrize("file", ["Shops.csv", "weekly.yaml"])
def test_a_default_slug_never_takes_over_another_input(name, file):
    name(f"march/{file}")
    with pytest.raises(InputError, match="belongs to another input"):
        name(f"april/{file}")


def test_an_explicit_name_updates_the_campaign(name, tmp_path):
    name("march/Shops.csv", region="GB")
    campaign = name("april/Shops.csv", name="shops")
    assert (campaign.region, campaign.sources[0].file) == ("GB", tmp_path / "april/Shops.csv")


def test_an_edited_campaign_file_updates_its_copy(name, tmp_path):
    name("march/weekly.yaml")
    (tmp_path / "march/weekly.yaml").write_text("sources: [{file: ../april/Shops.csv}]\n")
    assert name("march/weekly.yaml").sources[0].file == tmp_path / "april/Shops.csv"


def test_only_changes_are_audited_and_comments_survive(name, home, warehouse):
    name("march/Shops.csv")
    path = home.root / "campaigns/shops.yaml"
    path.write_text("# for the spring mailing\n" + path.read_text())
    name(str(path))
    assert "spring mailing" in path.read_text()
    name("shops", region="DE")
    actions = warehouse.read(AUDIT_LOG, "shops", ["action", "details"]).rows()
    assert [action for action, _ in actions] == ["campaign_created", "campaign_changed"]
    assert "region" in actions[1][1]


def test_a_search_is_named_after_itself():
    search = {"find": ["dentist"], "in": ["Austin, TX"]}
    campaign = campaign_for_search(Store(), [search], name=None, changes={})
    assert campaign.name == "dentist-in-austin-tx"
