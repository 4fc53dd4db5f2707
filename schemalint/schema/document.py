"""`parse`, and the one form of a schema that all else reads."""

from functools import cached_property
from typing import NamedTuple

from schemalint.findings import Path
from schemalint.schema import drafts, graphs
from schemalint.schema.canonical import Conversion, Converter
from schemalint.schema.keywords import declared_types, nodes, subschemas
from schemalint.schema.merging import Definitions, flat
from schemalint.schema.overlap import Overlap
from schemalint.schema.places import Places
from schemalint.schema.pointers import reach, to_pointer
from schemalint.schema.reading import Reader
from schemalint.schema.references import Files
from schemalint.schema.values import Json, Object, Schema, compact_size, to_plain, too_deep

_NOTHING_TO_CONVERT = Conversion()


def parse(schema: Json, protobuf: bool = False, files: Files | None = None) -> "Document":
    """Understand any value as a schema. Only a limit raises; what is malformed is in `flaws`."""
    try:
        return Document(schema, protobuf, files)
    except RecursionError:
        raise too_deep() from None


class Document:
    """A schema in three spellings, which are mostly one object. Nothing may change them.

    `original` is the author's. `written` is that, repaired, in its own draft. `root` and
    `definitions` are its canonical form.
    """

    def __init__(self, schema: Json, protobuf: bool, files: Files | None) -> None:
        is_declared = isinstance(schema, dict) and "$schema" in schema
        self.reader = reader = Reader(drafts.draft_named(schema["$schema"]) if is_declared else None, protobuf)
        self.written = self.root = reader.read_root(schema)
        self.original: Json = self.written if reader.is_verbatim else to_plain(schema)
        self.flaws = reader.flaws
        self.conversion = _NOTHING_TO_CONVERT
        if reader.unsettled:
            self.root, self.conversion = Converter(self.written, reader, files, self.places).run()
        elif self.root is True:
            self.root = {}
        self.definitions = self.conversion.definitions

    @cached_property
    def places(self) -> Places:
        return Places(self.written, self.reader.moves)

    @cached_property
    def bytes(self) -> int:
        """The size as compact JSON, with what it takes from other files."""
        return compact_size(self.original) + self.conversion.bundled_bytes

    def pointer(self, path: Path) -> str:
        """The nearest place to a path in `written` that the author's schema has."""
        return to_pointer(reach(self.original, self.places.as_authored(path) if self.reader.moves else path)[0])

    def canonical(self, node: Object) -> Object:
        """The canonical form of a node; empty if the node has no effect."""
        return self.conversion.twins.get(id(node), {}) if id(node) in self.reader.unsettled else node

    @cached_property
    def flat_definitions(self) -> Definitions:
        """Each merged with what it builds on, which may lose a constraint. Enough to describe a shape."""
        return {name: flat(definition, self.definitions) for name, definition in self.definitions.items()}

    @cached_property
    def overlap(self) -> Overlap:
        return Overlap(self.definitions)

    @cached_property
    def recursive(self) -> set[str]:
        return graphs.on_cycles(self.conversion.graph)

    @cached_property
    def bottomless(self) -> set[str]:
        """The definitions that are recursive, or lead to one that is."""
        found = set(self.recursive)
        for name in self.conversion.used:
            if not found.isdisjoint(self.conversion.graph[name]):
                found.add(name)
        return found

    @cached_property
    def endless(self) -> set[str]:
        """The recursive definitions that no finite value satisfies."""
        endless = set(self.recursive)
        while ending := {name for name in endless if _can_end(self.definitions[name], endless)}:
            endless -= ending
        return endless

    @cached_property
    def max_items(self) -> "MaxItems":
        schemas = (self.root, *(self.definitions[name] for name in self.conversion.used))
        bounds = [node["maxItems"] for schema in schemas for node in nodes(schema) if "maxItems" in node]
        return MaxItems(sum(bounds), len(bounds))

    @cached_property
    def tested_names(self) -> set[str]:
        """Properties whose mere presence some rule tests, away from their declaration."""
        names: set[str] = set()
        for schema in (self.root, *(self.definitions[name] for name in self.conversion.used)):
            for node in nodes(schema):
                for name, needs in node.get("dependentRequired", {}).items():
                    names.update(needs, [name])
                names.update(node.get("dependentSchemas", ()))
                names.update(name for name in node.get("required", ()) if name not in node.get("properties", ()))
                for steps, child in subschemas(node):
                    if steps[0] in ("if", "then", "else", "not", "dependentSchemas") and isinstance(child, dict):
                        names.update(child.get("required", ()))
        return names


class MaxItems(NamedTuple):
    total: int
    arrays: int


def _can_end(node: Schema, endless: set[str]) -> bool:
    if isinstance(node, bool):
        return True
    needed = list(node.get("allOf", ()))
    if len(declared_types(node)) < 2:
        needed += [node.get("properties", {}).get(name, True) for name in node.get("required", ())]
        needed += [node.get("items", True)] if node.get("minItems") else []
    unions = [node[keyword] for keyword in ("anyOf", "oneOf") if keyword in node]
    return (
        node.get("$ref") not in endless
        and all(_can_end(part, endless) for part in needed)
        and all(any(_can_end(branch, endless) for branch in union) for union in unions)
    )
