"""A schema node that knows where its author wrote it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from schemalint.findings import Path
from schemalint.schema.values import Object

_NOTHING_MOVED: Mapping[str, Path] = {}


class Node(dict[str, Any]):
    """`path` leads to the node; `moved` leads to each keyword that was written somewhere else."""

    __slots__ = ("moved", "path")
    path: Path
    moved: Mapping[str, Path]

    def where(self, steps: Path) -> Path:
        """The place, as written, of something inside this node."""
        if not steps:
            return self.path
        keyword = str(steps[0])
        if keyword == "properties" and len(steps) == 2:
            child = self.get("properties", {}).get(steps[1])
            if isinstance(child, Node):
                return child.path
        return self.moved[keyword] + steps[1:] if keyword in self.moved else self.path + steps


def placed(keywords: Object, path: Path, moved: Mapping[str, Path] = _NOTHING_MOVED) -> Node:
    node = Node(keywords)
    node.path, node.moved = path, moved
    return node


def placed_like(keywords: Object, model: object) -> Object:
    """`keywords` in the place of `model`, if that has one."""
    return placed(keywords, model.path, model.moved) if isinstance(model, Node) else keywords
