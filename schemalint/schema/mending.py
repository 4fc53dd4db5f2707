"""Mends the slips that models and servers make, where just one reading of them is valid."""

from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from schemalint.findings import Path
from schemalint.schema.document import Document
from schemalint.schema.keywords import choices, declared_types
from schemalint.schema.merging import schemas_for
from schemalint.schema.validation import is_valid, remembering
from schemalint.schema.values import Json, Object, Schema, from_text, has_type, identity, is_json, show, type_of
from schemalint.schema.wording import gives_null_a_meaning

Repairs = list[tuple[Path, str]]


class _Reading(NamedTuple):
    value: Json
    """The very value that was given, if nothing was mended."""
    own: tuple[str, ...] = ()
    inner: tuple[tuple[Path, "_Reading"], ...] = ()
    """The repairs below, as a tree, so that a reading can be reused at any depth."""

    def then(self, later: "_Reading") -> "_Reading":
        return self if later.value is self.value else _Reading(later.value, (), (((), self), ((), later)))

    def repairs(self, path: Path) -> Repairs:
        found = [(path, text) for text in self.own]
        for steps, reading in self.inner:
            found += reading.repairs(path + steps)
        return found


def mended(value: Json, document: Document) -> tuple[Json, Repairs]:
    """The value with each slip mended, whether or not that makes the whole valid. A valid part is never altered."""
    with remembering():
        reading = _Mender(document).read(value, document.root)
    return reading.value, reading.repairs(())


class _Mender:
    def __init__(self, document: Document) -> None:
        self._definitions = document.definitions
        self._readings: dict[tuple[int, int], tuple[Json, _Reading]] = {}
        """By schema and value, which keeps nested unions linear."""
        self._texts: dict[str, list[Json]] = {}

    def read(self, value: Json, schema: Schema) -> _Reading:
        if isinstance(schema, bool):
            return _Reading(value)
        key = (id(schema), id(value))
        if key not in self._readings:
            self._readings[key] = value, self._read(value, schema)
        return self._readings[key][1]

    def _accepts(self, schema: Schema, value: Json) -> bool:
        return is_valid(value, schema, self._definitions)

    def _read(self, value: Json, node: Object) -> _Reading:
        reading = self._read_text(value, node) if isinstance(value, str) else _Reading(value)
        if isinstance(reading.value, dict):
            reading = reading.then(self._read_object(reading.value, node))
        elif isinstance(reading.value, list):
            reading = reading.then(self._read_array(reading.value, node))
        for part in [*node.get("allOf", ()), *([self._definitions[node["$ref"]]] if "$ref" in node else ())]:
            reading = reading.then(self.read(reading.value, part))
        for keyword in ("anyOf", "oneOf"):
            if keyword in node:
                reading = reading.then(self._read_union(reading.value, node[keyword]))
        if "if" in node:
            outcome = node.get("then" if self._accepts(node["if"], reading.value) else "else", True)
            reading = reading.then(self.read(reading.value, outcome))
        for name, part in node.get("dependentSchemas", {}).items():
            if isinstance(reading.value, dict) and name in reading.value:
                reading = reading.then(self.read(reading.value, part))
        return reading

    def _read_text(self, text: str, node: Object) -> _Reading:
        types, listed = declared_types(node), choices(node)
        if listed is None:
            meant = [] if not types or "string" in types else [v for v in self._parsed(text) if has_type(v, types)]
        elif text in listed:
            meant = []
        else:
            spellings = {each for each in listed if isinstance(each, str) and each.casefold() == text.casefold()}
            meant = [*spellings, *(value for value in self._parsed(text) if identity(value) in map(identity, listed))]
        if len(meant) != 1:
            return _Reading(text)
        as_what = f"an {type_of(meant[0])}" if isinstance(meant[0], dict | list) else show(meant[0])
        return _Reading(meant[0], (f"read {show(text)} as {as_what}",))

    def _parsed(self, text: str) -> list[Json]:
        """The value that a string is the whole and exact JSON text of, if any."""
        if text not in self._texts:
            try:
                value = from_text(text.lower() if text.lower() in ("true", "false") else text)
            except ValueError:
                value = text
            is_rounded = type(value) is float and is_json(value) and Decimal(repr(value)) != Decimal(text)
            self._texts[text] = [] if isinstance(value, str) or is_rounded or not is_json(value) else [value]
        return self._texts[text]

    def _read_union(self, value: Json, branches: list[Schema]) -> _Reading:
        if any(self._accepts(branch, value) for branch in branches):
            return _Reading(value)
        readings = [(self.read(value, branch), branch) for branch in branches]
        changed = [(reading, branch) for reading, branch in readings if reading.value is not value]
        valid = [reading for reading, branch in changed if self._accepts(branch, reading.value)]
        if valid:
            is_unique = all(identity(each.value) == identity(valid[0].value) for each in valid[1:])
            return valid[0] if is_unique else _Reading(value)
        # What is left wrong is best told of the one branch that can be meant.
        is_optional = len(branches) == 2 and {"type": "null"} in branches
        return changed[0][0] if is_optional and changed else _Reading(value)

    def _read_array(self, items: list[Json], node: Object) -> _Reading:
        positions, rest = node.get("prefixItems", ()), node.get("items", True)
        readings = [self.read(item, positions[i] if i < len(positions) else rest) for i, item in enumerate(items)]
        inner = tuple(((i,), each) for i, each in enumerate(readings) if each.value is not items[i])
        return _Reading([each.value for each in readings], (), inner) if inner else _Reading(items)

    def _read_object(self, given: Object, node: Object) -> _Reading:
        properties, names = node.get("properties", {}), _names_meant(given, node)
        result: Object = {}
        inner: list[tuple[Path, _Reading]] = []
        for sent, value in given.items():
            name = names.get(sent, sent)
            reading = _Reading(value, () if name == sent else (f"read the key {show(sent)} as {show(name)}",))
            for schema in schemas_for(name, node):
                reading = reading.then(self.read(reading.value, schema))
            if reading.value is None and name in properties and self._means_absent(name, node):
                inner.append(((sent,), _Reading(None, ("read null as left out",))))
                continue
            result[name] = reading.value
            if name != sent or reading.value is not value:
                inner.append(((name,), reading))
        return _Reading(result, (), tuple(inner)) if inner else _Reading(given)

    def _means_absent(self, name: str, node: Object) -> bool:
        schema = node["properties"][name]
        if name in node.get("required", ()) or self._accepts(schema, None):
            return False
        return not (isinstance(schema, dict) and gives_null_a_meaning(schema.get("description"), is_its_own=False))


def _names_meant(given: Object, node: Object) -> dict[str, str]:
    """For a key in another case, the declared one, if the object is invalid without that reading."""
    properties, required = node.get("properties", {}), node.get("required", ())
    strangers = [name for name in given if name not in properties and name not in required]
    if not strangers:
        return {}
    declared = dict.fromkeys([*properties, *required])
    uses, wanted = Counter(map(str.casefold, given)), Counter(map(str.casefold, declared))
    by_fold = {name.casefold(): name for name in declared}
    meant = {name: by_fold[fold] for name in strangers if uses[fold := name.casefold()] == wanted[fold] == 1}
    return {sent: name for sent, name in meant.items() if name in required or False in schemas_for(sent, node)}
