"""The features that are tried, each beside a control that lacks it."""

from collections.abc import Iterator
from typing import NamedTuple

from schemalint.schema.values import Json, Object

_STRING: Object = {"type": "string"}
_NUMBER: Object = {"type": "number"}
_ARRAY: Object = {"type": "array", "items": _STRING}
_FEW, _MANY = "red", "red and green and blue and yellow and purple and orange"


def _record(**properties: Json) -> Object:
    return {"type": "object", "properties": properties, "required": list(properties)}


_OBJECT = _record(size=_NUMBER)
_WIDE = _record(size=_NUMBER, colour=_STRING, weight=_NUMBER)


class Specimen(NamedTuple):
    """A tool, in no API's spelling."""

    schema: Object = _record(item=_STRING)
    name: str = "note"
    description: str = "Notes."


PLAIN = Specimen()
GROWING = [
    *(Specimen(description="Notes" + " one word" * count + ".") for count in (0, 1, 2)),
    Specimen(_record(item=_STRING, other=_NUMBER), description="Notes one word one word."),
]
"""Each is a little longer than the one before, so a usable count of tokens rises along them."""


class Trial(NamedTuple):
    label: str
    fact: Object
    """What a target file says if the feature is lost, less the outcome."""
    specimen: Specimen
    control: Specimen = PLAIN
    shows_drop: bool = True
    """Whether the specimen is its control and something more."""
    grown: Specimen | None = None
    """The specimen with a longer value."""
    needs: str | None = None
    """The label of a feature without which this one does not matter."""


_KEYWORDS: list[tuple[Object, Object]] = [
    (_STRING, {"minLength": 2, "maxLength": 40, "pattern": "^[a-z]+$", "contentEncoding": "base64"}),
    (_STRING, {"contentMediaType": "text/plain", "deprecated": True, "readOnly": True, "writeOnly": True}),
    (_STRING, {"nullable": True, "not": {"type": "string", "enum": [_FEW]}}),
    (_NUMBER, {"minimum": 2, "maximum": 40, "exclusiveMinimum": 2, "exclusiveMaximum": 40, "multipleOf": 2}),
    (_ARRAY, {"minItems": 2, "maxItems": 40, "uniqueItems": True, "contains": _STRING, "prefixItems": [_STRING]}),
    (_OBJECT, {"minProperties": 1, "maxProperties": 40, "additionalProperties": False}),
    (_OBJECT, {"unevaluatedProperties": False, "propertyNames": _STRING, "patternProperties": {"^x$": _STRING}}),
    (_WIDE, {"dependentRequired": {"size": ["colour"]}, "dependentSchemas": {"size": _WIDE}}),
]
_FORMATS = "date-time date time duration email hostname ipv4 ipv6 uri uri-reference uuid byte".split()
OTHER_FORMAT = "shoe-size"
_PATTERNS = {
    "unanchored": "[a-z]+",
    "shorthand-class": r"^\d+$",
    "rare-escape": r"^a\/b$",
    "lookahead": "^(?!b)[a-z]+$",
    "lookbehind": "^[a-z]+(?<!b)$",
    "backreference": r"^([a-z])\1$",
    "word-boundary": r"^a\b$",
    "named-group": "^(?<letters>[a-z]+)$",
    "unicode-property": r"^\p{L}+$",
    "code-point-escape": r"^\u{41}$",
}
_NAMES = {
    "a dot": ("a.b", "[^.]*"),
    "a hyphen": ("a-b", "[^-]*"),
    "other punctuation": ("a/b c", "[\\w.-]*"),
    "a letter outside ASCII": ("año", "[ -~]*"),
    "a leading digit": ("2nd", "[^0-9].*"),
    "65 characters": ("a" * 65, ".{0,64}"),
}


def _holding(node: Json, **root: Json) -> Specimen:
    return Specimen(_record(item=node) | root)


def _about(*keywords: str, **limits: Json) -> Object:
    return {"check": "unsupported-keyword", "keywords": list(keywords), **limits}


def _keyword(keyword: str, node: Object, value: Json, longer: Json = None) -> Trial:
    grown = _holding(node | {keyword: longer}) if longer else None
    return Trial(keyword, _about(keyword), _holding(node | {keyword: value}), _holding(node), grown=grown)


