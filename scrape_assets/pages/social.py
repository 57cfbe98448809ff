"""The social profiles that a page links to."""

import re
from collections.abc import Iterable

from scrape_assets.pages.keywords import any_of, words

MAX_PROFILES = 20

_HANDLE = r"[\w.%-]{2,100}"
# What a profile's path looks like on each network. Posts and share buttons do not fit.
_PATHS = {
    "facebook.com": rf"profile\.php\?id=\d+|(?:pages|people)/{_HANDLE}/\d+|(?:p|groups)/{_HANDLE}"
    rf"|{_HANDLE}(?=/(?:about|reviews))|{_HANDLE}",
    "instagram.com": _HANDLE,
    "x.com": r"@?\w{2,15}",
    "linkedin.com": rf"(?:company|in|school|showcase)/{_HANDLE}",
    "youtube.com": rf"(?:channel/|user/|c/|@)?{_HANDLE}",
    "tiktok.com": f"@{_HANDLE}",
    "threads.net": f"@{_HANDLE}",
    "threads.com": f"@{_HANDLE}",
    "pinterest.com": _HANDLE,
    "xing.com": f"(?:profile|companies|pages)/{_HANDLE}",
    "bsky.app": f"profile/{_HANDLE}",
    "vk.com": _HANDLE,
    "t.me": _HANDLE,
}
_ALIASES = {"twitter.com": "x.com", "fb.com": "facebook.com", "fb.me": "facebook.com"}
_PROFILES = {
    network: re.compile(rf"({path})(?:/about|/reviews|/videos|/featured|/posts)?/?(?:[?&#]|$)")
    for network, path in _PATHS.items()
}
_NETWORK = re.compile(
    rf"(?:https?:)?//(?:[\w-]{{1,10}}\.)?({any_of([*_PATHS, *_ALIASES])})/(?:#!/)?", re.IGNORECASE
)
# The networks' own pages, and the profiles that site builders leave in their templates.
_NOT_A_BUSINESS = words("""
    share sharer intent home login dialog plugins tr watch embed playlist results search explore
    hashtag policy policies privacy legal help about settings pages groups events pin i
    facebook instagram twitter youtube linkedin pinterest username yourpage yourusername
    wix wixstudio wix-com shopify squarespace weebly wordpress wordpresscom godaddy jimdo webflow
    envato themeforest elementor elegantthemes qodeinteractive
""")


def social_profiles(urls: Iterable[str]) -> list[str]:
    """The profiles among `urls`, each once and in one spelling."""
    profiles: dict[str, str] = {}
    for url in urls:
        if not (host := _NETWORK.match(url)):
            continue
        network = _ALIASES.get(host[1].lower(), host[1].lower())
        found = _PROFILES[network].match(url, host.end()) if network in _PROFILES else None
        if not found:
            continue
        handle = found[1].rpartition("/")[2].lstrip("@").lower()
        if handle not in _NOT_A_BUSINESS and not handle.endswith(".php"):
            profile = f"https://{network}/{found[1]}"
            profiles.setdefault(profile.lower(), profile)
    return list(profiles.values())[:MAX_PROFILES]
