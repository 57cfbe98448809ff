"""Turns every error into one JSON response format."""

import json
import traceback
from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic_core import from_json
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from scrape_assets.core import errors
from scrape_assets.core.campaign.model import field_problems
from scrape_assets.core.choices import Level
from scrape_assets.core.models import Record
from scrape_assets.core.wording import for_dashboard


class FieldProblem(Record):
    field: str
    """Its path in the body or its name in the URL, such as `sources.0.radius_km`."""
    message: str


class Problem(Record):
    detail: str
    """What went wrong, for a person to read."""
    fields: list[FieldProblem]


RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request is refused."},
    503: {"model": Problem, "description": "The data folder cannot be used."},
}
_STATUSES = {
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.BusyError: 409,
    errors.InputError: 422,
}


def problem(
    status: int,
    detail: str,
    fields: Sequence[tuple[str, str]] = (),
    headers: Mapping[str, str] | None = None,
) -> Response:
    body = {"detail": detail, "fields": [{"field": f, "message": m} for f, m in fields]}
    return Response(json.dumps(body), status, headers, "application/json")


async def refuse_loose_json(request: HTTPConnection) -> None:
    """Python's parser takes NaN and half a surrogate pair, which nothing could store or return."""
    is_json = "json" in request.headers.get("content-type", "").partition(";")[0].lower()
    if is_json and isinstance(request, Request) and (body := await request.body()):
        try:
            from_json(body, allow_inf_nan=False)
        except ValueError as error:
            raise errors.InputError(f"the body is not valid JSON: {error}") from None


def answer_errors(app: FastAPI) -> None:
    @app.exception_handler(errors.ScrapeAssetsError)
    def expected(_: Request, error: errors.ScrapeAssetsError) -> Response:
        status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 503)
        if not isinstance(error, errors.FieldError):
            return problem(status, for_dashboard(str(error)))
        # Before they are joined, since a path is known by its place in a message.
        fields = [(field, for_dashboard(message)) for field, message in error.fields]
        return problem(status, str(errors.FieldError(*fields)), fields)

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        if any(each["type"] == "json_invalid" for each in error.errors()):
            return problem(422, "the body is not valid JSON")
        # The first part of a location is only "body", "query" or "path".
        found = [{**each, "loc": each["loc"][1:]} for each in error.errors()]
        return expected(request, errors.FieldError(*field_problems(found)))

    @app.exception_handler(HTTPException)
    def refused(_: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, headers=error.headers)

    @app.exception_handler(Exception)
    def crashed(request: Request, error: Exception) -> Response:
        # Not the error's own text, which may quote a lead.
        place = traceback.extract_tb(error.__traceback__)[-1]
        message = (
            f"{request.method} {request.url.path}: {type(error).__name__}"
            f" at {place.filename}:{place.lineno}"
        )
        request.app.state.context.store.log.write("request_failed", message, level=Level.ERROR)
        return problem(500, "unexpected error: the log, under System, has the details")
