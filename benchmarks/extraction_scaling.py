"""Shows that extraction time grows no faster than the page, whatever the page holds.

    python -m benchmarks.extraction_scaling [--kilobytes N]

Each kind of content is repeated to N KB and to four times that. Linear time gives a ratio of 4
(less where a stated limit is reached) and quadratic time gives 16.
"""

import argparse
import sys
import time

from scrape_assets import extract_contacts

GROWTH = 4
MAX_RATIO = 8

# An opening, and the unit that is repeated after it.
CONTENT = {
    "prose": ("", "<p>We bake at dawn and deliver (by bicycle) until noon.</p>\n"),
    "inline image": ('<img src="data:image/png;base64,', "QUJD"),
    "runs of a@": ("", "a@"),
    "addresses": ("", "jo@acme.example "),
    "spelled signs": ("", "jo at acme dot a [at] "),
    "spaced letters": ("", "a b c @ d e f g h "),
    "style rules": ("<style>", '.a:after{content:"jo@acme.example"}content:"@'),
    "bars": ("", "030 | 12 [030] "),
    "digits": ("", "1"),
    "phone numbers": ("", "Tel 020 7946 0018, "),
    "deep nesting": ("", "<div><span>"),
    "open tags": ("", "<a href="),
    "open quotes": ("", '<a href=\'mailto:a" b="'),
    "open comments": ("", "<!--<script>"),
    "references": ("", "&#64;&#"),
    "links": ("", '<a href="/contact">Contact</a>'),
    "small scripts": ("", "<script>a='jo'+'@'+b</script>"),
    "one script": ("<script>", '"jo@acme.example",'),
    "nested JSON-LD": ('<script type="application/ld+json">', '{"a":['),
}


def cpu_seconds(opening: str, unit: str, size: int) -> float:
    html = (opening + unit * (size // len(unit))).encode()
    times = []
    for _ in range(3):
        start = time.process_time()
        extract_contacts(html, url="https://acme.example/", region="GB")
        times.append(time.process_time() - start)
    return min(times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kilobytes", type=int, default=500)
    size = parser.parse_args().kilobytes * 1000
    print(f"CPU ms, best of 3, at {size // 1000} KB and {GROWTH}x. Target: a ratio < {MAX_RATIO}")
    worst = 0.0
    for name, (opening, unit) in CONTENT.items():
        small, large = (cpu_seconds(opening, unit, each) for each in (size, GROWTH * size))
        worst = max(worst, large / small)
        print(f"{name:<16}{1000 * small:8.1f}{1000 * large:9.1f}   ratio {large / small:.1f}")
    return int(worst >= MAX_RATIO)


if __name__ == "__main__":
    sys.exit(main())
