"""Prints the OpenAPI spec: `python -m scrape_assets.api.spec`."""

import json

from scrape_assets.api.app import routes_only


def spec_text() -> str:
    return json.dumps(routes_only().openapi(), indent=2, sort_keys=True)


if __name__ == "__main__":
    print(spec_text())
