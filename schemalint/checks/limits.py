"""Limits on a whole schema. The engine meets them by cutting; see `engine.fitting`."""

from __future__ import annotations

import sys
from collections import Counter
from typing import NamedTuple

from schemalint.checks.base import fault_from
from schemalint.findings import Fault, Path
from schemalint.schema.keywords import DEFINITIONS, HOLDS_SCHEMAS, subschemas
from schemalint.schema.values import Json, Object, Schema, to_text
from schemalint.targets.facts import Fact
from schemalint.targets.target import Target

MEASURES = {
    "depth": "levels of nested objects",
    "nesting": "levels of nested schemas",
    "json-depth": "levels of nested JSON",
    "properties": "properties",
    "enum-values": "enum values",
    "one-enum-values": "values in one enum",
    "one-enum-text": "characters in one long enum",
    "branches": "branches in one union",
    "name-text": "characters of names and enum values",
    "bytes": "bytes of compact JSON",
}
DEPTHS = ("depth", "nesting", "json-depth")
_LONG_ENUM = 250


class Excess(NamedTuple):
    fact: Fact
    amount: int
    path: Path

    @property
    def measure(self) -> str:
        return str(self.fact.options["measure"])

    def fault(self) -> Fault:
        problem = f"The schema has {self.amount:,} {MEASURES[self.measure]}; the limit is {self.fact.get('limit'):,}."
        return fault_from(self.fact, "size-limit", None, problem, self.path)


def safe_bounds(target: Target) -> tuple[int, int]:
    """A size in bytes and a nesting below which no limit can be reached, so measuring can be skipped."""
    sizes = [f.options["limit"] for f in target.limits if f.options["measure"] not in DEPTHS]
    depths = [f.options["limit"] for f in target.limits if f.options["measure"] in DEPTHS]
    return min(sizes, default=sys.maxsize) // 2, (min(depths, default=sys.maxsize) - 1) // 2


def excesses(schema: Schema, target: Target) -> list[Excess]:
    if not target.limits or isinstance(schema, bool):
        return []
    totals: Counter[str] = Counter()
    peaks: dict[str, tuple[int, Path]] = {}

    def peak(measure: str, amount: int, path: Path) -> None:
        if amount > peaks.get(measure, (0,))[0]:
            peaks[measure] = amount, path

    pending: list[tuple[Object, Path, int, int]] = [(schema, (), 0, 1)]
    while pending:
        node, path, depth, nesting = pending.pop()
        values = node.get("enum") or ([node["const"]] if "const" in node else ())
        if values:
            text = sum(map(_length, values))
            totals.update({"enum-values": len(node.get("enum", ())), "name-text": text})
            peak("one-enum-values", len(values), (*path, "enum"))
            peak("one-enum-text", text * (len(values) > _LONG_ENUM), (*path, "enum"))
        if HOLDS_SCHEMAS.isdisjoint(node):
            continue
        if "properties" in node:
            depth += 1
            totals["properties"] += len(node["properties"])
            peak("depth", depth, path)
        peak("nesting", nesting + 1, path)
        peak("json-depth", len(path) + 4, path)
        peak("branches", len(node.get("anyOf", ())), (*path, "anyOf"))
        for steps, child in subschemas(node):
            is_definition = steps[0] in DEFINITIONS
            if is_definition or steps[0] == "properties":
                totals["name-text"] += len(str(steps[1]))
            if isinstance(child, dict):
                pending.append((child, path + steps, depth * (not is_definition), nesting + 1))
    if any(fact.options["measure"] == "bytes" for fact in target.limits):
        totals["bytes"] = compact_size(schema)
    peaks |= {measure: (amount, ()) for measure, amount in totals.items()}
    measured = [(fact, peaks.get(fact.options["measure"], (0, ()))) for fact in target.limits]
    return [Excess(fact, amount, path) for fact, (amount, path) in measured if amount > fact.options["limit"]]


def compact_size(value: Json) -> int:
    import json

    return len(
        json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str).encode(errors="replace")
    )


def _length(value: Json) -> int:
    return len(value if isinstance(value, str) else to_text(value))
