"""The checks on an address that need the network, with their verdicts kept between runs."""

import asyncio
import hashlib
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence

import polars as pl

from scrape_assets.core.free_mail import is_freemail
from scrape_assets.core.normalise.text import map_distinct
from scrape_assets.core.status import EmailStatus
from scrape_assets.core.urls import listed_host, registered_domain
from scrape_assets.net.resolver import Resolver
from scrape_assets.pipeline.run import RunContext
from scrape_assets.pipeline.validation.mail_dns import MailDns
from scrape_assets.pipeline.validation.mail_providers import mail_provider
from scrape_assets.pipeline.validation.mail_routes import RECORDS, doubts_about
from scrape_assets.pipeline.validation.providers import is_disposable, serves_disposable_mail
from scrape_assets.pipeline.validation.smtp import Mailbox, MailboxProber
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

    def __init__(self, run: RunContext, resolver: Resolver, sites: Sequence[str]) -> None:
        """`sites` are some hosts whose pages were read, so that their names are known to exist."""
        self.asked: Counter[Check] = Counter()
        self.unanswered: Counter[Check] = Counter()
        self._run = run
        self._options = run.campaign.validation
        self._sites = sites
        self._dns = MailDns(resolver, run.settings.allow_networks)
        self._prober = MailboxProber(run.settings, resolver)
        self._store = VerdictStore(run.home)
        self._runner = asyncio.Runner()
        self._mail_hosts: dict[str, tuple[str, ...]] = {}
        self._providers: dict[str, str] = {}
        self._subjects_due = 0

    def close(self) -> None:
        self._runner.close()

    def check_domains(self, domains: pl.Series) -> pl.DataFrame:
        """Each distinct `domain` with its `evidence` and its `mail_provider`."""
        distinct = domains.drop_nulls().unique(maintain_order=True).alias("domain").to_frame()
        batches = [
            pl.Series(self._domain_evidence(batch["domain"].to_list()), dtype=pl.String)
            for batch in distinct.iter_slices(_DOMAINS_PER_BATCH)
        ]
        return distinct.with_columns(
            evidence=pl.concat([pl.Series(dtype=pl.String), *batches]),
            mail_provider=map_distinct(distinct["domain"], self._providers.get),
        )

    def check_mailboxes(self, mailboxes: dict[str, Mailbox]) -> dict[str, str]:
        """The evidence on each address that has any. Its domain must have been checked."""

        async def ask(address: str) -> Verdict:
            mailbox = mailboxes[address]
            return await self._prober.check(mailbox, self._mail_hosts[mailbox.domain])

        # Few servers take a local part that is not ASCII, so their refusal would prove nothing.
        addresses = [each for each, box in mailboxes.items() if box.local_part.isascii()]
        verdicts = self._verdicts("mailbox", addresses, ask)
        missing = {
            each: Verdict(MailEvidence.NO_SUCH_MAILBOX)
            for each in verdicts
            if self._prober.is_missing(mailboxes[each])
        }
        self._store.write("mailbox", missing)
        self.unanswered["mailbox"] -= len(missing)
        return {each: verdict.evidence.value for each, verdict in (verdicts | missing).items()}

    def _domain_evidence(self, domains: list[str]) -> list[str]:
        found = {
            domain: MailEvidence.DISPOSABLE_DOMAIN
            for domain in domains
            if is_disposable(domain, self._options)
        }
        lasting = [domain for domain in domains if domain not in found]
        routes = self._verdicts("domain", lasting, self._dns.mail_route)
        for domain, route in routes.items():
            is_throwaway = not self._is_trusted(domain) and serves_disposable_mail(
                route.mail_hosts, self._options
            )
            found[domain] = MailEvidence.DISPOSABLE_MX if is_throwaway else route.evidence
            if provider := mail_provider(route.mail_hosts):
                self._providers[domain] = provider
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
        earlier, verdicts = {}, {}
        for subject, verdict, checked_at in self._store.read(check, subjects):
            earlier[subject] = verdict
            if offline or self._is_fresh(verdict.evidence, checked_at):
                verdicts[subject] = verdict
        if not offline and (due := [each for each in subjects if each not in verdicts]):
            # In a fixed order, a stretch of silent domains would stop every run at the same place.
            random.shuffle(due)
            self._subjects_due += len(due)
            found = self._runner.run(self._ask_all(check, due, ask))
            verdicts |= self._believed(found, earlier) if check == "domain" else found
        return verdicts

    def _believed(
        self, found: dict[str, Verdict], earlier: dict[str, Verdict]
    ) -> dict[str, Verdict]:
        """Judge and save the verdicts on domains that were held back."""
        lost, unproven = self._runner.run(doubts_about(found, earlier, self._sites, self._dns))
        held = {each: verdict for each, verdict in found.items() if verdict.evidence not in RECORDS}
        for domain in lost:
            if held.pop(domain).evidence.status is not EmailStatus.UNKNOWN:
                found[domain] = Verdict(MailEvidence.DNS_FAILURE)
                self.unanswered["domain"] += 1
        self._store.write("domain", {each: held.pop(each) for each in unproven}, is_stale=True)
        self._store.write("domain", held)
        return found

    def _is_fresh(self, evidence: MailEvidence, checked_at: float) -> bool:
        # Some resolvers make up an address for a name that does not exist.
        if evidence.status is EmailStatus.UNKNOWN or evidence is MailEvidence.IMPLICIT_MX:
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
                verdict = verdicts[subject] = await ask(subject)
                if check != "domain" or verdict.evidence in RECORDS:
                    unsaved[subject] = verdict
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
