"""What a malformed value evidently means, and how to say so."""

import math

from schemalint.schema import drafts, patterns
from schemalint.schema.keywords import CONSTRAINTS, COUNT, DATA, FLAG, HOLDS_MAP, HOLDS_SCHEMAS, NUMBER, SHAPES, TEXT
from schemalint.schema.spelling import ANY_TYPE, TYPE_MEANT
from schemalint.schema.values import Json, Object, from_text, show

REMOVE = object()
"""The meaning of a value that says nothing."""
UNKNOWN = object()
"""Stands for the meaning of a value that has no evident one."""


def is_parameter_map(schema: Json) -> bool:
    """Whether a root is what belongs under `properties`: every value a schema with a type."""
    if type(schema) is not dict or not schema or "properties" in schema:
        return False
    return all(
        type(name) is str
        and name not in HOLDS_SCHEMAS
        and name not in ("default", "const", "example")
        and not name.startswith("x-")
        and type(child) is dict
        and ("type" in child or "enum" in child or "anyOf" in child)
        for name, child in schema.items()
    )


def is_whole_schema(properties: Object) -> bool:
    return properties.get("type") == "object" and type(properties.get("properties")) is dict


def is_muddled(properties: Json) -> bool:
    """Whether `properties` is a map with something in it that is no schema."""
    return type(properties) is dict and all(type(name) is str for name in properties)


def protobuf_keyword(word: str) -> str | None:
    first, *rest = word.split("_")
    camel = first + "".join(map(str.title, rest))
    return camel if camel in SHAPES or camel == "propertyOrdering" else None


def is_protobuf_spelling(keyword: str, value: Json, meant: Json) -> bool:
    if meant is UNKNOWN:
        return False
    if keyword == "type" and isinstance(value, str):
        return value.lower() in (meant, "type_unspecified")
    return value is None or (isinstance(value, str) and SHAPES.get(keyword) in (COUNT, NUMBER))


def account_of(keyword: str, value: Json, meant: Json) -> tuple[str, str, str | None]:
    """The rule, the message and the remedy for a value that does not fit its keyword."""
    remedy = None if meant is UNKNOWN else "Removed." if meant is REMOVE else f"Read as {show(meant)}."
    as_of_old = "Read as in the drafts that allow it."
    if keyword == "required" and isinstance(value, bool):
        return "required-flag", "`required` is a list of names on the parent object, not a flag.", as_of_old
    if culprit := _faulty_pattern(keyword, value):
        return "invalid-pattern", culprit, remedy
    message = f"`{keyword}` must be {SHAPES.get(keyword, DATA).expected}, not {show(value)}."
    rule = "invalid-type" if keyword == "type" else "invalid-value"
    return rule, message, as_of_old if drafts.is_older_spelling(keyword, value) else remedy


def _faulty_pattern(keyword: str, value: Json) -> str | None:
    is_map = keyword == "patternProperties" and isinstance(value, dict)
    for pattern in value if is_map else [value] if keyword == "pattern" else ():
        if isinstance(pattern, str) and (reason := patterns.fault_in(pattern)):
            return f"{show(pattern)} is not a usable regular expression: {reason}."
    return None


def value_meant(keyword: str, value: Json) -> Json:
    """The one evident reading of a value that does not fit its keyword."""
    shape = SHAPES.get(keyword, DATA)
    if drafts.is_older_spelling(keyword, value):
        return value
    if keyword == "type":
        return _type_meant(value)
    if value is None or (keyword == "required" and isinstance(value, bool)):
        return REMOVE
    if value == [] and (keyword in HOLDS_MAP or keyword in ("allOf", "prefixItems")):
        return {} if keyword in HOLDS_MAP else REMOVE
    if shape is NUMBER and value == (math.inf if "aximum" in keyword else -math.inf):
        return REMOVE
    candidates: list[Json] = []
    if isinstance(value, str) and (shape in (COUNT, NUMBER, FLAG) or keyword in ("multipleOf", "additionalProperties")):
        try:
            candidates.append(from_text(value.lower()))
        except ValueError:
            return UNKNOWN
    elif isinstance(value, str) and keyword in HOLDS_SCHEMAS and value.lower() in TYPE_MEANT:
        candidates.append(None if keyword in HOLDS_MAP else {"type": TYPE_MEANT[value.lower()]})
    elif keyword == "required" and isinstance(value, list) and all(isinstance(name, str) for name in value):
        candidates.append(list(dict.fromkeys(value)))
    elif keyword == "examples" or (keyword == "required" and isinstance(value, str)):
        candidates.append([value])
    elif shape is TEXT and keyword in ("title", "description"):
        lines = value if isinstance(value, list) else [value]
        if not all(isinstance(line, str) or NUMBER.fits(line) for line in lines):
            return UNKNOWN
        candidates.append(" ".join(map(str, lines)))
    if candidates and shape.fits(candidates[0]):
        return candidates[0]
    return UNKNOWN if keyword in CONSTRAINTS else REMOVE


def _type_meant(value: Json) -> Json:
    names = ["null" if name is None else name for name in value] if isinstance(value, list) else [value]
    if not names or not all(isinstance(name, str) for name in names):
        return UNKNOWN
    names = [name.lower().strip() for name in names]
    if any(name in ANY_TYPE for name in names):
        return REMOVE
    if not all(name in TYPE_MEANT for name in names):
        return UNKNOWN
    meant = list(dict.fromkeys(TYPE_MEANT[name] for name in names))
    return meant if isinstance(value, list) else meant[0]
