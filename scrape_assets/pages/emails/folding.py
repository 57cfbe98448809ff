"""Constant folding for JavaScript: finds the strings that a script builds, without running it.

Only literals, variables set from them, `+` and a few pure string functions are understood. There
are no loops, calls or conditions, and every value is bounded.
"""

import re
from urllib.parse import unquote

from scrape_assets.pages.emails.encodings import from_base64, js_unescape

_MAX_VALUE = 2_000
_MAX_DEPTH = 8
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|$)"""
    r"""|("(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`[^`]*+`?"""
    r"""|(?<=\()/[^/\n]{1,40}/g?|(?:window\.|String\.)?[\w$]+|\+=|[=!]=+|\S)""",
    re.DOTALL,
)
_PLACE_IN_TEMPLATE = re.compile(r"\$\{\s*(\w+)\s*\}")
_UNKNOWN = "\x00"
"""Stands for a part that only running the script would give, so that no address spans it."""

_Value = str | list[str]


def folded_strings(code: str) -> list[str]:
    """Each string that `code` writes or passes on, and the last value of each variable."""
    return _Folder(code).fold()


class _Folder:
    def __init__(self, code: str) -> None:
        self._tokens = [word for word in _TOKEN.findall(code) if word]
        self._next = 0
        self._variables: dict[str, _Value] = {}
        self._used: set[str] = set()

    def fold(self) -> list[str]:
        strings: list[str] = []
        written = ""
        while word := self._peek():
            if self._peek(1) in ("=", "+=") and word.replace("$", "_").isidentifier():
                self._assign(word, strings)
            elif word in ("write", "writeln") and self._peek(1) == "(":
                self._next += 2
                written = (written + _text(self._sum(0)))[-4 * _MAX_VALUE :]
            elif word[0] in "\"'`[" or word in self._variables or _is_function(word):
                strings.append(_text(self._sum(0)))
            else:
                self._next += 1
        # A variable that went into a longer string may hold only the start of an address.
        unused = [value for name, value in self._variables.items() if name not in self._used]
        return [*strings, written, *map(_text, unused)]

    def _assign(self, name: str, strings: list[str]) -> None:
        adds = self._peek(1) == "+="
        self._next += 2
        value = self._sum(0)
        old = _text(self._variables.get(name, ""))
        if not adds and name not in self._used:
            strings.append(old)
        self._variables[name] = (old + _text(value))[:_MAX_VALUE] if adds else value
        self._used.discard(name)

    def _peek(self, ahead: int = 0) -> str:
        index = self._next + ahead
        return str(self._tokens[index]) if index < len(self._tokens) else ""

    def _take(self, word: str) -> bool:
        is_next = self._peek() == word
        self._next += is_next
        return is_next

    def _sum(self, depth: int) -> _Value:
        value = self._term(depth)
        while self._take("+"):
            value = (_text(value) + _text(self._term(depth)))[:_MAX_VALUE]
        return value

    def _list(self, closing: str, depth: int) -> list[str]:
        items = []
        while self._peek() and not self._take(closing):
            items.append(_text(self._sum(depth + 1)))
            if not self._take(",") and self._peek() != closing:
                break
        return items

    def _term(self, depth: int) -> _Value:
        word = self._peek()
        self._next += 1
        if not word or depth > _MAX_DEPTH:
            return _UNKNOWN
        value = self._operand(word, depth)
        if isinstance(value, list) and self._peek() == "[" and self._peek(2) == "]":
            value = {str(index): item for index, item in enumerate(value)}.get(
                self._peek(1), _UNKNOWN
            )
            self._next += 3
        while (
            self._peek() == "." and self._peek(2) == "(" and not self._peek(1).startswith("write")
        ):
            name = self._peek(1)
            self._next += 3
            arguments = self._list(")", depth)
            if name not in ("split", "reverse", "join", "replace", "replaceAll", "concat"):
                # The arguments of another call may be the strings that matter.
                return _UNKNOWN.join(["", *arguments, ""])[:_MAX_VALUE]
            value = _method(value, name, arguments)
        return value

    def _operand(self, word: str, depth: int) -> _Value:
        if word[0] in "\"'":
            return js_unescape(word[1:-1])
        if word[0] == "`":
            return _PLACE_IN_TEMPLATE.sub(lambda x: _text(self._read(x[1])), word[1:-1])[
                :_MAX_VALUE
            ]
        if word[0] == "/":
            return word.rstrip("g")[1:-1].replace("\\", "")
        if word == "new" and self._take("Array") and self._take("("):
            return self._list(")", depth)
        if word in ("[", "("):
            items = self._list("]" if word == "[" else ")", depth)
            return items if word == "[" else "".join(items[-1:])
        if _is_function(word) and self._take("("):
            return _function(word.rpartition(".")[2], self._list(")", depth))
        return word if word[0].isdigit() else self._read(word)

    def _read(self, name: str) -> _Value:
        self._used.add(name)
        return self._variables.get(name, _UNKNOWN)


def _text(value: _Value) -> str:
    return value if isinstance(value, str) else ",".join(value)[:_MAX_VALUE]


def _is_function(word: str) -> bool:
    return word.rpartition(".")[2] in ("fromCharCode", "atob", "unescape", "decodeURIComponent")


def _function(name: str, arguments: list[str]) -> str:
    if name == "fromCharCode":
        try:
            return "".join(chr(int(each, 0)) for each in arguments)
        except (ValueError, OverflowError):
            return _UNKNOWN
    text = "".join(arguments[:1])
    return from_base64(text) or _UNKNOWN if name == "atob" else unquote(text)


def _method(value: _Value, name: str, arguments: list[str]) -> _Value:
    first, second = (each[:100] for each in [*arguments, "", ""][:2])
    if isinstance(value, list):
        if name == "join":
            return (first if arguments else ",").join(value[:_MAX_VALUE])[:_MAX_VALUE]
        return value[::-1] if name == "reverse" else _UNKNOWN
    if name == "split":
        return value.split(first) if first else list(value)
    if name == "concat":
        return "".join([value, *arguments])[:_MAX_VALUE]
    return value.replace(first, second)[:_MAX_VALUE] if first else _UNKNOWN
