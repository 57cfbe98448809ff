"""Invented listings with known truth: lone businesses, chains, malls and clinics."""

import random
from collections.abc import Iterator
from itertools import count

Row = dict[str, object]

SHAPES = {
    "campaign": (
        "name",
        "address",
        "city",
        "postcode",
        "phone",
        "website",
        "latitude",
        "longitude",
    ),
    "guide": ("name", "address", "city", "phone"),
    "map": ("name", "latitude", "longitude"),
}
_SYLLABLES = """ba bel bri cor da del el fen gar hal is jo ka kin lo lun mar mo nel nor ol pa pen
    qui ra ros sa sel ta tor ul va ven wil yar zan""".split()  # noqa: SIM905
_TRADES = (
    *("Bakery", "Cafe", "Dental", "Plumbing", "Florist", "Pizza", "Books", "Fitness", "Salon"),
    *("Garage", "Restaurant", "Hotel", "Opticians", "Tailors", "Roofing", "Pharmacy", "Bar"),
    *("Vets", "Printing", "Locksmiths"),
)
_ADJECTIVES = ("Golden", "Blue", "Royal", "Green", "Little", "Old", "Happy", "Silver", "Grand")
_GIVEN_NAMES = ("Ann", "Ben", "Carla", "Elena", "Femi", "Hugo", "Ines", "Jon", "Maria", "Mario")
_DEPARTMENTS = ("Cardiology", "Dermatology", "Pediatrics", "Imaging", "Pharmacy", "Nutrition")
_STREET_TYPES = {"Street": "St", "Road": "Rd.", "Avenue": "Ave", "Lane": "Ln", "Drive": "Dr"}
_BUSINESSES_A_TOWN = 2_000
_TOWN_DEGREES = 0.03


