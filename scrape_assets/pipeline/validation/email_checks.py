"""The checks on an address that need the network, with their verdicts kept between runs."""

import asyncio
import hashlib
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence

import polars as pl

from scrape_assets.core.free_mail import is_freemail
from scrape_assets.core.status import EmailStatus
from scrape_assets.core.urls import listed_host, registered_domain
from scrape_assets.net.resolver import Resolver
from scrape_assets.pipeline.run import RunContext
from scrape_assets.pipeline.validation.mail_dns import MailDns
from scrape_assets.pipeline.validation.providers import is_disposable, serves_disposable_mail
from scrape_assets.pipeline.validation.smtp import MailboxProber
from scrape_assets.pipeline.validation.verdict_store import Check, VerdictStore
from scrape_assets.pipeline.validation.verdicts import MailEvidence, Verdict

_AT_ONCE = 100
_DOMAINS_PER_BATCH = 50_000
_SAVE_SECONDS = 2
# Bad news costs the user a lead, and a listing can come any day, so these are soon asked again.
_SHORT_LIVED = (
    *(MailEvidence.NO_SUCH_DOMAIN, MailEvidence.NULL_MX, MailEvidence.NO_MAIL_SERVER),
    *(MailEvidence.BLOCKLISTED, MailEvidence.NOT_BLOCKLISTED),
)

Lookup = Callable[[str], Awaitable[Verdict]]


class EmailChecker:
    """Gives the evidence on domains and mailboxes for one run. Offline, it sends no query."""

    def __init__(self, run: RunContext, resolver: Resolver) -> None:
        self.asked: Counter[Check] = Counter()
        self.unanswered: Counter[Check] = Counter()
        self._run = run
        self._options = run.campaign.validation
        self._resolver = resolver
        self._dns = MailDns(resolver)
        self._prober = MailboxProber(run.settings, resolver)
        self._store = VerdictStore(run.home)
        self._runner = asyncio.Runner()
        self._mail_hosts: dict[str, tuple[str, ...]] = {}
        self._subjects_due = 0

    def close(self) -> None:
        self._runner.close()

    def check_domains(self, domains: pl.Series) -> pl.DataFrame:
        """Each distinct `domain` with its `evidence`."""
        distinct = domains.drop_nulls().unique(maintain_order=True).alias("domain").to_frame()
        batches = [
            pl.Series(self._domain_evidence(batch["domain"].to_list()), dtype=pl.String)
            for batch in distinct.iter_slices(_DOMAINS_PER_BATCH)
        ]
        return distinct.with_columns(evidence=pl.concat([pl.Series(dtype=pl.String), *batches]))

    def check_mailboxes(self, domain_of: dict[str, str]) -> dict[str, str]:
        """The evidence on each address that has any. Its domain must have been checked."""

        async def ask(address: str) -> Verdict:
            domain, local_part = domain_of[address], address.rpartition("@")[0]
            return await self._prober.check(local_part, domain, self._mail_hosts[domain])

        # Few servers take a local part that is not ASCII, so their refusal would prove nothing.
        addresses = [each for each in domain_of if each.rpartition("@")[0].isascii()]
        verdicts = self._verdicts("mailbox", addresses, ask)
        return {address: verdict.evidence.value for address, verdict in verdicts.items()}

    def _domain_evidence(self, domains: list[str]) -> list[str]:
        found = {
            domain: MailEvidence.DISPOSABLE_DOMAIN
            for domain in domains
            if is_disposable(domain, self._options)
        }
        lasting = [domain for domain in domains if domain not in found]
        routes = self._verdicts("domain", lasting, lambda domain: self._dns.mail_route(domain))
        for domain, route in routes.items():
            is_throwaway = not self._is_trusted(domain) and serves_disposable_mail(
                route.mail_hosts, self._options
            )
            found[domain] = MailEvidence.DISPOSABLE_MX if is_throwaway else route.evidence
            if self._options.mailbox_check:
                self._mail_hosts[domain] = route.mail_hosts
        working = (each for each in routes if found[each].status is EmailStatus.DOMAIN_ACCEPTS_MAIL)
        found.update(dict.fromkeys(self._blocklisted(working), MailEvidence.BLOCKLISTED))
        return [found.get(domain, MailEvidence.NOT_CHECKED).value for domain in domains]

    def _is_trusted(self, domain: str) -> bool:
        return listed_host(domain, self._options.trusted_domains) is not None

    def _blocklisted(self, domains: Iterable[str]) -> list[str]:
        secret = self._run.settings.blocklist_zone
        if secret is None:
            return []
        zone = secret.get_secret_value().strip(". ")
        # The zone's name can hold a subscription key, so only its hash is stored.
        tag = hashlib.sha256(zone.encode()).hexdigest()[:16]
        subjects = {
            domain: f"{tag} {registered_domain(domain)}"
            for domain in domains
            if not is_freemail(domain) and not self._is_trusted(domain)
        }
        verdicts = self._verdicts(
            "blocklist",
            list(dict.fromkeys(subjects.values())),
            lambda subject: self._dns.blocklisting(subject.partition(" ")[2], zone),
        )
        listed = Verdict(MailEvidence.BLOCKLISTED)
        return [domain for domain, subject in subjects.items() if verdicts.get(subject) == listed]

    def _verdicts(self, check: Check, subjects: Sequence[str], ask: Lookup) -> dict[str, Verdict]:
        offline = self._run.options.offline
        verdicts = {
            subject: verdict
            for subject, verdict, checked_at in self._store.read(check, subjects)
            if offline or self._is_fresh(verdict.evidence, checked_at)
        }
        if not offline and (due := [each for each in subjects if each not in verdicts]):
            # In a fixed order, a stretch of silent domains would stop every run at the same place.
            random.shuffle(due)
            self._subjects_due += len(due)
            verdicts.update(self._runner.run(self._ask_all(check, due, ask)))
        return verdicts

    def _is_fresh(self, evidence: MailEvidence, checked_at: float) -> bool:
        if evidence.status is EmailStatus.UNKNOWN:
            return False
        days = self._options.fresh_days
        days = min(days, 1) if evidence in _SHORT_LIVED else days
        return checked_at >= self._run.fresh_since(days)

    async def _ask_all(self, check: Check, subjects: list[str], ask: Lookup) -> dict[str, Verdict]:
        """Verdicts are saved as they come, so that an interrupted run resumes."""
        verdicts: dict[str, Verdict] = {}
        unsaved: dict[str, Verdict] = {}
        waiting = iter(subjects)
        saved_at = time.monotonic()

        async def work() -> None:
            nonlocal saved_at
            for subject in waiting:
                verdict = verdicts[subject] = unsaved[subject] = await ask(subject)
                self.asked[check] += 1
                self.unanswered[check] += verdict.evidence.status is EmailStatus.UNKNOWN
                self._run.progress(self.asked.total(), self._subjects_due)
                if time.monotonic() - saved_at > _SAVE_SECONDS:
                    self._store.write(check, unsaved)
                    unsaved.clear()
                    saved_at = time.monotonic()

        workers = [asyncio.create_task(work()) for _ in range(_AT_ONCE)]
        try:
            await asyncio.gather(*workers)
        finally:
            self._store.write(check, unsaved)
            for worker in workers:
                worker.cancel()
            await asyncio.wait(workers)
        return verdicts
