import asyncio
import threading
import time
from itertools import pairwise

import pytest
from aiosmtpd.smtp import SMTP

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.settings import Settings
from scrape_assets.demo.dns import Records
from scrape_assets_tests.pipeline.validation.conftest import SITE, email, listing

INFO, JANE = f"info@{SITE}", f"jane@{SITE}"
NO_USER = "550 5.1.1 User unknown"
RELAY_TABLE = "550 5.1.1 Recipient address rejected: User unknown in relay recipient table"
DENIED = "550 5.4.1 Recipient address rejected: Access denied. AS(201806281)"


class MailServer:
    """A real SMTP server on loopback, which gives each recipient the reply that a test chose."""

    def __init__(self):
        self.replies, self.otherwise, self.to_sender = {}, NO_USER, "250 OK"
        self.senders, self.recipients, self.messages = [], [], []

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        self.senders.append((address, time.monotonic()))
        envelope.mail_from = address
        return self.to_sender

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        self.recipients.append(address)
        envelope.rcpt_tos.append(address)
        return self.replies.get(address, self.otherwise)

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.messages.append(envelope)
        return "250 OK"


@pytest.fixture
def smtp(dns):
    dns.records["mx.host.example"] = Records(a=["127.0.0.1"])
    handler, loop = MailServer(), asyncio.new_event_loop()
    server = loop.run_until_complete(
        loop.create_server(lambda: SMTP(handler, hostname="mx.example", loop=loop), "127.0.0.1", 0)
    )
    handler.port = server.sockets[0].getsockname()[1]
    handler.stop = lambda: asyncio.run_coroutine_threadsafe(hang_up(), loop).result()

    async def hang_up():
        server.close()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    yield handler
    handler.stop()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()
    assert handler.messages == []


@pytest.fixture
def probe(validate, smtp):
    def run(listings=None, *, shown=(INFO,), options=None, is_on=True, **settings):
        settings = {"allow_networks": "127.0.0.1/32", "requests_per_second": 1000, **settings}
        return validate(
            listings,
            emails=[email(address) for address in shown],
            validation={"mailbox_check": is_on},
            settings=Settings(smtp_port=smtp.port, **settings),
            options=options,
        )

    return run


@pytest.mark.parametrize(
    ("reply", "otherwise", "status", "reason"),
    [
        ("250 OK", NO_USER, "mailbox_verified", "mailbox_accepted"),
        ("250 OK", "550 Unrouteable address", "mailbox_verified", "mailbox_accepted"),
        ("250 OK", "250 OK", "domain_accepts_mail", "catch_all"),
        ("250 OK", "451 4.7.1 Try later", "unknown", "greylisted"),
        ("250 OK", "554 5.7.1 Too many recipients, blocked", "unknown", "probe_refused"),
        ("450 4.2.0 Greylisted", NO_USER, "unknown", "greylisted"),
        (NO_USER, NO_USER, "no_mail", "no_such_mailbox"),
        ("550 No such user here", NO_USER, "no_mail", "no_such_mailbox"),
        ("550 5.7.1 Recipient not found or not allowed", NO_USER, "unknown", "probe_refused"),
        ("550 5.1.1 Your host is on a blacklist", NO_USER, "unknown", "probe_refused"),
        ("552 5.2.2 Mailbox full", NO_USER, "unknown", "probe_inconclusive"),
        (RELAY_TABLE, RELAY_TABLE, "no_mail", "no_such_mailbox"),
        ("250 OK", RELAY_TABLE, "mailbox_verified", "mailbox_accepted"),
        ("550 User unknown in relay recipient table", NO_USER, "no_mail", "no_such_mailbox"),
        ("550 5.1.1 Rejected by recipient policy", NO_USER, "no_mail", "no_such_mailbox"),
        ("550 5.1.10 RESOLVER.ADR.RecipientNotFound", NO_USER, "no_mail", "no_such_mailbox"),
        ("550 5.1.0 Sender address rejected: User unknown", NO_USER, "unknown", "probe_refused"),
        ("554 5.7.1 Relay access denied", NO_USER, "unknown", "probe_refused"),
        ("550 Client 5.1.1.9 is blocked", NO_USER, "unknown", "probe_refused"),
        (DENIED, DENIED, "unknown", "recipient_denied"),
        ("250 OK", DENIED, "mailbox_verified", "mailbox_accepted"),
        ("550 Rejected", NO_USER, "unknown", "probe_inconclusive"),
    ],
)
def test_what_a_servers_replies_prove(probe, smtp, reply, otherwise, status, reason):
    smtp.replies[INFO], smtp.otherwise = reply, otherwise
    assert probe().verdicts == {INFO: (status, reason)}


