"""The pages of the demo's sites."""

from html import escape

from scrape_assets.demo.web import CannedReply

_STYLE = (
    "body{font:17px/1.6 Georgia,serif;max-width:44em;margin:auto;padding:1em;color:#233}"
    "nav a{margin-right:1em}footer{margin-top:3em;border-top:1px solid #ccc;font-size:.85em}"
)

CONTACT_FORM = (
    '<form method="post" action="/contact"><label>Name <input name="name"></label>'
    '<label>Email <input type="email" name="email" placeholder="you@example.com"></label>'
    '<label>Message <textarea name="message"></textarea></label><button>Send</button></form>'
)
PARKED = (
    "<!doctype html><title>This domain is for sale</title><h1>This domain is for sale</h1>"
    "<p>Buy this domain today. Offers to sales@domainbazaar.example.</p>"
)
CHALLENGE = CannedReply(
    "<!doctype html><title>Just a moment...</title><p>Verify you are human to continue.</p>", 403
)
APP_SHELL = (
    '<!doctype html><title>Loading</title><div id="root"></div><script src="/app.js"></script>'
)
KEEP_OUT = CannedReply("User-agent: *\nDisallow: /\n", content_type="text/plain")
WORDPRESS = '<link rel="stylesheet" href="/wp-content/themes/harbour/style.css">'
WIX = '<meta name="generator" content="Wix.com Website Builder">'
PRAISE = (
    '<div class="testimonial"><p>They were quick, tidy and fair.</p>'
    "<p>Gordon Ashby</p><p>CEO</p></div>"
)


def team(*people: tuple[str, str, str]) -> str:
    """Each person's name, title and address, which may be empty."""
    cards = (
        f"<div><h3>{name}</h3><p>{title}</p><p>{email}</p></div>" for name, title, email in people
    )
    return f"<h2>Our team</h2>{''.join(cards)}"


def page(
    name: str, heading: str, main: str, *, links: dict[str, str], footer: str = "", head: str = ""
) -> str:
    menu = "".join(f'<a href="{path}">{label}</a> ' for path, label in links.items())
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>{escape(heading)} | {escape(name)}</title>
<style>{_STYLE}</style>{head}
</head>
<body>
<header><img src="/img/logo@2x.png" alt="{escape(name)}"><nav>{menu}</nav></header>
<main>
<h1>{escape(heading)}</h1>
{main}
</main>
<footer><p>&copy; 2025 {escape(name)}. All rights reserved.</p>{footer}</footer>
</body>
</html>"""


def welcome(name: str, category: str, city: str) -> str:
    return (
        f"<p>{escape(name)} is an independent {escape(category.lower())} in {city}, run by the"
        " people who work here. Most of our customers first came on a neighbour's word.</p>"
        "<h2>Opening hours</h2><p>Monday to Friday 8:30 - 18:00, Saturday 9:00 - 13:00.</p>"
    )


def contact_details(address: str, phone: str, email_html: str | None) -> str:
    digits = "".join(filter(str.isdigit, phone))
    email = f"<p>Email: {email_html}</p>" if email_html else ""
    return (
        f"<p>We answer within one working day.</p><p>{escape(address)}</p>"
        f'<p>Phone: <a href="tel:+1{digits}">{phone}</a></p>{email}'
    )
