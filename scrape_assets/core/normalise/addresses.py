"""Street addresses and postcodes."""

import polars as pl

_NUMBER_FIRST = ("AU", "CA", "FR", "GB", "IE", "IN", "LU", "MY", "NZ", "PH", "SG", "US", "ZA")
# Countries whose postcodes have a fixed number of digits and may start with a zero.
_POSTCODE_DIGITS = {
    **dict.fromkeys(("AU", "NO", "NZ", "PH", "ZA"), 4),
    **dict.fromkeys(("DE", "DZ", "ES", "FI", "FR", "IT", "KR", "LT", "MX", "MY"), 5),
    **dict.fromkeys(("PR", "SK", "TR", "UA", "US"), 5),
    **dict.fromkeys(("CN", "CO", "RO", "SG"), 6),
    "JP": 7,
    "BR": 8,
}
_CITY = r"(?<city>\p{L}[^,0-9]*?)"
_COUNTRY = r"(?:, [^,0-9]+)?$"
_LETTERED_POSTCODE = r"[A-Z]{1,2}[0-9][A-Z0-9]? ?[0-9][A-Z]{2}|[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9]"
# The ends of one-line addresses, as North America and Australia, Britain, and Europe write them.
_ENDINGS = (
    rf", {_CITY},? (?<state>[A-Z]{{2}}|NSW|VIC|QLD|TAS|ACT),? "
    rf"(?<postcode>[0-9]{{5}}(?:-[0-9]{{4}})?|[0-9]{{4}}|{_LETTERED_POSTCODE}){_COUNTRY}",
    rf", {_CITY},? (?<postcode>{_LETTERED_POSTCODE}){_COUNTRY}",
    r"[0-9][a-zA-Z]?, (?:[A-Z]{1,2}-)?"
    r"(?<postcode>[0-9]{4} ?[A-Z]{2}|[0-9]{4,5}|[0-9]{3} [0-9]{2}|[0-9]{2,4}-[0-9]{3})"
    rf" {_CITY}{_COUNTRY}",
    rf"^[0-9][^,]*, (?<postcode>[0-9]{{5}}) {_CITY}{_COUNTRY}",
)


# In "Suite 4, 1200 Main Street", the number is no postcode.
_ENDS_IN_STREET = (
    r"(?i), [0-9]+ [^,0-9]*\b(?:st|street|rd|road|ave|avenue|blvd|boulevard|dr|drive|ln|lane|way"
    r"|hwy|highway|pkwy|parkway|ct|court|pl|place|broadway|[nsew]|[ns][ew])\.?(?:, [^,0-9]+)?$"
)


def tidy_address(text: pl.Expr) -> pl.Expr:
    """The address on one line, with single commas between its parts."""
    parted = text.str.replace_all(r"\s*(?:[\r\n]|<br ?/?>|,\s)[\s,]*", ", ")
    return parted.str.replace_all(r"\s{2,}|[\s&&[^ ]]", " ").str.strip_chars(", ").replace("", None)


def with_house_number(street: pl.Expr, number: pl.Expr, country: pl.Expr) -> pl.Expr:
    """`street` with `number` where the country puts it, unless it is there already."""
    padded = pl.concat_str(pl.lit(" "), street.str.replace_all(",", " "), pl.lit(" "))
    present = padded.str.contains(pl.concat_str(pl.lit(" "), number, pl.lit(" ")), literal=True)
    head = street.str.extract(r"^([^,]*)")
    rest = street.str.extract(r"^[^,]*(.*)")
    return (
        pl.when(number.is_null() | present)
        .then(street)
        .when(country.is_in(_NUMBER_FIRST))
        .then(pl.concat_str(number, pl.lit(" "), street))
        .otherwise(pl.concat_str(head, pl.lit(" "), number, rest))
    )


def country_name(address: pl.Expr) -> pl.Expr:
    """The last part of a one-line address, if it follows a postcode and so is no town or state."""
    postcode = rf"[0-9]{{4}}|[0-9]{{3}} [0-9]{{2}}|[0-9]{{2}}-[0-9]{{3}}|{_LETTERED_POSTCODE}"
    name = address.str.extract(rf",[^,]*(?:{postcode})[^,]*, ([^,0-9]{{4,}}|USA|UK)$")
    return pl.when(~address.str.contains(_ENDS_IN_STREET) & (name != "Georgia")).then(name)


def fill_from_address(rows: pl.DataFrame) -> pl.DataFrame:
    """Take a blank city, state and postcode from the end of a one-line address."""
    incomplete = pl.col("city").is_null() | pl.col("postcode").is_null()
    worth_reading = incomplete & ~pl.col("address").str.contains(_ENDS_IN_STREET)
    addresses = rows.select(pl.when(worth_reading).then("address")).to_series()
    for ending in _ENDINGS if addresses.str.contains(",").any() else ():
        found = addresses.str.extract_groups(ending).struct.unnest()
        rows = rows.with_columns(pl.col(part.name).fill_null(part) for part in found)
    return rows


def split_postcode_from_city(rows: pl.DataFrame) -> pl.DataFrame:
    """Split `01067 Dresden`, as a column such as "PLZ/Ort" holds it."""
    pattern = r"^(?:[A-Z]{1,2}-)?([0-9]{4} ?[A-Z]{2}|[0-9]{4,5}) (\p{L}.*)$"
    postcode, city = (pl.col("city").str.extract(pattern, group) for group in (1, 2))
    return rows.with_columns(
        postcode=pl.coalesce("postcode", postcode), city=pl.coalesce(city, "city")
    )


def tidy_postcode(text: pl.Expr, country: pl.Expr) -> pl.Expr:
    """Upper case, with the leading zeros that a spreadsheet dropped put back."""
    code = text.str.to_uppercase().str.replace(r"^'?([0-9]+)(?:[.,]0+)?$", "${1}")
    digits = country.replace_strict(_POSTCODE_DIGITS, default=0, return_dtype=pl.UInt32)
    return (
        pl.when(code.str.contains(r"^[0-9]{3,}$"))
        .then(code.str.zfill(digits))
        .when(country.is_in(["GB", "CA"]) & code.str.contains(rf"^(?:{_LETTERED_POSTCODE})$"))
        .then(code.str.replace(r" ?(...)$", " ${1}"))
        .otherwise(code)
    )
