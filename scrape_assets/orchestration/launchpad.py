"""What a run's configuration can say: its switches, and the input of a new campaign."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import dagster as dg

from scrape_assets.core.campaign.model import Campaign
from scrape_assets.core.errors import InputError
from scrape_assets.operations.campaigns import campaign_for_sources, check_and_save
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.recipes.files import CampaignKind, kind_of

HOW_TO_START = """For a new campaign, choose **Open launchpad** beside **Materialize all** in the \
job `build_leads`, add a partition with its name, and give a file or a search:

```yaml
resources:
  campaign_run:
    config:
      find: dentist      # or  file: /data/dentists.xlsx
      in: Austin, TX
      region: US
```

The campaign is saved, so later runs need only the partition."""
_SOURCE_KEYS = ("file", "find", "in", "source", "recipe", "base_url")


def _switch(description: str) -> dg.Field:
    return dg.Field(bool, default_value=False, description=description)


def _optional(description: str) -> dg.Field:
    return dg.Field(str, is_required=False, description=description)


RUN_CONFIG = {
    "offline": _switch("No crawl and no DNS: reuse stored pages and verdicts."),
    "refresh": _switch("Fetch again what is still fresh."),
    "replace": _switch("Drop the listings that the input no longer has."),
    "file": _optional("The absolute path of a listings file, for a new or a newer input."),
    "find": _optional("A trade or a category to search for, such as dentist."),
    "in": _optional("Where to search, such as Austin, TX."),
    "source": _optional("Whom to ask: overture, which is the default, or osm."),
    "recipe": _optional("A shipped recipe's name, or the absolute path of a recipe file."),
    "base_url": _optional("The site that the recipe harvests."),
    "region": _optional("The country of listings that name none, such as US."),
}


def save_given_input(
    store: Store, slug: str, config: Mapping[str, Any], kind: CampaignKind
) -> None:
    """As `run INPUT --name SLUG` does. Without an input, the campaign must exist."""
    source = {key: config[key] for key in _SOURCE_KEYS if key in config}
    changes = {"region": config["region"]} if "region" in config else {}
    if "file" in source:
        source["file"] = _absolute(source["file"])
    if source:
        campaign = campaign_for_sources(store, [source], label=slug, name=slug, changes=changes)
    elif not store.campaigns.exists(slug):
        raise InputError(
            f"the partition {slug} has no input yet: in the launchpad, give `file`, or `find` and"
            " `in`, under resources.campaign_run.config"
        )
    elif changes:
        campaign = Campaign.model_validate({**store.campaigns.load(slug).model_dump(), **changes})
    else:
        return
    if kind_of(campaign) != kind:
        raise InputError(f"that input makes a {kind_of(campaign)} campaign: use the other job")
    check_and_save(store, campaign)


def _absolute(file: str) -> str:
    if not (path := Path(file).expanduser()).is_absolute():
        raise InputError(f"file: give the whole path of {file!r}, as a run has no folder of yours")
    return str(path.resolve())