def _keywords() -> Iterator[Trial]:
    for keyword in ("description", "title", "default", "const", "$comment"):
        yield _keyword(keyword, _STRING, _FEW, _MANY)
    for keyword in ("enum", "examples"):
        yield _keyword(keyword, _STRING, [_FEW], [_FEW, _MANY])
    yield from (_keyword(keyword, node, value) for node, values in _KEYWORDS for keyword, value in values.items())
    yield _keyword("x-colour", _STRING, _FEW)._replace(fact={"check": "unsupported-keyword", "standard_only": True})
    condition = _holding(_OBJECT | {"if": _OBJECT, "then": _WIDE, "else": _OBJECT})
    yield Trial("if", _about("if", "then", "else"), condition, _holding(_OBJECT))
    yield Trial(
        "$schema", _about("$schema"), _holding(_STRING, **{"$schema": "http://json-schema.org/draft-07/schema#"})
    )
    as_map = _holding({"type": "object", "additionalProperties": _STRING})
    fact = _about("additionalProperties", unless=["properties"])
    yield Trial("a map", fact, as_map, _holding({"type": "object"}), needs="additionalProperties")


def _strings() -> Iterator[Trial]:
    for name in (*_FORMATS, OTHER_FORMAT):
        yield Trial(
            f"format {name}", {"check": "unsupported-format", "keywords": [name]}, _holding(_STRING | {"format": name})
        )
    for feature, pattern in _PATTERNS.items():
        fact = {"check": "unsupported-pattern", "features": [feature]}
        yield Trial(f"pattern {pattern}", fact, _holding(_STRING | {"pattern": pattern}), needs="pattern")


def _references() -> Iterator[Trial]:
    name = _MANY.replace(" ", "-")
    definitions = {"$defs": {"few": _OBJECT, name: _WIDE}}
    yield Trial("$defs", _about("$defs"), _holding(_STRING, **definitions))
    short, long = (_holding({"$ref": f"#/$defs/{each}"}, **definitions) for each in ("few", name))
    yield Trial("$ref", _about("$ref"), short, _holding(_STRING, **definitions), shows_drop=False, grown=long)
    described = _holding({"$ref": "#/$defs/few", "description": _MANY}, **definitions)
    yield Trial(
        "a description beside $ref", {"check": "reference-siblings", "only": []}, described, short, needs="$ref"
    )
    tree = {"type": "object", "properties": {"children": {"type": "array", "items": {"$ref": "#/$defs/tree"}}}}
    recursive = _holding({"$ref": "#/$defs/tree"}, **{"$defs": {"tree": tree}})
    yield Trial("recursion", {"check": "recursion"}, recursive, shows_drop=False, needs="$ref")


def _shapes() -> Iterator[Trial]:
    for keyword, first in (("anyOf", _STRING), ("oneOf", _STRING), ("allOf", _OBJECT)):
        short, long = (_holding({keyword: [first, second]}) for second in (_OBJECT, _WIDE))
        yield Trial(keyword, _about(keyword), short, shows_drop=False, grown=long)
    at_root = _holding(_STRING, anyOf=[PLAIN.schema, _OBJECT])
    yield Trial("anyOf at the root", _about("anyOf", "oneOf", "allOf", at=["root"]), at_root, needs="anyOf")
    for label, fact, node in (
        ("a list of types", {"check": "type-list"}, {"type": ["string", "null"]}),
        ("a value without a type", {"check": "missing-type"}, {"description": _FEW}),
        ("an array without items", {"check": "missing-items"}, {"type": "array"}),
        ("an object without properties", {"check": "missing-properties"}, {"type": "object"}),
        ("true as a schema", {"check": "boolean-schema", "at": ["property"]}, True),
        ("an enum of numbers", {"check": "enum-value", "types": ["string"]}, _NUMBER | {"enum": [1, 2]}),
        ("a list under items", {"check": "older-spelling", "keywords": ["items"]}, _ARRAY | {"items": [_STRING]}),
    ):
        yield Trial(label, fact, _holding(node), shows_drop=False)


def _names() -> Iterator[Trial]:
    for label, (name, legal) in _NAMES.items():
        fact = {"check": "tool-name", "pattern": legal}
        yield Trial(f"a tool's name with {label}", fact, Specimen(name=name), shows_drop=False)
        fact = {"check": "property-name", "pattern": legal}
        yield Trial(f"a property's name with {label}", fact, Specimen(_record(**{name: _STRING})), shows_drop=False)


TRIALS = (*_keywords(), *_strings(), *_references(), *_shapes(), *_names())
