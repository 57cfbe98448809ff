"""Assembles the API and the dashboard's static files."""

from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Depends, FastAPI

from scrape_assets.api.access import PREFIX, AccessCheck, BodyLimit
from scrape_assets.api.context import Context
from scrape_assets.api.problems import RESPONSES, answer_errors, refuse_loose_json
from scrape_assets.api.routes import (
    campaigns,
    exports,
    leads,
    recipes,
    reference,
    runs,
    session,
    suppressions,
    system,
    uploads,
)

STATIC = Path(__file__).parents[1] / "dashboard" / "static"


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """The spec, with the token that every route needs."""
        spec = super().openapi()
        spec["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        spec["security"] = [{"token": []}]
        return spec


def routes_only() -> FastAPI:
    """An app with only the routes, to generate the spec without a data folder."""
    app = _Api(
        title="scrape-assets",
        version=version("scrape-assets"),
        summary="Campaigns, runs, leads and exports.",
        openapi_url=None,
        redirect_slashes=False,
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    api = APIRouter(prefix=PREFIX, responses=RESPONSES, dependencies=[Depends(refuse_loose_json)])
    for module in (
        *(campaigns, uploads, runs, leads, suppressions, recipes, exports),
        *(system, session, reference),
    ):
        api.include_router(module.router)
    app.include_router(api)
    return app


def build_app(context: Context, hosts: Collection[str]) -> FastAPI:
    """`hosts` are names that the server answers to, beside loopback's and ALLOWED_HOSTS."""
    settings = context.store.settings
    app = routes_only()
    app.state.context = context
    answer_errors(app)
    app.add_middleware(BodyLimit, settings.max_upload_mb)
    app.add_middleware(AccessCheck, context.credentials, [*hosts, *settings.allowed_hosts])
    if STATIC.is_dir():
        app.frontend("/", directory=STATIC)
    return app
