"""Limits on a whole schema. The engine meets them by cutting; see `engine.fitting`."""

from collections import Counter
from typing import NamedTuple

from schemalint.checks.rule import FactKeys, Rule
from schemalint.findings import Fault, Path
from schemalint.schema.document import Document
from schemalint.schema.keywords import DEFINITIONS, HOLDS_SCHEMAS, subschemas
from schemalint.schema.values import Json, Object, Schema, compact_size, to_text
from schemalint.targets.facts import Fact
from schemalint.targets.target import Target

MEASURES = {
    "depth": "levels of nested objects",
    "nesting": "levels of nested schemas",
    "json-depth": "levels of nested JSON",
    "properties": "properties",
    "part-properties": "properties in its root or in one definition",
    "enum-values": "enum values",
    "one-enum-values": "values in one enum",
    "one-enum-text": "characters in one long enum",
    "branches": "branches in one union",
    "name-text": "characters of names and enum values",
    "bytes": "bytes of compact JSON",
}
DEPTHS = ("depth", "nesting", "json-depth")
EASED_BY_SHORTER_ENUMS = ("enum-values", "one-enum-values", "one-enum-text", "name-text")
_LONG_ENUM = 250
_MEASURED = HOLDS_SCHEMAS | {"enum", "const"}


class SizeLimit(Rule):
    """The schema is past one of the target's limits, or its rewrite is past `max_bytes` or `max_nodes`.

    `transform` first gives up the longest enums, then leaves the deepest objects free. Shallow
    parameters stay whole, and `restore` still checks everything.
    """

    name = "size-limit"
    runs = "schema"
    fact_keys = FactKeys("measure limit")


class Excess(NamedTuple):
    fact: Fact
    amount: int
    path: Path

    @property
    def measure(self) -> str:
        return str(self.fact.options["measure"])

    def fault(self) -> Fault:
        problem = f"The schema has {self.amount:,} {MEASURES[self.measure]}; the limit is {self.fact.get('limit'):,}."
        return SizeLimit.by(self.fact, None, problem, self.path)


class Headroom:
    """Tells cheaply that a schema is far below all of a target's limits, and need not be measured."""

    def __init__(self, target: Target) -> None:
        def least(*measures: str) -> int:
            return int(
                min((f.options["limit"] for f in target.limits if f.options["measure"] in measures), default=2**60)
            )

        # Rewriting adds nulls, boxes and names to each.
        self._members = least("properties", "part-properties", "enum-values", "one-enum-values", "branches") // 2
        self._text = least("one-enum-text", "name-text") // 4
        self._depth = (least(*DEPTHS) - 1) // 2
        self._counts_bytes = any(fact.options["measure"] == "bytes" for fact in target.limits)

    def suffices(self, document: Document, depth: int, copies: int = 1) -> bool:
        """For a schema of some depth that holds no part of the document more often than `copies`."""
        reader = document.reader
        return (
            depth <= self._depth
            and (reader.size + reader.listed) * copies <= self._members
            and reader.text * copies <= self._text
            and not self._counts_bytes
        )


def excesses(schema: Schema, target: Target) -> list[Excess]:
    if not target.limits or isinstance(schema, bool):
        return []
    peaks: dict[str, tuple[int, Path]] = dict.fromkeys(MEASURES, (0, ()))
    enum_values = text = 0
    properties: Counter[Path] = Counter()

    def peak(measure: str, amount: int, path: Path) -> None:
        if amount > peaks[measure][0]:
            peaks[measure] = amount, path

    pending: list[tuple[Object, Path, int, int]] = [(schema, (), 0, 1)]
    for node, path, depth, nesting in pending:
        if "enum" in node:
            values, length = len(node["enum"]), sum(map(_length, node["enum"]))
            enum_values, text = enum_values + values, text + length
            peak("one-enum-values", values, (*path, "enum"))
            peak("one-enum-text", length if values > _LONG_ENUM else 0, (*path, "enum"))
        elif "const" in node:
            text += _length(node["const"])
        if "properties" in node:
            depth += 1
            properties[path[:2] if path and path[0] in DEFINITIONS else ()] += len(node["properties"])
            text += sum(map(len, node["properties"]))
            peak("depth", depth, path)
        if "anyOf" in node:
            peak("branches", len(node["anyOf"]), (*path, "anyOf"))
        for steps, child in subschemas(node):
            if steps[0] in DEFINITIONS:
                text += len(str(steps[1]))
            if isinstance(child, dict) and not _MEASURED.isdisjoint(child):
                pending.append((child, path + steps, 0 if steps[0] in DEFINITIONS else depth, nesting + 1))
    # Breadth first, so the deepest come last.
    _, path, _, nesting = next(each for each in reversed(pending) if each is pending[0] or subschemas(each[0]))
    peaks |= {"nesting": (nesting + 1, path), "json-depth": (len(path) + 4, path), "name-text": (text, ())}
    peaks |= {"properties": (properties.total(), ()), "enum-values": (enum_values, ())}
    for part, amount in properties.items():
        peak("part-properties", amount, part)
    if any(fact.options["measure"] == "bytes" for fact in target.limits):
        peaks["bytes"] = compact_size(schema), ()
    measured = [(fact, peaks[fact.options["measure"]]) for fact in target.limits]
    return [Excess(fact, amount, path) for fact, (amount, path) in measured if amount > fact.options["limit"]]


def _length(value: Json) -> int:
    return len(value if isinstance(value, str) else to_text(value))
