import pytest

from scrape_assets_tests.pages.pages import json_ld, read


def only(html, **options):
    (email,) = read(html, **options).emails
    return email


@pytest.mark.parametrize(
    ("html", "party"),
    [
        ('Website by <a href="mailto:hi@pixels.example">Pixels</a>', "designer"),
        ("<h3>Webdesign</h3><p>Studio<br>Weg 1<br>Köln<br>hi@pixels.example</p>", "designer"),
        ("Designed by Al, al77@gmail.com", "designer"),
        ("<p>Hébergeur : Nuage SAS</p><p>aide@nuage.example</p>", "host"),
        ("<p>Zuständige Aufsichtsbehörde</p><p>Amt<br>post@amt.example</p>", "regulator"),
        (json_ld({"review": {"author": {"email": "al@other.example"}}}), "author"),
        ('Made with love by <a href="mailto:sam@fox.example">Blue Fox</a>', "designer"),
        ("© Acme. Website: sam@fox.example", "designer"),
        ("Website: www.acme.example Email: sam@fox.example", None),
        ("Email/Website: sam@fox.example", None),
        ("Réalisation : sam@fox.example", "designer"),
        ('<a href="mailto:sam77@gmail.com">Webmaster</a>', "designer"),
        ('<li class="comment odd"><p>Nice! Mail me: al77@gmail.com</p></li>', "visitor"),
        ('<li class="comment">Nice!</li><footer>acmebakes@gmail.com</footer>', None),
        ("Site maintained by al77@gmail.com", "designer"),
        ("Problems? Contact the webmaster at al77@gmail.com", "designer"),
        ("© Acme | Design: al77@gmail.com", "designer"),
        ("<p>Création : Studio Lune, contact@lune.example</p>", "designer"),
        ("<p>Landeszahnärztekammer<br>Weg 1<br>info@lzk.example</p>", "regulator"),
        ("Complain to the State Board at info@board.example", "regulator"),
        ("<h2>Berufshaftpflichtversicherung</h2><p>Sicher AG<br>info@sicher.example", "adviser"),
        ("Our data protection officer is DataCo, info@dataco.example", "adviser"),
        ("Press enquiries: acmebakes@gmail.com", None),
        ("Press enquiries: acmebakes@cytanet.com.cy", None),
        ("Cakes created by Al, acmebakes@gmail.com", None),
        ("<p>Design: Pixels</p><p>acmebakes@gmail.com</p>", None),
        ("Web design enquiries: hi@acme.example", None),
        ("Webdesign: hi@acme.co.uk", None),
        ("<p>Website by Pixels</p><p>acmebakes@gmail.com</p>", None),
        ("Powered by WordPress | acmebakes@gmail.com", None),
        ("<p>Web design: Pixels</p><p>Contact us: jo@other.example</p>", None),
    ],
)
def test_context_names_a_third_party(html, party):
    assert only(html).third_party == party


def test_confidence_follows_the_evidence():
    found = read(
        "<p>Site by hi@pixels.example</p><p>b@other.example</p><p>a@acme.example</p>"
        '<p>Email: <a href="mailto:jo@acme.example">jo@acme.example</a></p>'
    ).emails
    assert [email.address[0] for email in found] == ["j", "a", "b", "h"]
    assert found[0].confidence == 1
    assert len({email.confidence for email in found}) == 4


@pytest.mark.parametrize(
    ("target", "shown", "is_doubted"),
    [
        ("old@gmail.com", "new@gmail.com", True),
        ("old@acme.example", "<b>new</b>@acme.example", True),
        ("old@gmail.com", "new@acme.example", True),
        ("old@acme.example", "new@gmail.com", False),
        ("old@gmail.com", "you@yourdomain.com", False),
        ("old@gmail.com", "OLD@gmail.com", False),
        ("old@gmail.com", "Write</a> <a>new@gmail.com", False),
        ("old@gmail.com", "new@gmail.com</a><p>or <a href='mailto:old@gmail.com'>here", False),
    ],
)
def test_a_target_is_doubted_when_its_link_shows_another_address(target, shown, is_doubted):
    emails = read(f"<a href='mailto:{target}'>{shown}</a>").emails
    (confidence,) = (email.confidence for email in emails if email.address == target)
    assert (confidence < 0.5) == is_doubted


def test_a_pattern_at_the_own_domain_is_kept_but_hardly_trusted():
    assert only("firstname.lastname@acme.example").confidence < 0.4


@pytest.mark.parametrize(
    ("html", "snippet"),
    [
        (
            "<p>Orders:\n <b>jo@acme.example</b></p><p>Open daily",
            "Orders: jo@acme.example Open daily",
        ),
        ('Ask <a href="mailto:jo@acme.example">Jo</a> now', "Ask [jo@acme.example] Jo now"),
        ("Ask jo (at) acme.example now", "Ask [jo@acme.example] jo (at) acme.example now"),
    ],
)
def test_the_snippet_is_the_text_around_the_address(html, snippet):
    assert only(html).snippet == snippet


def test_the_snippet_is_short():
    assert len(only("word " * 500 + "jo@acme.example" + " word" * 500).snippet) <= 220


@pytest.mark.parametrize(
    "notice",
    [
        "No solicitations, please.",
        "No sales emails please",
        "We do not accept unsolicited marketing.",
        "Please do not contact us with sales offers.",
        "Bitte keine Werbung!",
        "Pas de démarchage commercial.",
        "Acquisitie wordt niet op prijs gesteld.",
        "No aceptamos publicidad.",
        "営業メールはお断りします。",
    ],
)
def test_a_notice_covers_the_address_beside_it(notice):
    found = read(f"<p>jo@acme.example {notice}</p><p>al@acme.example</p>")
    flags = {email.address[:2]: email.no_solicitation for email in found.emails}
    assert (flags, found.no_solicitation) == ({"jo": True, "al": False}, False)


@pytest.mark.parametrize(
    "notice",
    [
        "Der Nutzung der im Impressum genannten Kontaktdaten für Werbung wird widersprochen.",
        "Use of the contact details published here for unsolicited advertising is prohibited.",
        "No soliciting.",
    ],
)
def test_a_general_notice_covers_the_page(notice):
    found = read("<p>jo@acme.example</p>" + "<p>Bread and cakes.</p>" * 30 + notice)
    assert found.no_solicitation
    assert found.emails[0].no_solicitation


@pytest.mark.parametrize(
    "text",
    [
        "We will never send you unsolicited email.",
        "We do not send marketing without consent.",
        "This site is not a solicitation of business.",
        "We do not accept unsolicited manuscripts.",
        "No sales tax. No solicitor is needed.",
        "Get a quote: no obligation, no sales calls.",
        "Sie können der Verarbeitung für Direktwerbung jederzeit widersprechen.",
    ],
)
def test_other_talk_of_marketing_is_no_notice(text):
    assert not only(f"<p>jo@acme.example {text}</p>").no_solicitation
