"""Conditions in words. Leaving a part out would make one false, so each is said exactly, as JSON, or not at all."""

from collections.abc import Iterable

from schemalint.findings import Path
from schemalint.schema.keywords import (
    BY_TYPE,
    CONSTRAINTS,
    HOLDS_SCHEMAS,
    accepts_anything,
    choices,
    declared_types,
    is_inert,
    map_subschemas,
    words,
)
from schemalint.schema.merging import Definitions, flat
from schemalint.schema.pointers import to_accessor
from schemalint.schema.values import Object, Schema, to_compact_text, to_text
from schemalint.schema.wording import SIMPLE, simple_phrase

SAID_AS_CONDITIONS = words("if not anyOf oneOf dependentSchemas contains")
_MAX_LENGTH = 400
_MAX_NODES = 60
_COMPANIONS = {"if": ("then", "else"), "contains": ("minContains", "maxContains")}
_NOUNS = {"null": "null", **{name: f"an {name}" for name in ("integer", "array", "object")}}


def condition(keyword: str, holder: Object, subject: Object, definitions: Definitions) -> str | None:
    """What a keyword of `holder` says about a value that `subject` describes."""
    rule = {k: holder[k] for k in (keyword, *_COMPANIONS.get(keyword, ())) if k in holder}
    bare = _Stripper(definitions).stripped(rule)
    if not isinstance(bare, dict):
        return None
    sentence = _Speaker(definitions).sentence(keyword, bare, subject)
    for text in (sentence, f"must satisfy the JSON Schema {to_compact_text(bare)}"):
        if text and len(text) <= _MAX_LENGTH:
            return text
    return None


class _Stripper:
    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._room = _MAX_NODES

    def stripped(self, schema: Schema) -> Schema | None:
        """The constraints alone, with references written out; None if there are too many."""
        bare = self._strip(schema)
        return bare if self._room >= 0 else None

    def _strip(self, schema: Schema) -> Schema:
        self._room -= 1
        if isinstance(schema, bool) or self._room < 0:
            return schema is True
        bare = {k: v for k, v in schema.items() if k in CONSTRAINTS and k != "$ref"}
        for keyword in HOLDS_SCHEMAS & bare.keys():
            bare[keyword] = map_subschemas(keyword, bare[keyword], lambda _, child: self._strip(child))
        if "$ref" not in schema:
            return bare
        definition = self._strip(self._definitions[schema["$ref"]])
        return {"allOf": [definition, bare]} if bare else definition


