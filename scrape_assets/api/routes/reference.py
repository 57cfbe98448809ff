"""The OpenAPI spec and its page, served from this machine alone."""

from importlib.resources import files
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from scrape_assets.api.access import CONTENT_POLICY

router = APIRouter(include_in_schema=False)

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>scrape-assets API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/api/docs/swagger-ui.css">
<div id="reference"></div>
<script src="/api/docs/swagger-ui-bundle.js"></script>
<script src="/api/docs/start.js"></script>
</html>
"""
# Without a null validator, the page would send the spec's address to swagger.io.
_START = 'SwaggerUIBundle({url: "/api/openapi.json", dom_id: "#reference", validatorUrl: null});'


@router.get("/openapi.json")
def get_spec(request: Request) -> dict[str, Any]:
    spec: dict[str, Any] = request.app.openapi()
    return spec


@router.get("/docs")
def get_reference() -> Response:
    policy = f"{CONTENT_POLICY}; style-src 'self' 'unsafe-inline'"
    return HTMLResponse(_PAGE, headers={"Content-Security-Policy": policy})


@router.get("/docs/{asset}")
def get_reference_asset(
    asset: Literal["swagger-ui.css", "swagger-ui-bundle.js", "start.js"],
) -> Response:
    shipped = files("fastapi_swagger.resources") / asset
    content = _START if asset == "start.js" else shipped.read_bytes()
    return Response(content, media_type="text/css" if asset.endswith(".css") else "text/javascript")
