"""Asks a mail server over SMTP whether a mailbox exists. It quits before any mail is sent."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import aiosmtplib

from scrape_assets.core.settings import Settings
from scrape_assets.net.deadline import Deadline
from scrape_assets.net.guard import is_allowed
from scrape_assets.net.replies import FetchError
from scrape_assets.net.resolver import AddressCache, Resolver
from scrape_assets.pipeline.validation.smtp_replies import is_temporary, read_refusal
from scrape_assets.pipeline.validation.verdicts import MailEvidence, Verdict

_HOSTS_TRIED = 2
_CONNECTIONS = 20
_TIMEOUT_SECONDS = 20
# When so many servers are unreachable and none has answered, the network blocks the port.
_MOST_UNREACHABLE = 40
_OTHERS_OFFERED = 2


class Mailbox(NamedTuple):
    local_part: str
    domain: str
    neighbours: Sequence[str]
    """The local parts of other known addresses at the domain."""

    def __str__(self) -> str:
        return f"{self.local_part}@{self.domain}"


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
        self._accepting: set[str] = set()
        self._denied_by: dict[str, str] = {}

    def is_missing(self, mailbox: Mailbox) -> bool:
        """Whether it was denied by a server that has accepted another recipient, before or since.

        Microsoft 365 answers so for a mailbox that does not exist, and for a prober that it bars.
        """
        return self._denied_by.get(str(mailbox)) in self._accepting

    async def check(self, mailbox: Mailbox, mail_hosts: Sequence[str]) -> Verdict:
        evidence = MailEvidence.SERVER_UNREACHABLE
        for host in mail_hosts[:_HOSTS_TRIED]:
            evidence = await self._ask_host(host, mailbox)
            if evidence not in (MailEvidence.SERVER_UNREACHABLE, MailEvidence.UNSAFE_SERVER):
                break
        return Verdict(evidence)

    async def _ask_host(self, host: str, mailbox: Mailbox) -> MailEvidence:
        try:
            servers = await self._addresses.addresses(host, Deadline(_TIMEOUT_SECONDS))
        except FetchError:
            return MailEvidence.SERVER_UNREACHABLE
        if not all(is_allowed(server, self._settings.allow_networks) for server in servers):
            return MailEvidence.UNSAFE_SERVER
        server = min(servers)
        clock = asyncio.get_running_loop().time
        async with self._turns[server]:
            if mailbox.domain in self._catch_all:
                return MailEvidence.CATCH_ALL
            if server in self._given_up:
                return self._given_up[server]
            await asyncio.sleep(self._free_at.get(server, 0) - clock())
            async with self._connections:
                evidence = await self._converse(server, mailbox)
            self._free_at[server] = clock() + 1 / self._settings.requests_per_second
        return evidence

    async def _converse(self, server: str, mailbox: Mailbox) -> MailEvidence:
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
                evidence = await self._ask_mailbox(client, server, mailbox)
                with suppress(aiosmtplib.SMTPException):
                    await client.quit()
        except aiosmtplib.SMTPResponseException as refusal:
            evidence = (
                MailEvidence.GREYLISTED
                if is_temporary(refusal.code)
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
        self, client: aiosmtplib.SMTP, server: str, mailbox: Mailbox
    ) -> MailEvidence:
        domain, evidence = mailbox.domain, await _offer(client, str(mailbox))
        if evidence is MailEvidence.RECIPIENT_DENIED:
            self._denied_by[str(mailbox)] = server
            for other in (*mailbox.neighbours[:_OTHERS_OFFERED], "postmaster"):
                if server in self._accepting:
                    break
                if await _offer(client, f"{other}@{domain}") is MailEvidence.MAILBOX_ACCEPTED:
                    self._accepting.add(server)
        if evidence is not MailEvidence.MAILBOX_ACCEPTED:
            return evidence
        self._accepting.add(server)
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
        return read_refusal(refusal.code, refusal.message.lower().replace(address, ""))
    return MailEvidence.MAILBOX_ACCEPTED
