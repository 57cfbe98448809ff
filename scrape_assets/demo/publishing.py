"""The ways in which the demo's sites publish an address. Each gives a piece of HTML."""

import base64
import codecs
import json
from urllib.parse import quote


def plain(address: str) -> str:
    return address


def mailto(address: str) -> str:
    return f'<a href="mailto:{address}">{address}</a>'


def button(address: str) -> str:
    return f'<a class="button" href="mailto:{quote(address)}?subject=Enquiry">Write to us</a>'


def entities(address: str) -> str:
    return "".join(f"&#{ord(character)};" for character in address)


def bracketed(address: str) -> str:
    return address.replace("@", " [at] ").replace(".", " [dot] ")


def parenthesised(address: str) -> str:
    return address.replace("@", "(at)")


def cloudflare(address: str) -> str:
    key = 0x5B
    code = bytes([key, *(byte ^ key for byte in address.encode())]).hex()
    return (
        f'<a href="/cdn-cgi/l/email-protection" class="__cf_email__" data-cfemail="{code}">'
        "[email&#160;protected]</a>"
    )


def concatenated(address: str) -> str:
    local, domain = address.split("@")
    return f"<script>document.write('{local}' + '@' + '{domain}');</script>"


def character_codes(address: str) -> str:
    codes = ",".join(str(ord(character)) for character in address)
    return f"<script>document.write(String.fromCharCode({codes}));</script>"


def base_64(address: str) -> str:
    return (
        f"<script>document.write(atob('{base64.b64encode(address.encode()).decode()}'));</script>"
    )


def rot13(address: str) -> str:
    return (
        f"<script>document.write('{codecs.encode(mailto(address), 'rot13')}'.replace(/[a-z]/g,"
        " c => String.fromCharCode((c.charCodeAt(0) - 84) % 26 + 97)));</script>"
    )


def backwards(address: str) -> str:
    return f'<span style="unicode-bidi:bidi-override;direction:rtl">{address[::-1]}</span>'


def with_decoy(address: str) -> str:
    return address.replace("@", '@<span style="display:none">nospam.</span>')


def split_by_markup(address: str) -> str:
    return f"<b>{address[0]}</b>{address[1:]}".replace("@", "<!-- -->@<!-- -->")


def data_attributes(address: str) -> str:
    local, domain = address.split("@")
    return f'<a href="#" class="email" data-user="{local}" data-domain="{domain}">Show address</a>'


def full_width(address: str) -> str:
    return address.replace("@", "＠")


def microdata(address: str) -> str:
    return (
        '<span itemscope itemtype="https://schema.org/LocalBusiness">'
        f'<span itemprop="email">{address}</span></span>'
    )


def json_ld(address: str, /, **details: object) -> str:
    data = {"@context": "https://schema.org", "@type": "LocalBusiness", "email": address, **details}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'
