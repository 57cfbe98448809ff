"""Shorthands for reading a scrap of an invented site's page."""

import json

from scrape_assets import extract_contacts

URL = "https://www.acme.example/"


def read(html, **options):
    return extract_contacts(html, **{"url": URL, **options})


def addresses(html, **options):
    return {email.address for email in read(html, **options).emails}


def script(code):
    return f"<script>{code}</script>"


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'
