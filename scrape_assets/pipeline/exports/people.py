"""Pairs each exported address with the person whose it is, and gives a row to each person."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from scrape_assets.core.status import USABLE_EMAIL_STATUSES, ChoiceReason, NoEmailReason
from scrape_assets.suppression import suppressions
from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.suppression.frames import holding, redact_frame
from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.tables.people import CONTACT_PERSON, LEAD_PEOPLE
from scrape_assets.warehouse.tables.validated import EMAIL_COLUMNS

ADDRESSEE = ("addressee_name", "addressee_first_name", "addressee_last_name", "addressee_title")
"""Whom a row's `email` reaches, for the CRMs' columns."""
_ADDRESSES = """
    SELECT DISTINCT ON (lead_id, email) lead_id, source_url AS email_source_url, email_candidates.*
    FROM email_candidates JOIN (
        SELECT lead_id, unnest(listing_ids) AS listing_id FROM deduplicated_leads
        WHERE campaign = $1
    ) USING (listing_id)
    WHERE campaign = $1 AND email_status IN $2::VARCHAR[] AND (
        email IN (SELECT email FROM lead_people WHERE campaign = $1)
        OR email_kind = 'named' AND (chosen OR reason = $3)
    )
    ORDER BY lead_id, email, rank
"""
_IS_USABLE = pl.col("email_status").is_in(list(USABLE_EMAIL_STATUSES))


def contact_columns() -> dict[str, pl.Expr]:
    """A row of lead_people as a lead's `contact_` columns."""
    columns = {name: pl.col(name.removeprefix("contact_")) for name in CONTACT_PERSON}
    return columns | {"contact_email": pl.when(_IS_USABLE).then("email")}


def with_contacts(leads: pl.DataFrame, people: pl.DataFrame) -> pl.DataFrame:
    """`leads` with their best leader, or else with the first person that the user's file gives."""
    fitting = people.filter(pl.col("is_leader") | pl.col("source_url").is_null())
    best = (
        fitting.sort("rank").unique("lead_id", keep="first").select("lead_id", **contact_columns())
    )
    found = leads.select("lead_id").join(best, on="lead_id", how="left", maintain_order="left")
    return leads.with_columns(found.drop("lead_id").iter_columns())


