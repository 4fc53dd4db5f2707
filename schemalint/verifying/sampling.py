"""Draws values for a schema.

hypothesis-jsonschema knows drafts 4 to 7, cannot recurse, and is slow on large schemas. So it gets
small slices: one branch of each union and some of the optional properties, in draft 7. A slice may
accept more than its schema does, and callers check every value with the real validator.
"""

import warnings
from random import Random

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis_jsonschema import from_schema

from schemalint.checks.formats import integer_bounds
from schemalint.schema.document import Document
from schemalint.schema.keywords import BY_TYPE, choices, declared_types
from schemalint.schema.merging import flat, schema_of_property
from schemalint.schema.values import Json, Object, Schema

_SLICE_SIZE = 30
_MAX_DEPTH = 12
_LONGEST = 300


class Sampler:
    def __init__(self, document: Document, seed: int) -> None:
        self._document = document
        self._random = Random(seed)
        self._fullness = 1.0
        self._room = 0

    def draw(self, count: int, fullness: float) -> list[Json]:
        """Up to `count` values, the simplest first. `fullness` is the chance of each optional property."""
        self._fullness, self._room = fullness, _SLICE_SIZE
        values: list[Json] = []

        @seed(self._random.getrandbits(32))
        @settings(
            max_examples=count,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        @given(from_schema(self._slice(self._document.root, 0), codec="ascii", allow_x00=False))
        def collect(value: Json) -> None:
            values.append(value)

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                collect()
            except Exception:  # it has many ways to give up on a slice; the next may do
                return values
        return values

    def _slice(self, schema: Schema, depth: int) -> Object:
        self._room -= 1
        node = self._one_branch(schema)
        if (listed := choices(node)) is not None:
            return {"enum": listed or [None]}
        if depth > _MAX_DEPTH or self._room < -10 * _SLICE_SIZE:
            return {"type": "null"}
        types = declared_types(node) or [name for name in BY_TYPE if BY_TYPE[name] & node.keys()]
        useful = [name for name in types if name != "null" or self._fullness < 1]
        kind = self._random.choice(useful or types or (["string", "integer"] if depth else ["object"]))
        if kind == "object":
            return self._object(node, depth)
        if kind == "array":
            return self._array(node, depth)
        scalar: Object = {"type": kind} | {keyword: node[keyword] for keyword in node if keyword in BY_TYPE[kind]}
        if kind == "integer":
            scalar |= integer_bounds(node) or {}
        return scalar if scalar.get("minLength", 0) <= _LONGEST else {"type": "null"}

    def _one_branch(self, schema: Schema) -> Object:
        for _ in range(20):
            schema = flat(schema, self._document.definitions)
            if isinstance(schema, bool):
                return {}
            union = next((keyword for keyword in ("anyOf", "oneOf") if keyword in schema), None)
            if union is None:
                break
            branches = [branch for branch in schema[union] if branch != {"type": "null"} or self._fullness < 1]
            rest = {keyword: value for keyword, value in schema.items() if keyword != union}
            schema = {"allOf": [rest, self._random.choice(branches or schema[union])]}
        assert isinstance(schema, dict)
        return schema

    def _object(self, node: Object, depth: int) -> Object:
        declared, required = node.get("properties", {}), node.get("required", [])
        optional = [name for name in declared if name not in required and declared[name] is not False]
        self._random.shuffle(optional)
        # Undeclared keys are drawn only where the author asked for them.
        if node.get("additionalProperties", not declared and depth > 0) is not False:
            optional.append("key")
        chosen = {name: self._slice(schema_of_property(node, name), depth + 1) for name in required}
        for name in optional:
            is_needed = len(chosen) < node.get("minProperties", 0)
            if is_needed or (self._room > 0 and self._random.random() < self._fullness):
                chosen[name] = self._slice(schema_of_property(node, name), depth + 1)
        return {
            "type": "object",
            "properties": chosen,
            "required": list(chosen),
            "additionalProperties": False,
        }

    def _array(self, node: Object, depth: int) -> Object:
        positions = node.get("prefixItems", [])
        wanted = len(positions) or int(self._room > 0 and self._random.random() < self._fullness)
        length = int(min(max(wanted, node.get("minItems", 0)), node.get("maxItems", 20), 20))
        items = [
            self._slice(positions[index] if index < len(positions) else node.get("items", True), depth + 1)
            for index in range(length)
        ]
        return {"type": "array", "minItems": length, "maxItems": length} | ({"items": items} if items else {})
