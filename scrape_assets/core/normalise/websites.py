"""The web addresses in a cell."""

import re
from ipaddress import ip_address
from urllib.parse import parse_qs, quote, unquote, urlsplit

from scrape_assets.core.urls import ascii_host

INVALID = "website is not a web address"

_LABEL = r"[a-z0-9_](?:[a-z0-9_-]{0,61}[a-z0-9])?"
_HOST = re.compile(rf"(?:{_LABEL}\.){{1,20}}(?:[a-z]{{2,24}}|xn--[a-z0-9-]{{2,59}})")
# Most listed addresses need only a scheme, lower case, a slash, or their campaign tags cut off.
_PLAIN = re.compile(
    rf"(https?://)?({_HOST.pattern})(/(?:[\w/.~-]*[\w/])?)?(?:\?utm_\w+=[\w%+-]*(?:&utm_\w+=[\w%+-]*)*)?",
    re.IGNORECASE | re.ASCII,
)
_SCHEME = re.compile(r"(?i)^(?:(?:h?tt?p(s?))(?::[/\\]*|;?//)|//)+")
_OTHER_SCHEME = re.compile(r"(?i)[a-z][a-z0-9+-]*:(?![0-9]+(?:[/?#]|$))")
_SEPARATOR = re.compile(
    r"(?i)[\n\r\t]|:::| [|/] |[,;|] "
    r"|[,;| ](?=https?://|www\.|"
    r"(?:[\w-]{1,63}\.){1,5}(?!s?html?\b|php\b|aspx?\b|jsp\b|pdf\b)[a-z]{2,24}(?:[/,;| ]|$))"
)
_LINK = re.compile(r"""(?i)(?:^=HYPERLINK\(["']|href=["']|\]\()([^"')]+)""")
_TRACKING = re.compile(
    r"(?i)(?:utm_\w*|[a-z]{1,3}clid|[gw]braid|gclsrc|gad_\w+|mc_[ce]id|igsh(?:id)?|mibextid|srsltid"
    r"|_ga|_gl|_hs\w+|hsa_\w+|mkt_tok|(?:pk|mtm)_\w+|wt\.mc_id|y_source"
    r"|__tn__|__cft__\S*|fref|ref_src)(?:=|$)"
)
_WRAPPER = re.compile(
    r"(?i)(?:(?:https?://)?(?:www\.)?google\.[a-z.]{2,6})?/url\?"
    r"|(?:https?://)?(?:lm?\.(?:facebook|instagram)\.com/(?:l\.php)?|(?:www\.)?youtube\.com/redirect"
    r"|(?:www\.)?yelp\.[a-z.]{2,6}/biz_redir|[\w.]+\.safelinks\.protection\.outlook\.com/)\?"
)
_LONGEST_URL = 2048
_URL_SAFE = "/%:@!$&'()*+,;=?~[]"


def read_websites(cell: str) -> tuple[list[str], str | None]:
    """The addresses in `cell`, normalised, and why any other was left out."""
    plain = _PLAIN.fullmatch(cell)
    if plain and len(cell) < 254:
        return [f"{plain[1] or 'http://'}{plain[2]}".lower() + (plain[3] or "/")], None
    urls = [normalise_url(entry) for entry in entries_of(cell)]
    return list(dict.fromkeys(filter(None, urls))), None if all(urls) else INVALID


def entries_of(cell: str) -> list[str]:
    """The addresses in `cell`, as they are written."""
    return [entry for entry in _LINK.findall(cell) or _SEPARATOR.split(cell) if entry.strip(" ,;|")]


def normalise_url(text: str) -> str | None:
    """An absolute http(s) URL without wrapper, tracking, login or fragment; None if it is none."""
    if len(text) > _LONGEST_URL:
        return None
    text = _unwrapped(text.strip().lstrip("<[(\"'").rstrip(">]\"',;|. ").replace("&amp;", "&"))
    scheme = _SCHEME.match(text)
    if not scheme and (_OTHER_SCHEME.match(text) or "@" in text.partition("/")[0]):
        return None
    secure = bool(scheme and scheme[1])
    try:
        parts = urlsplit("//" + _SCHEME.sub("", text).replace("\\", "/"))
        host = _host(parts.hostname or "", has_scheme=bool(scheme))
        port = "" if parts.port in (None, 443 if secure else 80) else f":{parts.port}"
        query = "&".join(p for p in parts.query.split("&") if p and not _TRACKING.match(p))
        target = quote((parts.path or "/") + (f"?{query}" if query else ""), safe=_URL_SAFE)
    except ValueError:
        return None
    # Closing punctuation goes whether or not a fragment or a tracking tag followed it.
    target = target.rstrip("]',;.?&")
    url = f"{'https' if secure else 'http'}://{host}{port}{target}"
    return url if len(url) <= _LONGEST_URL else None


def _unwrapped(text: str) -> str:
    while wrapper := _WRAPPER.match(text):
        fields = parse_qs(text[wrapper.end() :].replace("+", "%2B"))
        target = next((fields[key][0] for key in ("url", "q", "u") if key in fields), None)
        if target is None:
            break
        text = target
    return unquote(text) if text.lower().startswith(("http%3a", "https%3a")) else text


def _host(name: str, *, has_scheme: bool) -> str:
    host = ascii_host(name.rstrip("."))
    if (_HOST.fullmatch(host) and len(host) < 254) or (host == "localhost" and has_scheme):
        return host
    if "%" in host:
        raise ValueError("an address with a zone is one machine's own")
    address = ip_address(host)
    return f"[{address}]" if address.version == 6 else str(address)