class _Speaker:
    """Each method gives words that hold for exactly the values that a schema accepts, or None.

    `known` is what the value is declared to be in any case. The empty string is what always holds.
    """

    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions

    def sentence(self, keyword: str, rule: Object, known: Object) -> str | None:
        value = rule[keyword]
        if keyword == "if":
            test, then, otherwise = (self._clause(rule.get(k, True), known) for k in ("if", "then", "else"))
            if not test or then is None or otherwise is None:
                return None
            if not then:
                return f"unless {test}, then {otherwise}"
            return f"if {test}, then {then}; otherwise {otherwise}" if otherwise else f"if {test}, then {then}"
        if keyword == "dependentSchemas":
            clauses = {name: self._clause(each, known) for name, each in value.items() if not accepts_anything(each)}
            return _joined("; ", (each and f"if {name} is given, then {each}" for name, each in clauses.items()))
        if keyword == "contains":
            item = self._value(value, self._flat(known.get("items", True))) if "prefixItems" not in known else None
            least, most = int(rule.get("minContains", 1)), rule.get("maxContains")
            count = f"at least {least}" if most is None else f"{least} to {int(most)}"
            return item and f"{count} of the items must be {item}"
        if keyword == "not":
            if isinstance(value, dict) and value.keys() == {"required"} and value["required"]:
                return f"never give {' together with '.join(value['required'])}"
            if names := _any_given(value):
                return f"give none of {', '.join(names)}"
            if excluded := self._value(value, known):
                return f"must not be {excluded}"
            clause = self._clause(value, known)
            return clause and f"it must not be that {clause}"
        lead = "at least one" if keyword == "anyOf" else "exactly one"
        alternatives = _joined(" | ", (self._clause(branch, known) for branch in value))
        return alternatives and f"{lead} of these must hold: {alternatives}"

    def _flat(self, schema: Schema) -> Object:
        node = flat(schema, self._definitions)
        return node if isinstance(node, dict) else {}

    def _clause(self, schema: Schema, known: Object, path: Path = ()) -> str | None:
        """For a nested value, this takes it to be given."""
        node = flat(schema, {})
        if isinstance(node, bool) or not node:
            return None if node is False else ""
        name = to_accessor(path) or "it"
        if (value := self._value(node, known)) is not None:
            return value and f"{name} is {value}"
        # What is said of keys lets any other type pass, so the value must be known to be an object.
        is_object = declared_types(known) == ["object"] or (not path and "properties" in known)
        parts: list[str | None] = []
        if node.get("type") == "object" and not is_object:
            parts, known = [f"{name} is an object"], known | {"type": "object"}
        elif node.get("type", "object") != "object" or not (is_object or node.keys() <= {"anyOf", "allOf", "not"}):
            return None
        properties, required = node.get("properties", {}), node.get("required", ())
        for key in dict.fromkeys([*properties, *required]):
            parts.append(self._member(properties.get(key, True), key in required, known, (*path, key)))
        for keyword in node:
            if keyword not in ("type", "properties", "required") and not is_inert(keyword, node):
                parts.append(self._compound(keyword, node, known, path) or None)
        return None if None in parts else " and ".join(filter(None, parts))

    def _member(self, schema: Schema, is_required: bool, holder: Object, path: Path) -> str | None:
        name, known = to_accessor(path), self._flat(holder.get("properties", {}).get(path[-1], True))
        if schema is False:
            return None if is_required else f"{name} is absent"
        clause = self._clause(schema, known, path)
        if not clause:
            return f"{name} is given" if is_required and clause is not None else clause
        if path[-1] in holder.get("required", ()):
            return clause
        if not is_required:
            return f"({name} is absent or {_grouped(schema, clause)})"
        implies_presence = self._value(schema, known) or self._flat(schema).get("required")
        return clause if implies_presence else f"{name} is given and {clause}"

    def _compound(self, keyword: str, node: Object, known: Object, path: Path) -> str | None:
        value = node[keyword]
        if keyword == "not":
            clause = self._clause(value, known, path)
            if clause and isinstance(value, dict) and value.keys() == {"required"} and len(value["required"]) == 1:
                return f"{to_accessor((*path, value['required'][0]))} is absent"
            if clause and (names := _any_given(value)):
                return f"none of {', '.join(to_accessor((*path, name)) for name in names)} is given"
            return clause and f"not ({clause})"
        if keyword in ("anyOf", "allOf"):
            clauses = (_grouped(each, self._clause(each, known, path)) for each in value)
            joined = _joined(" or " if keyword == "anyOf" else " and ", clauses)
            return joined and f"({joined})"
        if keyword in ("minProperties", "maxProperties"):
            return f"{to_accessor(path) or 'it'} has {simple_phrase(keyword, value)}"
        return None

    def _value(self, schema: Schema, known: Object) -> str | None:
        """What follows "is", for a schema without subschemas."""
        node = flat(schema, {})
        if isinstance(node, bool) or node.keys() - SIMPLE - {"type", "enum", "const"}:
            return None
        bounds = [keyword for keyword in node if keyword in SIMPLE and not is_inert(keyword, node)]
        if (values := choices(node)) is not None:
            is_plain = values and not bounds and not {"enum", "const"} <= node.keys()
            return (to_text(values[0]) if len(values) == 1 else f"one of {to_text(values)}") if is_plain else None
        types = declared_types(node) or declared_types(known)
        if bounds and not (len(types) == 1 and BY_TYPE[types[0]].issuperset(bounds)):
            return None  # a bound lets values of other types pass
        if not bounds and types == declared_types(known):
            return ""
        nouns = [_NOUNS.get(name, f"a {name}") for name in types]
        noun = nouns[0] if len(nouns) == 1 else f"({' or '.join(nouns)})"
        return f"{noun} ({', '.join(simple_phrase(k, node[k]) for k in bounds)})" if bounds else noun


def _any_given(schema: Schema) -> list[str]:
    """The names, for a schema that asks for nothing but one of them."""
    branches = schema["anyOf"] if isinstance(schema, dict) and schema.keys() == {"anyOf"} else []
    are_names = all(isinstance(b, dict) and b.keys() == {"required"} and len(b["required"]) == 1 for b in branches)
    return [branch["required"][0] for branch in branches] if are_names else []


def _grouped(schema: Schema, clause: str | None) -> str | None:
    """In brackets, unless it is evidently one statement."""
    node = schema if isinstance(schema, dict) else {}
    names = {*node.get("properties", ()), *node.get("required", ())}
    is_single = node.keys() <= {"required"} and len(names) == 1 if names else HOLDS_SCHEMAS.isdisjoint(node)
    return clause if is_single or not clause else f"({clause})"


def _joined(separator: str, parts: Iterable[str | None]) -> str | None:
    listed = list(parts)
    return separator.join(filter(None, listed)) if all(listed) else None