@dataclass(frozen=True)
class People:
    rows: pl.DataFrame
    """As in lead_people."""
    addresses: pl.DataFrame
    """Each `lead_id`'s usable named addresses, best first, in `EMAIL_COLUMNS`."""

    @classmethod
    def read(cls, session: Session, campaign: str) -> Self:
        usable = list(map(str, USABLE_EMAIL_STATUSES))
        found = session.query(_ADDRESSES, [campaign, usable, ChoiceReason.OUTRANKED.value])
        is_dead = pl.col("email").is_in(suppressions.bounced(session, campaign))
        addresses = found.filter(~is_dead).sort("rank").select("lead_id", *EMAIL_COLUMNS)
        return cls(session.read(LEAD_PEOPLE, campaign), addresses)

    def without(self, suppressed: Blocklist) -> Self:
        """Whoever's own address or number is suppressed has said no."""
        refusing = holding(self.rows["email"], suppressed) | holding(self.rows["phone"], suppressed)
        rows = redact_frame(self.rows.filter(~refusing), suppressed, "[suppressed]")
        return type(self)(rows, redact_frame(self.addresses, suppressed, "[suppressed]"))

    def with_named_addresses(self, leads: pl.DataFrame) -> pl.DataFrame:
        """`leads` with a named address as their `email` if they have one, the contact's first."""
        if self.addresses.is_empty():
            return leads
        is_users = pl.col("corrected").list.contains("email").fill_null(False)
        best = (
            self.addresses.filter(email_kind="named")
            .join(
                leads.filter(~is_users).select("lead_id", "contact_email"),
                on="lead_id",
                maintain_order="left",
            )
            .sort(
                pl.col("no_solicitation").fill_null(False),
                pl.col("email").ne_missing(pl.col("contact_email")),
                maintain_order=True,
            )
            .unique("lead_id", keep="first")
        )
        named = leads.select("lead_id").join(best, on="lead_id", how="left", maintain_order="left")
        has_one = named["email"].is_not_null()
        return leads.with_columns(
            pl.when(~has_one).then("no_email_reason"),
            *(
                named[name].zip_with(has_one, leads[name])
                for name in EMAIL_COLUMNS
                if name in leads
            ),
        )

    def addressed(self, leads: pl.DataFrame) -> pl.DataFrame:
        """`leads` with `ADDRESSEE`, and that person's own columns of the file as `addressee_extra`.

        A general address, or none, stands for the contact. Somebody else's never does.
        """
        rows, taken = self.rows, [name.removeprefix("addressee_") for name in ADDRESSEE]
        keys = leads.select("lead_id", "email", "email_kind", "contact_name")
        owners = keys.join(
            rows.drop_nulls("email").unique(["lead_id", "email"], keep="first"),
            on=["lead_id", "email"],
            how="left",
            maintain_order="left",
        )
        # The file's other columns may describe the contact's address, which is not this row's.
        contacts = keys.join(
            rows.unique(["lead_id", "name"], keep="first").select(
                "lead_id",
                *taken,
                contact_name="name",
                extra=pl.when(pl.col("email").is_null()).then("extra"),
            ),
            on=["lead_id", "contact_name"],
            how="left",
            maintain_order="left",
        )
        is_owned = owners["name"].is_not_null()
        is_general = keys["email_kind"].ne_missing("named")
        return leads.with_columns(
            pl.when(is_owned)
            .then(owners[name])
            .when(is_general)
            .then(contacts[name])
            .alias(f"addressee_{name}")
            for name in (*taken, "extra")
        )

    def each_of(self, leads: pl.DataFrame, *, with_refusing: bool) -> pl.DataFrame:
        """A row for each person of `leads`, with their own address, and one for a lead of nobody.

        A general address goes to the first person who has none.
        """
        people = self.rows.join(leads.select("lead_id"), on="lead_id", how="semi")
        if people.is_empty():
            return self.addressed(leads)
        own = people.select("lead_id", "email").join(
            self.addresses, on=["lead_id", "email"], how="left", maintain_order="left"
        )
        people = people.select(
            "lead_id",
            "rank",
            own_phone="phone",
            addressee_extra="extra",
            **{name: pl.col(name.removeprefix("addressee_")) for name in ADDRESSEE},
            **{f"own_{name}": value for name, value in contact_columns().items()},
            **{f"own_{name}": own[name] for name in EMAIL_COLUMNS},
        ).with_columns(
            own_email=pl.when(pl.col("own_email_status").is_not_null()).then("own_email")
        )
        if not with_refusing:
            people = people.filter(pl.col("own_no_solicitation").ne_missing(True))
        is_person, has_own = pl.col("rank").is_not_null(), pl.col("own_email").is_not_null()
        is_free = (pl.col("email_kind") == "role") & ~(
            pl.col("email") == pl.col("own_email")
        ).any().over("lead_id")
        keeps = ~is_person | (
            ~has_own & ((~has_own).cum_sum().over("lead_id") == 1) & is_free.fill_null(False)
        )
        rows = leads.join(
            people.sort("rank"), on="lead_id", how="left", maintain_order="left_right"
        )
        rows = rows.with_columns(
            *(
                pl.when(keeps).then(name).otherwise(f"own_{name}").alias(name)
                for name in EMAIL_COLUMNS
            ),
            *(pl.col(f"own_{name}").alias(name) for name in CONTACT_PERSON),
            phone=pl.coalesce("own_phone", "phone"),
            phone_source_url=pl.when(pl.col("own_phone").is_null())
            .then("phone_source_url")
            .otherwise("own_contact_source_url"),
        ).with_columns(
            no_email_reason=pl.when(pl.col("email").is_null()).then(
                pl.col("no_email_reason").fill_null(NoEmailReason.NONE_PUBLISHED.value)
            )
        )
        # A chain's branches share their leaders.
        is_new = pl.col("own_email").is_null() | pl.col("own_email").is_first_distinct()
        return rows.filter(is_new).select(*leads.columns, *ADDRESSEE, "addressee_extra")
