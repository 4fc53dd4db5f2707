"""Where a node was written. Nothing is worked out until a pointer is asked for."""

from collections.abc import Mapping
from typing import Any

from schemalint.findings import Path
from schemalint.schema.pointers import paths_by_id, reach
from schemalint.schema.values import Json, Object, Schema

Sources = Mapping[str, tuple[Schema, str]]
"""For each keyword that came from elsewhere: the node that had it, and its name there."""
Moves = Mapping[tuple[int, str], Path]
"""For a repaired node's id and one of its keywords: the steps by which the author spelt it."""


class Derived(dict[str, Any]):
    """A node that was made from others, and takes its place from them."""

    __slots__ = ("origin", "sources")
    origin: Schema
    sources: Sources


def derived(keywords: Object, origin: Schema, sources: Sources | None = None) -> Derived:
    node = Derived(keywords)
    node.origin, node.sources = origin, sources or {}
    return node


class Places:
    """The paths of nodes in the repaired schema, and in the author's own."""

    def __init__(self, written: Schema, moves: Moves) -> None:
        self._written = written
        self._moves = moves
        self._outliers: list[Schema] = []
        self._paths: dict[int, Path] = {}

    def add(self, path: Path, schema: Schema) -> None:
        """Give a place to a schema that was read apart from the root."""
        self._outliers.append(schema)  # so that no other node gets its ids
        self._paths = self._paths or paths_by_id(self._written)
        self._paths |= paths_by_id(schema, path)

    def path_of(self, node: Schema, steps: Path = ()) -> Path | None:
        """The path of something inside a node; None if a rewrite made the node up."""
        if len(steps) == 2 and steps[0] == "properties" and isinstance(node, dict):
            child = node.get("properties", {}).get(steps[1])
            if isinstance(child, dict) and (path := self.path_of(child)) is not None:
                return path
        while isinstance(node, Derived):
            if steps and steps[0] in node.sources:
                source, keyword = node.sources[str(steps[0])]
                if (path := self.path_of(source, (keyword, *steps[1:]))) is not None:
                    return path
            node = node.origin
        if node is self._written:
            return steps
        self._paths = self._paths or paths_by_id(self._written)
        path = self._paths.get(id(node))
        return None if path is None else path + steps

    def as_authored(self, path: Path) -> Path:
        value: Json = self._written
        authored: Path = ()
        for step in path:
            authored += self._moves.get((id(value), str(step)), (step,))
            taken, inner = reach(value, (step,))
            value = inner if taken else None
        return authored
