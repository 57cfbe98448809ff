from playwright.sync_api import expect

from scrape_assets_tests.dashboard.browsing import button, expect_problem, labelled


def test_the_token_opens_the_page_that_was_asked_for_until_the_login_ends(
    served, service, page, watch
):
    watch.origin, watch.expected_failures = served.url, {"401"}
    token = labelled(page, "Token")
    page.goto(f"{served.url}/api/login?key=old")
    expect(page.get_by_text("That link is out of date")).to_be_visible()
    expect(token).to_be_visible()
    page.goto(f"{served.url}/suppressed")

    def enter(text):
        token.fill(text)
        token.press("Enter")

    enter("wrong")
    expect_problem(token, "not the token")
    enter(f" {service.token} ")
    expect(page.get_by_text("Nobody is suppressed")).to_be_visible()
    assert page.evaluate("[localStorage.length, sessionStorage.length, document.cookie]") == [
        0,
        0,
        "",
    ]

    page.context.clear_cookies()
    # Not by a click: a poll may already have found the login gone.
    page.evaluate("history.pushState(null, '', '/alerts')")
    enter(service.token)
    expect(page.get_by_text("No open alerts")).to_be_visible()

    button(page, "Log out").click()
    expect(token).to_be_visible()
    assert page.context.cookies() == []
