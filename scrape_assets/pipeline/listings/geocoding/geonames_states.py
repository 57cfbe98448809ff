"""The ISO codes of GeoNames' states."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from scrape_assets.core.geonames import state_names
from scrape_assets.core.normalise.states import state_code, widest_state

_KIND_OF_STATE = re.compile(
    r"(?i)\b(?:canton|county|department|departamento|district|governorate|municipality|oblast"
    r"|parish|prefecture|province|provincia|prowincja|region|región|state|voivodeship"
    r"|województwo)\b(?: of| de)?"
)


@cache
def state_codes(country: str) -> dict[str, str]:
    """The ISO 3166-2 code for each of GeoNames' own, where their names show it."""
    names = state_names().get(country, {})
    exact = {division: _code(each, country) for division, each in names.items()}
    codes = {
        division: exact[division] or _code((_KIND_OF_STATE.sub("", n) for n in each), country)
        for division, each in names.items()
    }
    # "Sofia Province" must not pass for the city of Sofia, which is a state too.
    takers, exact_takers = Counter(codes.values()), Counter(exact.values())
    return {
        division: widest_state(code)
        for division, code in codes.items()
        if code and (takers[code] == 1 or (exact[division] and exact_takers[code] == 1))
    }


def _code(names: Iterable[str], country: str) -> str | None:
    """The code that the names agree on."""
    codes = [code for name in names if (code := state_code(name, country))]
    return codes[0] if len(set(map(widest_state, codes))) == 1 else None
