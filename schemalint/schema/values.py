"""JSON values: their types, equality, copies and limits."""

import json
from collections.abc import Callable, Hashable, Iterable, Mapping
from enum import Enum
from json.encoder import encode_basestring
from typing import Any

from schemalint.errors import LimitExceeded

Json = Any
Object = dict[str, Any]
Schema = Object | bool

MAX_DEPTH = 100
"""Levels of subschemas in a schema, and of containers in a value."""
MAX_NODES = 500_000
"""Subschemas in one schema."""
_LARGEST_NUMBER = 10**309

_TYPE_NAMES: dict[type, str] = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}


def too_deep() -> LimitExceeded:
    return LimitExceeded(f"The input is nested more than {MAX_DEPTH} levels deep, or contains itself.")


def too_large() -> LimitExceeded:
    return LimitExceeded(f"The schema has more than {MAX_NODES:,} subschemas.")


def is_number(value: Json) -> bool:
    """True for what JSON can carry: no booleans, NaN or infinities."""
    return (type(value) is int or type(value) is float) and -_LARGEST_NUMBER < value < _LARGEST_NUMBER


def is_json(value: Json, depth: int = 0) -> bool:
    """Whether a value is made of JSON's own types alone."""
    kind = type(value)
    if kind is str or kind is bool or value is None:
        return True
    if kind is int or kind is float:
        return bool(-_LARGEST_NUMBER < value < _LARGEST_NUMBER)
    if depth > MAX_DEPTH:
        raise too_deep()
    if kind is list:
        for item in value:
            if type(item) is not str and not is_json(item, depth + 1):
                return False
        return True
    if kind is not dict:
        return False
    for key, item in value.items():
        if type(key) is not str or (type(item) is not str and not is_json(item, depth + 1)):
            return False
    return True


def to_plain(value: Json, depth: int = 0) -> Json:
    """A copy in which tuples, enumerations and subclasses have become JSON's own types."""
    if depth > 3 * MAX_DEPTH:
        raise too_deep()
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, Mapping):
        return {to_plain(key): to_plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_plain(item, depth + 1) for item in value]
    for base in (bool, str, int, float):
        if isinstance(value, base):
            return base(value)
    return value


def copy(value: Json) -> Json:
    if type(value) is not list and type(value) is not dict:
        return value
    copied = value.copy()
    for step in value if type(value) is dict else range(len(value)):
        if type(value[step]) is not str:
            copied[step] = copy(value[step])
    return copied


def type_of(value: Json) -> str:
    """The narrowest JSON Schema type of a value."""
    if type(value) is float and value.is_integer():
        return "integer"
    return _TYPE_NAMES.get(type(value)) or type(value).__name__


def has_type(value: Json, types: Iterable[str]) -> bool:
    actual = type_of(value)
    return actual in types or (actual == "integer" and "number" in types)


def identity(value: Json) -> Hashable:
    """A key under which values are equal as in JSON: 1 equals 1.0, and true equals neither."""
    if isinstance(value, bool):
        return ("boolean", value)
    if isinstance(value, list):
        return ("array", *map(identity, value))
    if isinstance(value, dict):
        return frozenset((key, identity(item)) for key, item in value.items())
    key: Hashable = value
    return key


to_text = json.JSONEncoder(ensure_ascii=False).encode
to_compact_text = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode

_SCALAR_TEXT: dict[type, Callable[[Any], str]] = {
    str: encode_basestring,
    int: repr,
    bool: lambda flag: "true" if flag else "false",
}
"""The encoder takes up to a microsecond to set up, and names and defaults are mostly these."""


def show(value: Json, width: int = 60) -> str:
    """A value as short JSON text, for a message."""
    try:
        text = _SCALAR_TEXT.get(type(value), to_text)(value)
    except (TypeError, ValueError, RecursionError):
        return f"a Python {type(value).__name__}"
    return text if len(text) <= width else text[: width - 3] + "..."


def compact_size(value: Json) -> int:
    """The bytes of a value as JSON without spaces."""
    return len(to_compact_text(value).encode(errors="replace"))


def to_bytes(value: Json) -> bytes:
    """Compact JSON for the wire. Half of a surrogate pair stays the escape that it came as."""
    return to_compact_text(value).encode(errors="backslashreplace")


def from_text(text: str) -> Json:
    """Parse JSON text that a model wrote. Raises ValueError, with a reason fit for the model."""
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise ValueError(f"it is nested more than {MAX_DEPTH} levels deep") from None


def _without_duplicates(pairs: list[tuple[str, Json]]) -> Object:
    result: Object = {}
    for key, value in pairs:
        if key in result:
            raise ValueError(f"the key {show(key)} appears twice")
        result[key] = value
    return result


_DECODER = json.JSONDecoder(object_pairs_hook=_without_duplicates)


def unused_name(wanted: str, taken: Iterable[str], width: int = 1000) -> str:
    """`wanted`, numbered if need be, in at most `width` characters."""
    name, number = wanted[:width], 1
    while name in taken:
        number += 1
        name = f"{wanted[: width - len(str(number)) - 1]}_{number}"
    return name
