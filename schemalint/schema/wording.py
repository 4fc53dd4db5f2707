"""Single keywords in plain words, and what an author's words say about null."""

import re

from schemalint.schema.values import Json, show

_PHRASES = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "greater than {}",
    "exclusiveMaximum": "less than {}",
    "multipleOf": "a multiple of {}",
    "minLength": "at least {} character{s}",
    "maxLength": "at most {} character{s}",
    "minItems": "at least {} item{s}",
    "maxItems": "at most {} item{s}",
    "minProperties": "at least {} key{s}",
    "maxProperties": "at most {} key{s}",
    "uniqueItems": "no duplicate items",
    "pattern": "matching the regex {}",
    "format": "format: {}",
    "contentEncoding": "encoding: {}",
    "contentMediaType": "media type: {}",
}
SIMPLE = frozenset(_PHRASES)
_NULL = r"\b(?:(?i:null|nil)|None)\b"
_AS_THE_DEFAULT = rf"(?i:defaults?)(?: value)?(?: to| is|:| ?=)? ?[`'\"]?{_NULL}|{_NULL}[`'\"]? (?:\(|by )(?i:default)"
_UNLIKE_ABSENCE = r"(?i)clear|unset|unassign|remov|delet|reset|eras|wipe|explicit|omit|absent|unchanged"


def simple_phrase(keyword: str, value: Json) -> str:
    return _PHRASES[keyword].format(value, s="" if value == 1 else "s")


def listed(values: list[Json], most: int = 50) -> str:
    shown = ", ".join(show(value, 200) for value in values[:most])
    return shown if len(values) <= most else f"{shown} and {len(values) - most} more"


def gives_null_a_meaning(description: Json, is_its_own: bool = True) -> bool:
    """Whether null may differ from absence. In the description of what holds a value, a mere mention is not enough."""
    if not isinstance(description, str) or not re.search(_NULL, description):
        return False
    mentions = re.search(_NULL, re.sub(_AS_THE_DEFAULT, "", description))
    return bool(mentions and (is_its_own or re.search(_UNLIKE_ABSENCE, description)))