class Listings:
    """`rows` gives each listing an "id" and, as "truth", the number of its business."""

    def __init__(
        self, size: int, *, shape: str = "campaign", chain: int = 0, seed: int = 1
    ) -> None:
        self.size, self.fields, self.chain = size, SHAPES[shape], chain
        self.random = random.Random(seed)
        self.phones = count(2_012_000_000, 7)
        self.streets = [self._word(2) for _ in range(300)]
        self.towns = [
            (self._word(3), 10_000 + 20 * n, 30 + n // 40 * 0.5, -110 + n % 40 * 0.5)
            for n in range(3 + size // _BUSINESSES_A_TOWN)
        ]

    def rows(self) -> Iterator[Row]:
        ids = count()
        for truth, business in enumerate(self._businesses()):
            for copy in range(self.random.choices((1, 2, 3), (75, 20, 5))[0]):
                if (identifier := next(ids)) == self.size:
                    return
                listed = self._retold(business) if copy else business
                yield {"id": identifier, "truth": truth} | {f: listed[f] for f in self.fields}

    def _businesses(self) -> Iterator[Row]:
        yield from self._chain(self.chain)
        while True:
            kind = self.random.random()
            if kind < 0.01:
                yield from self._chain(self.random.randint(2, 12))
            elif kind < 0.02:
                yield from self._mall()
            elif kind < 0.03:
                yield from self._clinic()
            else:
                yield self._business()

    def _word(self, syllables: int) -> str:
        return "".join(self.random.choices(_SYLLABLES, k=syllables)).title()

    def _business(self) -> Row:
        pick, word = self.random.choice, self._word(3)
        first = pick(("", "", f"{pick(_ADJECTIVES)} ", f"{self._word(2)} & ", f"{self._word(2)} "))
        name = f"{first}{word} {pick(_TRADES)}"
        own_site = f"https://www.{word}{self.random.randrange(10**6)}.example/".lower()
        website = pick((own_site, own_site, f"https://www.facebook.com/{word}", None))
        return {"name": name, "website": website, **self._place()}

    def _place(self) -> Row:
        town, postcode, latitude, longitude = self.random.choice(self.towns)
        north, east = self.random.random(), self.random.random()
        street = f"{self.random.choice(self.streets)} {self.random.choice(list(_STREET_TYPES))}"
        return {
            "address": f"{self.random.randint(1, 2_000)} {street}",
            "city": town,
            "postcode": str(postcode + int(north * 4) * 4 + int(east * 4)),
            "latitude": latitude + north * _TOWN_DEGREES,
            "longitude": longitude + east * _TOWN_DEGREES,
            "phone": f"+1{next(self.phones)}",
        }

    def _chain(self, branches: int) -> Iterator[Row]:
        """Half of all chains give the head office's phone for every branch."""
        head = self._business()
        shared = ("name", "website", "phone")[: self.random.choice((2, 3)) if branches < 99 else 3]
        for _ in range(branches):
            yield self._place() | {field: head[field] for field in shared}

    def _mall(self) -> Iterator[Row]:
        """Some tenants give the mall's phone and site, and some add its name to theirs."""
        title = f"{self._word(3)} {self.random.choice(('Mall', 'Point', 'Shopping Centre'))}"
        mall = self._business() | {"name": title}
        yield mall
        for unit in range(1, self.random.randint(4, 15)):
            own = self._business()
            tenant = mall | {"name": own["name"]}
            if self.random.random() < 0.7:
                tenant |= {"phone": own["phone"], "website": own["website"]}
            if self.random.random() < 0.3:
                tenant["name"] = f"{own['name']} {title}"
            if self.random.random() < 0.5:
                tenant["address"] = f"{mall['address']}, Unit {unit}"
            yield tenant

    def _clinic(self) -> Iterator[Row]:
        """Doctors and departments behind one switchboard and one website."""
        title = f"{self._word(3)} {self.random.choice(('Clinic', 'Health', 'Medical Centre'))}"
        clinic = self._business() | {"name": title}
        yield clinic
        pattern = self.random.choice(("Dr. {}", "{}, MD", title + " - {}", "{} - " + title))
        family = self._word(3)
        for given in self.random.sample(_GIVEN_NAMES, self.random.randint(2, 6)):
            person = f"{given} {self.random.choice((family, self._word(3)))}"
            yield clinic | {"name": pattern.format(person)}
        for department in self.random.sample(_DEPARTMENTS, self.random.randint(0, 3)):
            yield clinic | {"name": f"{title} {department}"}

    def _retold(self, business: Row) -> Row:
        """The business as another source has it."""
        chance, row = self.random.random, dict(business)
        row["name"] = self._renamed(str(row["name"]), str(row["city"]))
        address = str(row["address"])
        for full, short in _STREET_TYPES.items():
            address = address.replace(full, short)
        row["address"] = address if chance() < 0.6 else row["address"]
        digits = str(row["phone"])[2:] if chance() < 0.9 else str(next(self.phones))
        row["phone"] = f"({digits[:3]}) {digits[3:6]}-{digits[6:]}"
        for axis in ("latitude", "longitude"):
            row[axis] = float(str(row[axis])) + self.random.gauss(0, 0.0002)
        for field, share in (
            ("phone", 0.2),
            ("website", 0.3),
            ("postcode", 0.3),
            ("address", 0.05),
        ):
            if chance() < share:
                row[field] = None
        if "address" in self.fields and chance() < 0.2:
            row["latitude"] = row["longitude"] = None
        return row

    def _renamed(self, name: str, town: str) -> str:
        words, slip = name.split(), self.random.randrange(1, len(name) - 1)
        return self.random.choice(
            (
                name,
                name,
                name.upper(),
                f"{name} LLC",
                f"The {name}",
                f"{name} {town}",
                name.replace("&", "and").replace("e", "é", 1),
                name[:slip] + name[slip + 1 :],
                name[:slip] + name[slip + 1] + name[slip] + name[slip + 2 :],
                " ".join(words[-1:] + words[:-1]),
            )
        )
