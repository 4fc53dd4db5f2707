"""Whether one value can satisfy two canonical schemas. When in doubt, it can."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import combinations, islice, product
from typing import NamedTuple

from schemalint.schema.keywords import CONSTRAINTS, TYPES, choices, declared_types
from schemalint.schema.merging import Definitions, flat, schema_of_property
from schemalint.schema.values import Object, Schema, identity, type_of

_ALL_TYPES = frozenset(TYPES)
_MAX_DEPTH = 4
_BOUNDS = {
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
}


class _Outline(NamedTuple):
    node: Object
    types: frozenset[str]
    values: frozenset[Hashable] | None


_ANYTHING = _Outline({}, _ALL_TYPES, None)
_BESIDES_A_REFERENCE = (CONSTRAINTS | {"nullable"}) - {"$ref"}


class Overlap:
    """`shallow` proves less: it does not follow references or tell numbers apart."""

    def __init__(self, definitions: Definitions, shallow: bool = False) -> None:
        self._definitions = definitions
        self._shallow = shallow
        self._outlines: dict[int, tuple[Schema, _Outline]] = {}
        self._fuel = 0

    def types(self, schema: Schema) -> frozenset[str]:
        """The types that a valid value can have."""
        return self._outline(schema).types

    def among(self, branches: list[Schema]) -> set[int]:
        """The indexes of the branches that may share a value with another."""
        self._fuel = 20_000 + 100 * len(branches)
        most = 2000 + 20 * len(branches)
        pairs = [(0, 1)] if len(branches) == 2 else list(islice(self._candidates(branches), most))
        if len(pairs) == most:
            return set(range(len(branches)))
        return {i for pair in pairs if not self._disjoint(branches[pair[0]], branches[pair[1]], 0) for i in pair}

    def _candidates(self, branches: list[Schema]) -> Iterator[tuple[int, int]]:
        """The pairs worth a closer look, found without trying them all."""
        outlines = [self._outline(branch) for branch in branches]
        tags = [self._tags(outline) for outline in outlines]
        counts = Counter(name for each in tags for name in each)
        tag = max(counts, key=counts.__getitem__, default=None)
        buckets: dict[Hashable, list[int]] = defaultdict(list)
        unmarked: list[int] = []
        for index, outline in enumerate(outlines):
            marks = outline.values if tag is None else tags[index].get(tag)
            if marks is None:
                unmarked.append(index)
            for mark in marks or ():
                buckets[mark].append(index)
        for bucket in buckets.values():
            yield from combinations(bucket, 2)
        marked = sorted({*range(len(branches))} - {*unmarked})
        yield from combinations(unmarked, 2)
        yield from product(unmarked, marked)

    def _tags(self, outline: _Outline) -> dict[str, frozenset[Hashable]]:
        if outline.types != {"object"}:
            return {}
        properties = outline.node.get("properties", {})
        listed = {n: self._outline(properties[n]).values for n in outline.node.get("required", ()) if n in properties}
        return {name: values for name, values in listed.items() if values is not None}

    def _outline(self, schema: Schema) -> _Outline:
        if id(schema) not in self._outlines:
            self._outlines[id(schema)] = schema, _ANYTHING
            self._outlines[id(schema)] = schema, self._draw(schema)
        return self._outlines[id(schema)][1]

    def _draw(self, schema: Schema) -> _Outline:
        if isinstance(schema, dict) and "$ref" in schema:
            if self._shallow:
                return _ANYTHING
            definition = self._definitions[schema["$ref"]]
            if _BESIDES_A_REFERENCE.isdisjoint(schema) and isinstance(definition, dict) and "$ref" not in definition:
                return self._outline(definition)
        schema = flat(schema, self._definitions)
        if isinstance(schema, bool):
            return _Outline({}, _ALL_TYPES if schema else frozenset(), None)
        types = frozenset(declared_types(schema)) or _ALL_TYPES
        types |= {"integer"} if "number" in types else set()
        listed = choices(schema)
        if listed is not None:
            types = frozenset(map(type_of, listed))
            types |= {"integer"} if self._shallow and "number" in types else set()
        for keyword in ("anyOf", "oneOf"):
            if keyword in schema:
                types &= frozenset[str]().union(*map(self.types, schema[keyword]))
        if schema.get("nullable") is True:
            types, listed = types | {"null"}, listed and [*listed, None]
        if listed is None or (self._shallow and not types <= {"string", "boolean", "null"}):
            return _Outline(schema, types, None)
        return _Outline(schema, types, frozenset(map(identity, listed)))

    def _disjoint(self, first: Schema, second: Schema, depth: int) -> bool:
        self._fuel -= 1
        a, b = self._outline(first), self._outline(second)
        shared = a.types & b.types
        if not shared or (a.values is not None and b.values is not None and a.values.isdisjoint(b.values)):
            return True
        if depth > _MAX_DEPTH or self._fuel < 0:
            return False
        if all(self._apart(kind, a.node, b.node, depth) or self._apart(kind, b.node, a.node, depth) for kind in shared):
            return True
        return any(
            all(self._disjoint(branch, other, depth + 1) for branch in one.node[keyword])
            for one, other in ((a, second), (b, first))
            for keyword in ("anyOf", "oneOf")
            if keyword in one.node
        )

    def _apart(self, kind: str, a: Object, b: Object, depth: int) -> bool:
        """Whether `a` demands of values of one type something that `b` forbids."""
        if kind == "object":
            is_closed = b.get("additionalProperties") is False and "patternProperties" not in b
            if is_closed and not b.get("properties", {}).keys() >= {*a.get("required", ())}:
                return True
            pairs = ((schema_of_property(a, name), schema_of_property(b, name)) for name in a.get("required", ()))
            # What both say of a property sets them apart only if nothing satisfies it, which a rewrite may change.
            return any(ours is not theirs and self._disjoint(ours, theirs, depth + 1) for ours, theirs in pairs)
        if kind not in _BOUNDS or self._shallow:
            return False
        low, high = _BOUNDS[kind]
        return low in a and high in b and bool(a[low] > b[high])
