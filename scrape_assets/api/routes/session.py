"""The dashboard's login cookie. `AccessCheck` has checked whoever gets here."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from scrape_assets.api.access import SESSION_SECONDS
from scrape_assets.api.context import TheContext

router = APIRouter(tags=["session"])


@router.get("/login", include_in_schema=False)
def follow_login_link(context: TheContext, request: Request) -> Response:
    response = RedirectResponse("/", 303)
    log_in(context, request, response)
    return response


@router.post("/session", status_code=204)
def log_in(context: TheContext, request: Request, response: Response) -> None:
    """Trade the token for a cookie that stands in for it for 30 days."""
    response.set_cookie(
        context.credentials.cookie_name,
        context.credentials.new_session(),
        max_age=SESSION_SECONDS,
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="strict",
    )


@router.delete("/session", status_code=204)
def log_out(context: TheContext, request: Request, response: Response) -> None:
    """End the cookie's session, for Dagster's UI too."""
    context.credentials.end_session(request)
    response.delete_cookie(context.credentials.cookie_name)
