"""Every check, in the order that they are shown."""

from collections.abc import Iterator

from scrape_assets.core.errors import InputError
from scrape_assets.core.settings import load_settings
from scrape_assets.service.doctor.connections import check_resolver, check_services
from scrape_assets.service.doctor.data import check_data
from scrape_assets.service.doctor.finding import Finding
from scrape_assets.service.doctor.software import check_browser, check_settings, check_versions


def examine() -> Iterator[Finding]:
    yield from check_versions()
    try:
        settings = load_settings()
    except InputError as error:
        remedy = "Correct or unset it, in the environment or in .env. The other checks need it."
        yield Finding.broken("settings", str(error), remedy)
        return
    yield from check_settings(settings)
    yield from check_data(settings)
    yield from check_resolver(settings)
    yield from check_services(settings)
    yield check_browser()
