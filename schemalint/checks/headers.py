"""Annotations that mirror an argument into an HTTP header."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from schemalint.checks.base import SAME, Change, Check
from schemalint.findings import Fault, Path
from schemalint.schema.keywords import DEFINITIONS, HOLDS_SCHEMAS, map_subschemas, subschemas
from schemalint.schema.node import placed_like
from schemalint.schema.values import Object, Schema
from schemalint.targets.facts import Site
from schemalint.targets.target import Target

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Rewrite
    from schemalint.engine.walk import Walk

_TOPS = ("root", "definition")


class InvalidHeader(Check):
    """An annotation such as `x-mcp-header` breaks the rules for it.

    Its value must be an HTTP token that is unique in the schema, ignoring case. It must sit on a
    string, integer or boolean that the root reaches through `properties` alone. `transform` removes
    an annotation that does not.
    """

    name = "invalid-header"

    @classmethod
    def planned(cls, target: Target, site: Site, rewriting: bool) -> Iterable[InvalidHeader]:
        checks = super().planned(target, site, rewriting)
        return [check for check in checks if site.position in _TOPS or site.has(check._keyword)]

    @property
    def _keyword(self) -> str:
        return str(self.fact.options["keywords"][0])

    def find(self, node: Object, walk: Walk) -> dict[Path, str]:
        if self._keyword in node:
            walk.read()  # whether it is valid depends on the rest, so it is judged from the top
        return dict(self._faults(node, (), set())) if walk.document and self.site.position in _TOPS else {}

    def _faults(self, node: Object, path: Path, seen: set[str]) -> Iterator[tuple[Path, str]]:
        if self._keyword in node:
            header = node[self._keyword]
            if self.site.position != "root" or set(path[::2]) != {"properties"}:
                yield path, "is not reached from the root through `properties` alone"
            elif not isinstance(header, str) or not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", header, re.ASCII):
                yield path, "is not an HTTP token"
            elif node.get("type") not in ("string", "integer", "boolean"):
                yield path, "is not on a string, an integer or a boolean"
            elif header.lower() in seen:
                yield path, "repeats another"
            seen.add(str(header).lower())
        for steps, child in subschemas(node):
            if isinstance(child, dict) and steps[0] not in DEFINITIONS:
                yield from self._faults(child, path + steps, seen)

    def describe(self, node: Object, found: dict[Path, str], walk: Walk) -> Iterable[Fault]:
        for path, reason in found.items():
            yield from self.fault(self._keyword, f"`{self._keyword}` {reason}.", (*path, self._keyword))

    def fix(self, node: Object, found: dict[Path, str], walk: Rewrite) -> Change:
        def cleaned(schema: Schema, path: Path) -> Schema:
            if isinstance(schema, bool):
                return schema
            kept = {k: v for k, v in schema.items() if k != self._keyword or path not in found}
            for keyword in HOLDS_SCHEMAS & kept.keys():
                kept[keyword] = map_subschemas(
                    keyword, kept[keyword], lambda steps, child: cleaned(child, path + steps)
                )
            return placed_like(kept, schema)

        return Change(SAME, "Removed.", cleaned(node, ()))
