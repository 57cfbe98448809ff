"""`scrape-assets campaign`."""

from typing import Annotated

import typer

from scrape_assets.cli import search_options as search
from scrape_assets.cli.output import say, show_table, warn
from scrape_assets.cli.run import Region
from scrape_assets.cli.store import open_store
from scrape_assets.core.errors import InputError

app = typer.Typer(no_args_is_help=True, help="Create, change, schedule and control campaigns.")

Slug = Annotated[str, typer.Argument(metavar="SLUG")]
_Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A campaign key, such as crawl.max_pages=3."),
]


@app.command()
def create(
    context: typer.Context,
    given: Annotated[
        str | None, typer.Argument(metavar="INPUT", help="A listings file or a campaign's .yaml.")
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="SLUG", help="The campaign's name.")] = None,
    region: Region = None,
    template: Annotated[str | None, typer.Option(help="See `campaign templates`.")] = None,
    find: search.Find = None,
    places: search.Places = None,
    source: search.Services = None,
    radius_km: search.Radius = None,
    bbox: search.Bbox = None,
    target: search.Target = None,
    max_radius_km: search.MaxRadius = None,
    geocoder: search.Geocoder = None,
    min_confidence: search.MinConfidence = None,
    max_requests: search.MaxRequests = None,
    accept_google_terms: search.GoogleTerms = False,
    reviews: search.Reviews = False,
    settings: _Settings = None,
) -> None:
    """Save a campaign from a file, a search or a template, without running it."""
    from scrape_assets.core.campaign.templates import template_named
    from scrape_assets.operations.campaigns import campaign_for_search, campaign_named
    from scrape_assets.service import editing

    store, changes = open_store(), {"region": region} if region else {}
    searches = search.searches_given(context)
    if given and not (searches or template):
        campaign = campaign_named(store, given, name=name, changes=changes, source_changes={})
    elif find and not (given or template):
        campaign = campaign_for_search(store, searches, name=name, changes=changes)
    elif places and template and not (given or find):
        campaign = editing.from_template(template, places=places, name=name, region=region)
        sources = [{**each, "find": template_named(template).find} for each in searches]
        campaign = editing.with_changes(campaign, {"sources": sources})
    else:
        raise InputError("give a file, or --find TRADE --in PLACE, or --template KEY --in PLACE")
    editing.create_campaign(store, editing.with_changes(campaign, _parsed(settings)))
    say(f"Created {campaign.name}. Start it with `scrape-assets campaign start {campaign.name}`.")


@app.command()
def edit(
    slug: Slug,
    settings: _Settings = None,
    unset: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Give a key its default again.")
    ] = None,
) -> None:
    """Change a campaign's keys from its next run on, and show its file."""
    from scrape_assets.core.campaign.yaml_file import read_text
    from scrape_assets.service import editing

    store, changes = open_store(), {**dict.fromkeys(unset or ()), **_parsed(settings)}
    editing.replace_campaign(store, slug, editing.with_changes(store.campaigns.load(slug), changes))
    path = store.campaigns.path(slug)
    say(f"# {path}\n{read_text(path, 'campaign').rstrip()}")


@app.command("list")
def list_campaigns() -> None:
    """Show each campaign's status, next run and quality. Times are UTC."""
    from scrape_assets.service import status

    campaigns = status.list_campaigns(open_store())
    rows = [
        (
            each.name,
            each.status,
            each.run and each.run.started_at,
            each.next_run_at,
            each.totals.count if each.totals else each.quality and 0,
            each.quality and round(each.quality.score, 2),
            each.open_alerts,
            each.problem or (each.run and each.run.error) or ", ".join(each.sources),
        )
        for each in campaigns
    ]
    columns = ("campaign", "status", "last run", "next run", "leads", "quality", "alerts", "about")
    show_table(columns, rows)
    for each in campaigns:
        if each.outdated:
            warn(each.outdated.message)


@app.command()
def schedule(
    slug: Slug,
    cron: Annotated[
        str, typer.Argument(metavar="CRON", help="Such as '0 6 * * 1' for Mondays, or 'off'.")
    ],
    timezone: Annotated[
        str | None, typer.Option(help="Such as Europe/Berlin. By default the last one, or UTC.")
    ] = None,
) -> None:
    """Have a campaign run by itself while `ui` is up."""
    from scrape_assets.service import editing, status

    store = open_store()
    given = {"schedule.cron": cron, **({"schedule.timezone": timezone} if timezone else {})}
    changes = {"schedule": None} if cron == "off" else given
    changed = editing.with_changes(store.campaigns.load(slug), changes)
    editing.schedule_campaign(store, slug, changed.schedule)
    due = status.campaign_detail(store, slug).next_run_at
    say(f"{slug} runs next at {due:%Y-%m-%d %H:%M} UTC" if due else f"{slug} has no next run")


@app.command()
def start(
    slug: Slug,
    offline: Annotated[bool, typer.Option("--offline", help="No crawl and no DNS.")] = False,
    refresh: Annotated[bool, typer.Option("--refresh", help="Fetch fresh pages too.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Drop vanished listings.")] = False,
) -> None:
    """Run a campaign in the background."""
    from scrape_assets.core.campaign.model import RunOptions
    from scrape_assets.service import controls

    controls.start(
        open_store(), slug, RunOptions(offline=offline, refresh=refresh, replace=replace)
    )
    _say_status(slug)


@app.command()
def pause(slug: Slug) -> None:
    """Stop a campaign's run, keeping the finished work, and hold its schedule."""
    from scrape_assets.service import controls

    controls.pause(open_store(), slug)
    _say_status(slug)


@app.command()
def resume(slug: Slug) -> None:
    """Free a campaign's schedule, and go on in the background with an unfinished run."""
    from scrape_assets.service import controls

    controls.resume(open_store(), slug)
    _say_status(slug)


@app.command()
def cancel(slug: Slug) -> None:
    """End a campaign's run, keeping the finished work. Its schedule carries on."""
    from scrape_assets.service import controls

    controls.cancel(open_store(), slug)
    _say_status(slug)


@app.command()
def delete(
    slug: Slug, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False
) -> None:
    """Remove a campaign with its leads, exports and history. Its deliveries and opt-outs stay."""
    from scrape_assets.service import deletion

    store = open_store()
    store.campaigns.require(slug)
    if not yes:
        typer.confirm(f"Delete {slug} with its leads and exports?", abort=True, err=True)
    deletion.delete_campaign(store, slug)
    say(f"Deleted {slug}")


@app.command()
def templates() -> None:
    """Show the ready-made campaigns."""
    from scrape_assets.core.campaign.templates import TEMPLATES

    rows = [(each.key, each.description, ", ".join(each.find)) for each in TEMPLATES]
    show_table(("template", "about", "trades"), rows)


def _say_status(slug: str) -> None:
    from scrape_assets.service import status

    say(f"{slug}: {status.campaign_state(open_store(), slug).status}")


def _parsed(settings: list[str] | None) -> dict[str, object]:
    """A value stays text, for its key to read, unless it is a YAML list or mapping."""
    import yaml

    changes: dict[str, object] = {}
    for setting in settings or ():
        key, is_pair, value = setting.partition("=")
        if not is_pair:
            raise InputError(f"--set takes KEY=VALUE, not {setting!r}")
        try:
            changes[key.strip()] = yaml.safe_load(value) if value[:1] in ("[", "{") else value
        except yaml.YAMLError:
            raise InputError(f"{key}: {value!r} is not a list such as [a, b]") from None
    return changes
