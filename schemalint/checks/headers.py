"""Annotations that mirror an argument into an HTTP header."""

import re
from collections.abc import Iterable, Iterator

from schemalint.checks.base import Check
from schemalint.checks.rule import FactKeys
from schemalint.checks.walk import SAME, Change, Rewriting, Walk
from schemalint.findings import Fault, Path
from schemalint.schema.document import Document
from schemalint.schema.keywords import DEFINITIONS, HOLDS_SCHEMAS, map_subschemas, subschemas
from schemalint.schema.places import derived
from schemalint.schema.values import Object, Schema
from schemalint.targets.facts import Site


class InvalidHeader(Check):
    """An annotation such as `x-mcp-header` breaks the rules for it.

    Its value must be an HTTP token that is unique in the schema, ignoring case. It must sit on a
    string, integer or boolean that the root reaches through `properties` alone. `transform` removes
    an annotation that does not.
    """

    name = "invalid-header"
    fact_keys = FactKeys("keywords")

    @classmethod
    def watches(cls, site: Site) -> bool:
        """Whether one is valid depends on the rest, so they are judged from the top."""
        return site.position in ("root", "definition")

    @property
    def _keyword(self) -> str:
        return str(self.fact.options["keywords"][0])

    def find(self, node: Object, walk: Walk) -> dict[Path, str]:
        return dict(self._faults(node, (), set()))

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

    def describe(self, node: Object, found: dict[Path, str], document: Document) -> Iterable[Fault]:
        for path, reason in found.items():
            yield self.fault(self._keyword, f"`{self._keyword}` {reason}.", (*path, self._keyword))

    def fix(self, node: Object, found: dict[Path, str], walk: Rewriting) -> Change:
        def cleaned(schema: Schema, path: Path) -> Schema:
            if isinstance(schema, bool):
                return schema
            kept = {k: v for k, v in schema.items() if k != self._keyword or path not in found}
            for keyword in HOLDS_SCHEMAS & kept.keys():
                kept[keyword] = map_subschemas(
                    keyword, kept[keyword], lambda steps, child: cleaned(child, path + steps)
                )
            return derived(kept, schema)

        return Change(SAME, "Removed.", cleaned(node, ()))