def test_no_mailbox_is_probed_or_called_verified_unless_the_campaign_asks(probe, smtp):
    smtp.replies[INFO] = "250 OK"
    assert probe(is_on=False).lead["email_status"] == "domain_accepts_mail"
    assert smtp.senders == []


def test_a_missing_mailbox_makes_way_for_the_next_and_the_rest_are_left_alone(probe, smtp):
    smtp.replies[JANE] = "250 OK"
    lead = probe(shown=[INFO, JANE, f"jobs@{SITE}"]).lead
    assert (lead["email"], lead["email_status"]) == (JANE, "mailbox_verified")
    assert f"jobs@{SITE}" not in smtp.recipients


def several(count, domain="d{}.example"):
    return [listing(website=None, email=f"a{n}@{domain.format(n)}") for n in range(count)]


def test_a_server_that_refuses_the_prober_is_not_asked_again(probe, smtp):
    smtp.to_sender = "550 5.7.1 Go away"
    assert set(probe(several(3)).verdicts.values()) == {("unknown", "probe_refused")}
    assert len(smtp.senders) == 1


def test_a_missing_mailbox_does_not_drop_its_server(probe, smtp):
    smtp.otherwise = RELAY_TABLE
    assert set(probe(several(3)).verdicts.values()) == {("no_mail", "no_such_mailbox")}


@pytest.mark.parametrize("accepted", [JANE, f"postmaster@{SITE}"])
def test_a_denial_means_no_mailbox_where_a_neighbour_is_accepted(probe, smtp, accepted):
    smtp.replies[accepted], smtp.otherwise = "250 OK", DENIED
    result = probe(shown=[INFO, JANE])
    assert result.verdicts[INFO] == ("no_mail", "no_such_mailbox")
    assert result.emails == [JANE if accepted == JANE else None]


def test_a_denial_is_judged_by_acceptances_before_and_after_it(probe, smtp, told):
    smtp.replies["a4@d4.example"], smtp.otherwise = "250 OK", DENIED
    for options in (None, RunOptions(offline=True)):
        reasons = [reason for _, reason in probe(several(9), options=options).verdicts.values()]
        assert sorted(reasons) == ["mailbox_accepted"] + ["no_such_mailbox"] * 8
    assert told == []


def test_a_catch_all_domain_is_probed_once(probe, smtp):
    smtp.otherwise = "250 OK"
    verdicts = probe(several(3, "allwelcome.example")).verdicts
    assert set(verdicts.values()) == {("domain_accepts_mail", "catch_all")}
    assert len(smtp.senders) == 1


def test_conversations_with_one_server_are_paced_and_name_the_sender(probe, smtp):
    probe(several(3), requests_per_second=10, smtp_sender="me@mine.example")
    senders, times = zip(*smtp.senders, strict=True)
    assert senders == ("me@mine.example",) * 3
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.099


def test_the_address_guard_applies(probe, smtp):
    assert probe(allow_networks="").verdicts == {INFO: ("unknown", "unsafe_server")}
    assert smtp.senders == []


def test_a_server_that_is_down_is_unknown(probe, smtp):
    smtp.stop()
    assert probe().verdicts == {INFO: ("unknown", "server_unreachable")}


def test_the_backup_server_is_tried_when_the_first_has_no_address(probe, smtp, dns):
    dns.records[SITE] = Records(mx=[(20, "mx.host.example"), (10, "gone.example")])
    smtp.replies[INFO] = "250 OK"
    assert probe().lead["email_status"] == "mailbox_verified"


def test_greylisting_is_asked_again_and_a_verdict_is_kept_by_hash(probe, smtp, home):
    smtp.replies[INFO] = "450 Greylisted"
    assert probe().lead["email_status"] == "unknown"
    smtp.replies[INFO] = "250 OK"
    for options in (None, None, RunOptions(offline=True)):
        assert probe(options=options).lead["email_status"] == "mailbox_verified"
    assert smtp.recipients.count(INFO) == 2
    assert b"info@" not in (home.root / "cache" / "verdicts.sqlite").read_bytes()
