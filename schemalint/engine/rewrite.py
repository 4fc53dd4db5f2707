"""One pass of the rewrites over a schema: each node is mended, then its subschemas, then it is finished."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from schemalint.checks.base import ALTERED, SAME, WIDER, Change, Check
from schemalint.checks.keyword import REMOVED
from schemalint.checks.limits import Headroom
from schemalint.engine import children, cutting, inlining
from schemalint.engine.codecs import Codec, chain
from schemalint.engine.definitions import KeptDefinitions, MustInline
from schemalint.engine.lint import Lint
from schemalint.engine.options import Options
from schemalint.engine.plans import Plans
from schemalint.engine.walk import Overflow, Unread, Walk
from schemalint.findings import Fault, Path, Severity
from schemalint.schema import prose
from schemalint.schema.document import Document
from schemalint.schema.keywords import HOLDS_SCHEMAS, subschemas
from schemalint.schema.node import Node, placed, placed_like
from schemalint.schema.overlap import Overlap
from schemalint.schema.values import MAX_NODES, Json, Object, Schema, copy
from schemalint.targets.facts import Position, Site
from schemalint.targets.target import Target

Entry = tuple[Fault, str]
"""A fault, with its whole path in `steps`, and the remedy."""
_ROOT = placed({}, ())
_NO_DEFINITIONS: dict[str, Schema] = {}


class Rewrite(Walk):
    __slots__ = (
        "deepest",
        "depth",
        "effects",
        "enum_values",
        "horizon",
        "inlined",
        "kept",
        "log",
        "longest_enum",
        "object_depth",
        "options",
        "place",
        "room",
        "site",
        "written",
        "written_out",
    )
    site: Site
    """Where the check that is running was planned."""
    written: Object
    """The node that a late check is finishing, as it was before its subschemas were rewritten."""
    # The rest is set only in a walk that has the whole document.
    kept: KeptDefinitions
    inlined: tuple[str, ...]
    written_out: dict[tuple[str, Plans], inlining.WrittenOut]
    object_depth: int
    horizon: int
    """Objects and references nested deeper than this are cut."""
    longest_enum: int
    place: Node
    """The nearest node that knows where it was written."""

    def __init__(self, target: Target, options: Options) -> None:
        self.target = target
        self.options = options
        self.document = None
        self.log: list[Entry] | None = None
        self.effects = self.enum_values = self.depth = 0
        self.deepest = 1
        self.room = MAX_NODES

    def give(self, document: Document, inlines: bool, horizon: int, longest_enum: int) -> None:
        self.document, self.kept, self.place = document, KeptDefinitions(document), _ROOT
        self.inlines, self.horizon, self.longest_enum = inlines, horizon, longest_enum
        self.inlined, self.object_depth = (), 0
        self.written_out = {}

    def visit(self, node: Json, plans: Plans) -> tuple[Any, Codec | None]:
        """The rewritten node, sharing nothing with the input, and the codec for its values."""
        if type(node) is not dict:
            return self._visit_special(node, plans)
        try:
            plan = plans.compiled[tuple(node)][node.get("type")]
        except (KeyError, TypeError):
            plan = plans.compile(node)
        for keyword in plan.texts:
            if type(node[keyword]) is not str:
                raise Unread
        out = node.copy()
        if plan.is_plain:
            return out, None

        if self.document is None:
            for keyword, usual, fits in plan.shapes:
                if type(node[keyword]) is not usual and not fits(node[keyword]):
                    raise Unread
        elif self.log is not None:
            for check in plan.discarding_checks:
                self.record(check.describe(node, check.fact, self), REMOVED)
        if plan.discards:
            self.effects |= SAME
            for keyword in plan.discards:
                del out[keyword]
            if plan.only_discards:
                return out, None

        for check in plan.checks:
            if found := check.find(out, self):
                self.site = plan.site
                change = check.fix(out, found, self) if self.log is None else self._logged_fix(check, out, found)
                self.effects |= change.effect
                if change.node is not None:
                    return self.revisit(change, plans)
        if plan.has_required and "required" in out:
            out["required"] = out["required"].copy()
        if plan.data:
            for keyword in plan.data:
                if keyword in out:
                    out[keyword] = copy(out[keyword])
            if "enum" in out:
                self.enum_values += len(out["enum"])
                if self.document and len(out["enum"]) > self.longest_enum:
                    self.site = plan.site
                    return self.revisit(cutting.without_enum(self, out), plans)
        codec = None
        if plan.children:
            result, codec = children.rewrite(self, out, node, plan)
            if result is not out:
                return self.revisit(result, plans) if result else (False, None)
        if plan.late_checks:
            self.site, self.written = plan.site, node
            for check in plan.late_checks:
                if found := check.find(out, self):
                    change = check.fix(out, found, self) if self.log is None else self._logged_fix(check, out, found)
                    self.effects |= change.effect
                    codec = chain(codec, change.codec) if codec else change.codec
        return out, codec

    def _logged_fix(self, check: Check, node: Object, found: object) -> Change:
        faults = list(check.describe(node, found, self))
        change = check.fix(node, found, self)
        self.record(faults, change)
        return change

    def is_beyond(self, headroom: Headroom, snapshot: bytes) -> bool:
        size, members, depth = headroom
        return len(snapshot) > size or MAX_NODES - self.room + self.enum_values > members or self.deepest > depth

    def revisit(self, change: Change, plans: Plans) -> tuple[Any, Codec | None]:
        self.room -= 1
        if self.room < 0:
            raise Overflow
        is_inlined = change.followed and isinstance(change.node, dict)
        out, codec = inlining.visit(self, change, plans) if is_inlined else self.visit(change.node, plans)
        return out, chain(change.codec, codec)

    def _visit_special(self, node: Json, plans: Plans) -> tuple[Any, Codec | None]:
        if type(node) is Node:
            outer, self.place = self.place, node
            result = self.visit(dict(node), plans)
            self.place = outer
            return result
        if type(node) is not bool:
            raise Unread
        for check in plans.boolean_checks[node]:
            self.read()
            self.site = check.site
            change = self._logged_fix(check, {}, True)
            if change.node is not None:
                return self.visit(change.node, plans)
        return node, None

    def record(self, faults: Iterable[Fault], change: Change) -> None:
        """Log what was done. The severity is that of what is still wrong afterwards."""
        self.effects |= change.effect
        if self.log is None:
            return
        for fault in faults:
            severity: Severity = "note"
            if not change.effect & (SAME | ALTERED):
                severity = fault.severity
            elif change.effect & WIDER and (fault.severity != "note" or fault.outcome == "rewritten"):
                severity = "warning"
            self.log.append((fault._replace(severity=severity, steps=self.place.where(fault.steps)), change.remedy))

    def report(self, rule: str, keyword: str | None, problem: str, change: Change, steps: Path = ()) -> None:
        """Log a change that no check asked for."""
        self.record([Fault(rule, "warning", "rewritten", keyword, problem, steps)], change)

    # What follows serves the checks' rewrites.

    @property
    def position(self) -> Position:
        return self.site.position

    def read_below(self, node: Object) -> None:
        """For a rewrite that looks into subschemas, which the walk has not vouched for yet."""
        if self.document is None:
            for _, child in subschemas(node):
                Lint(self.target).vouch_for(child)

    def placed(self, node: Object) -> Object:
        self.read()
        return node if self.log is None else placed_like(node, self.place)

    def hint(self, node: Object, keyword: str, holder: Object | None = None) -> bool:
        """Say in a node's description what one of its keywords, or of `holder`'s, says."""
        if keyword not in HOLDS_SCHEMAS:
            return self.say(node, prose.phrase(keyword, holder or node, _NO_DEFINITIONS))
        self.read_below({keyword: (holder or node)[keyword]})
        return self.say(node, prose.phrase(keyword, holder or node, self.definitions))

    def say(self, node: Object, phrase: str | None) -> bool:
        if not phrase or not self.options.hints:
            return False
        if self.target.drops_root_description and self.site.position == "root":
            return False
        prose.add_hint(node, phrase)
        return True

    def box(self, name: str, schema: Schema) -> Object:
        """A finished object with one required property."""
        wording = (
            {"description": schema.pop("description")} if isinstance(schema, dict) and "description" in schema else {}
        )
        closure = {"additionalProperties": False} if self.target.closes_objects else {}
        return {"type": "object", "properties": {name: schema}, "required": [name], **closure, **wording}

    def overlap_on_wire(self) -> Overlap:
        return Overlap(self.kept.schemas if self.document else {})

    def accepts_null(self, finished: Schema) -> bool:
        if isinstance(finished, dict) and {"type": "null"} in finished.get("anyOf", ()):
            return True
        return "null" in self.overlap_on_wire().types(finished)

    def null_means_absent(self, name: str) -> bool:
        """Whether a property of the object being finished defaults to null, and nothing else tells them apart."""
        schema = self.written["properties"][name]
        return (
            isinstance(schema, dict)
            and schema.get("default", 0) is None
            and not self.options.keep_null
            and "minProperties" not in self.written
            and not (self.document and name in self.document.tested_names)
        )

    def finished_definition(self, reference: str) -> Object:
        schema = self.kept.schemas[reference]
        if reference in self.read().recursive or not isinstance(schema, dict) or "type" not in schema:
            raise MustInline
        return schema
