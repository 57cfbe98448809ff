"""`scrape-assets logs`, `doctor`, `backup`, `restore` and `worker`."""

from pathlib import Path
from typing import Annotated

import typer

from scrape_assets.cli.output import say, warn
from scrape_assets.cli.passphrase import passphrase_from
from scrape_assets.cli.store import open_store
from scrape_assets.core.choices import MAX_LOG_LINES, Level
from scrape_assets.core.errors import ScrapeAssetsError

PassphraseFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Read the passphrase from this file.")
]


def logs(
    words: Annotated[list[str] | None, typer.Argument(help="What a line must hold.")] = None,
    campaign: Annotated[str | None, typer.Option(metavar="SLUG", help="Only its lines.")] = None,
    run: Annotated[str | None, typer.Option(metavar="ID", help="Only this run's lines.")] = None,
    level: Annotated[Level, typer.Option(help="The least serious to show.")] = Level.INFO,
    limit: Annotated[int, typer.Option(min=1, max=MAX_LOG_LINES, help="How many at most.")] = 200,
    as_json: Annotated[bool, typer.Option("--json", help="Print an object a line.")] = False,
) -> None:
    """Search the log, and show the latest lines that match. Times are UTC."""
    from scrape_assets.operations.logs import MAX_SEARCH_CHARS, LogSearch

    text = " ".join(words or ())[:MAX_SEARCH_CHARS]
    search = LogSearch(q=text, campaign=campaign, run_id=run, level=level, limit=limit)
    for line in reversed(open_store().log.search(search)):
        where = f"{line.campaign or '-'} {line.run_id or '-'}"
        plain = f"{line.at:%Y-%m-%d %H:%M:%S} {line.level:7} {where} {line.event}: {line.message}"
        say(line.model_dump_json() if as_json else plain)


def doctor() -> None:
    """Check the set-up, and say how to mend what is wrong. Exit status 1 if anything is broken."""
    from scrape_assets.service.doctor import Severity, examine

    broken = 0
    for finding in examine():
        say(f"{finding.health:8}{finding.subject}: {finding.detail}")
        if finding.remedy:
            say(f"{'':8}{finding.remedy}")
        broken += finding.health == Severity.BROKEN
    if broken:
        raise ScrapeAssetsError(f"checks that failed: {broken}")


def backup(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")],
    passphrase: Annotated[
        bool, typer.Option("--passphrase", help="Ask for a passphrase, and encrypt with it.")
    ] = False,
    passphrase_file: PassphraseFile = None,
) -> None:
    """Copy the data folder into one file, which is encrypted if it ends in .age. Runs may go on."""
    from scrape_assets.service import maintenance

    is_encrypted = passphrase or passphrase_file or path.suffix.lower() == ".age"
    secret = passphrase_from(passphrase_file, confirm=True) if is_encrypted else None
    made = maintenance.back_up(open_store(), path, secret)
    for damaged in made.damaged:
        warn(f"Left out {damaged}, which is damaged. See `scrape-assets doctor`.")
    say(f"Backed up {made.file_count:,} files to {path}")
    if not secret:
        warn("It holds people's data and is not encrypted. To encrypt it, add --passphrase.")


def restore(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A backup.")],
    passphrase_file: PassphraseFile = None,
) -> None:
    """Unpack a backup as the data folder, which must be new or empty."""
    from scrape_assets.core.settings import load_settings
    from scrape_assets.service import maintenance

    settings = load_settings()
    made = maintenance.restore(
        settings, path, lambda: passphrase_from(passphrase_file, confirm=False)
    )
    say(f"Restored the backup of {made.made_at:%Y-%m-%d %H:%M} UTC to {settings.home}")
    warn("Repeat any `forget` or `suppress` that came after it.")


def worker(
    alive_file: Annotated[
        Path | None,
        typer.Option(help="A file to touch every few seconds while connected, for health checks."),
    ] = None,
) -> None:
    """Crawl and extract for a cluster's campaigns, until Ctrl-C."""
    from scrape_assets.service.maintenance import serve_as_worker

    serve_as_worker(alive_file)
