"""JSON taken apart one level at a time, so that what a request repeats of earlier ones need not be parsed."""

import json
from collections.abc import Iterable, Mapping

import msgspec

from schemalint.schema.values import to_bytes

_OBJECT = msgspec.json.Decoder(dict[str, msgspec.Raw])
_ARRAY = msgspec.json.Decoder(list[msgspec.Raw])


def members_of(text: bytes) -> dict[str, bytes]:
    """Raises ValueError unless it is a JSON object."""
    try:
        return {key: bytes(value) for key, value in _OBJECT.decode(text).items()}
    except msgspec.ValidationError:
        raise ValueError("not an object") from None
    except msgspec.DecodeError:  # msgspec refuses half of a surrogate pair, which JSON allows
        if not isinstance(value := json.loads(text), dict):
            raise ValueError("not an object") from None
        return {key: to_bytes(member) for key, member in value.items()}


def items_of(text: bytes) -> list[bytes]:
    try:
        return list(map(bytes, _ARRAY.decode(text)))
    except msgspec.DecodeError:
        return list(map(to_bytes, json.loads(text)))


def object_of(members: Mapping[str, bytes]) -> bytes:
    return msgspec.json.encode({key: msgspec.Raw(value) for key, value in members.items()})


def array_of(items: Iterable[bytes]) -> bytes:
    return b"[%b]" % b",".join(items)
