"""Asks a mail server over SMTP whether a mailbox exists. It quits before any mail is sent."""

import asyncio
import re
import secrets
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import aiosmtplib

from scrape_assets.core.settings import Settings
from scrape_assets.net.deadline import Deadline
from scrape_assets.net.guard import is_allowed
from scrape_assets.net.replies import FetchError
from scrape_assets.net.resolver import AddressCache, Resolver
from scrape_assets.pipeline.validation.verdicts import MailEvidence, Verdict

_HOSTS_TRIED = 2
_CONNECTIONS = 20
_TIMEOUT_SECONDS = 20
# When so many servers are unreachable and none has answered, the network blocks the port.
_MOST_UNREACHABLE = 40
_ENHANCED_CODE = re.compile(r"\b5\.\d{1,3}\.\d{1,3}\b")
_NO_MAILBOX_CODES = ("5.1.1", "5.1.6", "5.1.10", "5.2.1")
_NO_MAILBOX_WORDS = re.compile(
    r"(unknown|no such|invalid) (user|mailbox|recipient)"
    r"|(user|mailbox|recipient|account|address) (is )?(unknown|not found|does ?n.t exist)"
)
_POLICY_WORDS = re.compile(r"spam|block|black ?list|policy|reputation|sender|relay|rbl")


class MailboxProber:
    """Holds one conversation at a time with each server, and none after the server's refusal."""

    def __init__(self, settings: Settings, resolver: Resolver) -> None:
        self._settings = settings
        self._addresses = AddressCache(resolver)
        self._connections = asyncio.Semaphore(_CONNECTIONS)
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._free_at: dict[str, float] = {}
        self._given_up: dict[str, MailEvidence] = {}
        self._catch_all: set[str] = set()
        self._any_answered = False

    async def check(self, local_part: str, domain: str, mail_hosts: Sequence[str]) -> Verdict:
        evidence = MailEvidence.SERVER_UNREACHABLE
        for host in mail_hosts[:_HOSTS_TRIED]:
            evidence = await self._ask_host(host, local_part, domain)
            if evidence not in (MailEvidence.SERVER_UNREACHABLE, MailEvidence.UNSAFE_SERVER):
                break
        return Verdict(evidence)

    async def _ask_host(self, host: str, local_part: str, domain: str) -> MailEvidence:
        try:
            servers = await self._addresses.addresses(host, Deadline(_TIMEOUT_SECONDS))
        except FetchError:
            return MailEvidence.SERVER_UNREACHABLE
        if not all(is_allowed(server, self._settings.allow_networks) for server in servers):
            return MailEvidence.UNSAFE_SERVER
        server = min(servers)
        clock = asyncio.get_running_loop().time
        async with self._turns[server]:
            if domain in self._catch_all:
                return MailEvidence.CATCH_ALL
            if server in self._given_up:
                return self._given_up[server]
            await asyncio.sleep(self._free_at.get(server, 0) - clock())
            async with self._connections:
                evidence = await self._converse(server, local_part, domain)
            self._free_at[server] = clock() + 1 / self._settings.requests_per_second
        return evidence

    async def _converse(self, server: str, local_part: str, domain: str) -> MailEvidence:
        if not self._any_answered and len(self._given_up) >= _MOST_UNREACHABLE:
            return MailEvidence.SERVER_UNREACHABLE
        # The empty sender is that of a bounce, which every server must take.
        sender = self._settings.smtp_sender or ""
        client = aiosmtplib.SMTP(
            # The address that the guard passed, never the name again.
            hostname=server,
            port=self._settings.smtp_port,
            local_hostname=sender.partition("@")[2] or "scrape-assets.invalid",
            start_tls=False,
        )
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                await client.connect()
                self._any_answered = True
                await client.mail(sender)
                evidence = await self._ask_mailbox(client, local_part, domain)
                with suppress(aiosmtplib.SMTPException):
                    await client.quit()
        except aiosmtplib.SMTPResponseException as refusal:
            evidence = (
                MailEvidence.GREYLISTED
                if _is_temporary(refusal.code)
                else MailEvidence.PROBE_REFUSED
            )
            self._given_up[server] = evidence
        except (aiosmtplib.SMTPException, OSError):
            evidence = self._given_up[server] = MailEvidence.SERVER_UNREACHABLE
        finally:
            client.close()
        if evidence is MailEvidence.PROBE_REFUSED:
            self._given_up[server] = evidence
        return evidence

    async def _ask_mailbox(
        self, client: aiosmtplib.SMTP, local_part: str, domain: str
    ) -> MailEvidence:
        evidence = await _offer(client, f"{local_part}@{domain}")
        if evidence is not MailEvidence.MAILBOX_ACCEPTED:
            return evidence
        # Acceptance proves something only if the server turns down a name that cannot exist.
        control = await _offer(client, f"{secrets.token_hex(10)}@{domain}")
        if control is MailEvidence.MAILBOX_ACCEPTED:
            self._catch_all.add(domain)
            return MailEvidence.CATCH_ALL
        is_put_off = control in (MailEvidence.GREYLISTED, MailEvidence.PROBE_REFUSED)
        return control if is_put_off else MailEvidence.MAILBOX_ACCEPTED


async def _offer(client: aiosmtplib.SMTP, address: str) -> MailEvidence:
    try:
        await client.rcpt(address)
    except aiosmtplib.SMTPRecipientRefused as refusal:
        return _read_refusal(refusal.code, refusal.message.lower().replace(address, ""))
    return MailEvidence.MAILBOX_ACCEPTED


def _read_refusal(code: int, message: str) -> MailEvidence:
    """Only a reply that plainly says so means that there is no such mailbox."""
    if _is_temporary(code):
        return MailEvidence.GREYLISTED
    enhanced = _ENHANCED_CODE.search(message)
    if _POLICY_WORDS.search(message) or (enhanced and enhanced[0].startswith("5.7.")):
        return MailEvidence.PROBE_REFUSED
    if (enhanced and enhanced[0] in _NO_MAILBOX_CODES) or _NO_MAILBOX_WORDS.search(message):
        return MailEvidence.NO_SUCH_MAILBOX
    return MailEvidence.PROBE_INCONCLUSIVE


def _is_temporary(code: int) -> bool:
    return code // 100 == 4
