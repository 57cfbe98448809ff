"""Pydantic's errors in plain words, which read well after a key and under a form's field."""

from collections.abc import Mapping
from typing import Any

_PLAIN = {
    "missing": "is needed",
    "extra_forbidden": "unknown key",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "too_short": "needs at least {min_length}",
    "too_long": "takes at most {max_length}",
    "string_too_short": "needs at least {min_length} characters",
    "string_too_long": "must be at most {max_length} characters long",
    "string_pattern_mismatch": "holds characters that are not allowed, or is too long or empty",
    **dict.fromkeys(("enum", "literal_error"), "must be {expected}"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "must be a whole number"),
    "int_parsing_size": "is too large",
    **dict.fromkeys(("float_type", "float_parsing", "finite_number"), "must be a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "must be true or false"),
    **dict.fromkeys(("list_type", "tuple_type"), "must be a list"),
    **dict.fromkeys(
        ("dict_type", "model_type", "model_attributes_type"), "must be keys and values"
    ),
    "string_type": "must be text",
    "path_type": "must be a file's path",
}


def plain_problem(error: Mapping[str, Any]) -> str:
    """What is wrong, from one of a `ValidationError`'s errors."""
    limits = error.get("ctx", {})
    if error["type"].endswith("too_short") and limits["min_length"] == 1:
        return "must not be empty"
    if wording := _PLAIN.get(error["type"]):
        return wording.format_map({key: _shown(limit) for key, limit in limits.items()})
    message: str = error["msg"]
    return message.removeprefix("Value error, ").replace("Input should", "must", 1)


def _shown(limit: object) -> str:
    return f"{limit:,.12g}" if isinstance(limit, int | float) else str(limit)
