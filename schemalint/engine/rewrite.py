"""The one pass that gives the schema, the log and the codec.

Each node is mended, then its subschemas are, then it is finished. A fix that restructures a node
hands back a new one to go on with, so each fix handles one level and they compose.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from schemalint.checks import booleans, cuts
from schemalint.checks.base import Check
from schemalint.checks.dependents import DependentKeyword
from schemalint.checks.hints import REMOVED
from schemalint.checks.lookalikes import LookalikeBranch
from schemalint.checks.walk import ALTERED, CONSULTED, SAME, Change, Report
from schemalint.codecs.base import Codec, Members, Referenced, chain
from schemalint.codecs.unions import Branch, Union
from schemalint.engine.log import GIVEN, Entry, Trail
from schemalint.engine.plans import Plan, Plans
from schemalint.options import Options
from schemalint.schema.document import Document
from schemalint.schema.keywords import HOLDS_SCHEMAS, map_subschemas
from schemalint.schema.merging import Definitions
from schemalint.schema.places import derived
from schemalint.schema.values import MAX_DEPTH, MAX_NODES, Json, Object, Schema, copy
from schemalint.targets.facts import Site
from schemalint.targets.target import Target

Visited = tuple[Any, Codec | None]
"""A finished schema that shares nothing with the document, and the codec for its values."""
_NOWHERE = Site("root", "untyped", (), ())


class Bounds(NamedTuple):
    inlines: bool
    horizon: int = MAX_DEPTH
    """Objects and references nested deeper than this are cut."""
    longest_enum: int = MAX_NODES


class Rewritten(NamedTuple):
    schema: Any
    codec: Codec | None
    effects: int
    log: list[Entry]


class Kept(NamedTuple):
    """The definitions that stay definitions, as far as they are rewritten."""

    schemas: dict[str, Schema]
    codecs: dict[str, Codec | None]
    effects: dict[str, int]


class Rewrite:
    """Once `room` is used up the walk only unwinds, and its result is worthless."""

    def __init__(self, document: Document, target: Target, options: Options, bounds: Bounds, kept: Kept) -> None:
        self.document = document
        self.target = target
        self.options = options
        self.inlines = bounds.inlines
        self.site = _NOWHERE
        self.source: Object = {}
        self.log: list[Entry] = []
        self.effects = 0
        self.room = 6 * document.reader.size + 3 * options.max_nodes
        self.deepest = 0
        self.revisits = 0
        self._bounds = bounds
        self._kept = kept
        self._written_out: dict[tuple[str, Plans], tuple[Rewritten, int, int]] = {}

    @property
    def finished(self) -> Definitions:
        return self._kept.schemas

    def apart(self, node: Schema, plans: Plans, trail: Trail) -> Rewritten:
        """Rewrite a node with a log and effects of its own."""
        log, effects = self.log, self.effects
        self.log, self.effects = [], 0
        rewritten = Rewritten(*self.visit(node, plans, trail), self.effects, self.log)
        self.log, self.effects = log, effects
        return rewritten

    def visit(self, node: Json, plans: Plans, trail: Trail) -> Visited:
        if type(node) is bool:
            return self._visit_boolean(node, plans, trail)
        plan, out = plans.of(node), node.copy()
        if plan.is_plain:
            return out, None
        for discard in plan.discards:
            del out[discard.keyword]
            self.log.append((discard, node, discard.fact, REMOVED, trail))
        for check in plan.checks:
            if (found := check.find(out, self)) and (
                change := self._fix(check, out, node, found, trail)
            ).node is not None:
                return self._revisit(change, node, plans, trail)
        for keyword in plan.data:
            if keyword in out:
                out[keyword] = copy(out[keyword])
                if keyword == "enum" and len(out["enum"]) > self._bounds.longest_enum:
                    self.focus(plan.site, node)
                    return self._revisit(self._report(cuts.cut_enum(out, self), node, trail), node, plans, trail)
        codec = None
        for keyword, below in plan.children:
            if keyword not in out or (out[keyword] is False and keyword != "items"):
                continue
            if keyword == "properties":
                part = self._rewrite_properties(out, node, plan, below, trail)
            else:
                part = self._rewrite_other(keyword, out, node, below, trail)
            if type(part) is Change:
                return self._revisit(part, node, plans, trail) if part.node is not False else (False, None)
            codec = chain(codec, part) if codec else part
        for check in plan.late_checks:
            if found := check.find(out, self):
                codec = chain(codec, self._fix(check, out, node, found, trail).codec)
        return out, codec

    def focus(self, site: Site, source: Object) -> None:
        self.site, self.source = site, source

    def _fix(self, check: Check, out: Object, node: Object, found: object, trail: Trail) -> Change:
        self.site, self.source = check.site, node
        change = check.fix(out, found, self)
        self.effects |= change.effect
        self.log.append((check, node, found, change, trail))
        return change

    def _report(self, report: Report, node: Object, trail: Trail) -> Change:
        fault, change = report
        self.effects |= change.effect
        self.log.append((GIVEN, node, fault, change, trail))
        return change

    def _report_all(self, reports: Iterable[Report], node: Object, trail: Trail) -> None:
        for report in reports:
            self._report(report, node, trail)

    def _below(self, node: Object, trail: Trail, count: int, levels: int = 0) -> Trail | None:
        """The trail to `count` subschemas of a node; None if there is no room for them."""
        self.room -= count
        if trail.depth >= self.deepest:
            self._reach(trail.depth + 1)
        return Trail(node, trail, trail.depth + 1, trail.level + levels, trail.inlined) if self.room >= 0 else None

    def _reach(self, depth: int) -> None:
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            self.room = -1

    def _visit_boolean(self, value: bool, plans: Plans, trail: Trail) -> Visited:
        for check in plans.on_booleans[value]:
            if (change := self._fix(check, {}, {}, True, trail)).node is not None:
                return self.visit(change.node, plans, trail)
        return value, None

    def _revisit(self, change: Change, source: Object, plans: Plans, trail: Trail) -> Visited:
        self.revisits += 1
        self.room -= 1
        if self.room < 0 or trail.depth > MAX_DEPTH:
            self.room = -1
            return {}, None
        node, followed = change.node, change.followed
        is_definition = bool(followed) and node is self.document.definitions[followed[0]]
        if type(node) is dict and not is_definition:
            node = derived(node, source)
        if not followed or isinstance(node, bool):
            out, codec = self.visit(node, plans, trail)
        elif is_definition and self._bounds.horizon == MAX_DEPTH and followed[0] not in self.document.bottomless:
            out, codec = self._write_out(followed[0], plans, trail)
        else:
            out, codec = self._visit_inlined(node, followed, source, plans, trail)
        return out, chain(change.codec, codec)

    # References

    def _write_out(self, reference: str, plans: Plans, trail: Trail) -> Visited:
        """A definition in which nothing can be cut comes out the same at each use."""
        if (reference, plans) in self._written_out:
            rewritten, cost, height = self._written_out[reference, plans]
            self.room -= cost
            self._reach(trail.depth + height)
        else:
            room, deepest, self.deepest = self.room, self.deepest, trail.depth
            rewritten = self.apart(self.document.definitions[reference], plans, trail.inside([reference]))
            self._written_out[reference, plans] = rewritten, room - self.room, self.deepest - trail.depth
            self._reach(deepest)
            self.log += rewritten.log
        self.effects |= rewritten.effects
        return copy(rewritten.schema) if self.room >= 0 else {}, rewritten.codec

    def _visit_inlined(self, node: Json, followed: Sequence[str], source: Object, plans: Plans, trail: Trail) -> Visited:
        """A node that references were written out into is cut if that has gone on long enough."""
        if not HOLDS_SCHEMAS.isdisjoint(node):
            self.focus(plans.site("untyped"), node)
            spent = [each for each in followed if trail.inlined.count(each) >= self.options.max_unroll]
            is_too_deep = trail.level >= self._bounds.horizon or len(trail.inlined) > 2 * self._bounds.horizon
            if spent:
                node = self._report(cuts.cut_cycle(node, spent[0], trail.inlined, self), source, trail).node
            elif is_too_deep and self.site.position != "root":
                node = self._report(cuts.cut_for_size(node, self), source, trail).node
        return self.visit(node, plans, trail.inside(followed))

    def _use_kept(self, reference: str) -> Codec | Change | None:
        if self._kept.schemas[reference] is False:
            return _IMPOSSIBLE
        self.effects |= self._kept.effects.get(reference, 0)
        return self._kept.codecs.get(reference) and Referenced(self._kept.codecs, reference)

    # Subschemas. Each of these gives a codec for the node's values, or a change to go on with.

    def _rewrite_properties(self, out: Object, node: Object, plan: Plan, plans: Plans, trail: Trail) -> Any:
        if trail.level >= self._bounds.horizon and cuts.is_worth_cutting(out):
            self.focus(plan.site, node)
            return self._report(cuts.cut_for_size(node, self), node, trail)
        properties = out["properties"] = out["properties"].copy()
        if not (below := self._below(node, trail, len(properties), levels=1)):
            return _IMPOSSIBLE
        codecs, impossible = {}, []
        for name, child in properties.items():
            properties[name], codec = self.visit(child, plans, below)
            if codec:
                codecs[name] = codec
            elif properties[name] is False:
                impossible.append(name)
        if impossible:
            is_object_branch = plan.site.position == "branch" and plan.site.kind == "object"
            if is_object_branch and self.target.is_rigid and {*impossible} & {*node.get("required", ())}:
                return _IMPOSSIBLE
            if plans.on_booleans[False]:
                self.focus(plan.site, node)
                rest, reports = booleans.without_properties(impossible, self)
                self._report_all(reports, node, trail)
                return Change(SAME, "", rest)
        return Members(dict, codecs) if codecs else None

    def _rewrite_other(self, keyword: str, out: Object, node: Object, plans: Plans, trail: Trail) -> Any:
        if not (below := self._below(node, trail, len(out[keyword]) if type(out[keyword]) is list else 1)):
            return _IMPOSSIBLE
        if keyword == "items":
            out[keyword], codec = self.visit(out[keyword], plans, below)
            if out[keyword] is False and plans.on_booleans[False]:
                return Change(SAME, "", booleans.without_items(node))
            return codec and Members(list, {}, codec)
        if keyword == "additionalProperties":
            out[keyword], codec = self.visit(out[keyword], plans, below)
            return codec and Members(dict, dict.fromkeys(out.get("properties", ())), codec)
        part, effects, self.effects = None, self.effects, 0
        if keyword == "$ref":
            part = self._use_kept(out["$ref"])
        elif keyword == "anyOf":
            part = self._rewrite_union(out, node, plans, below)
        else:
            self._rewrite_in_place(keyword, out, node, plans, below)
        if self.effects & ALTERED:
            self._report_all(DependentKeyword.release(out, keyword), node, trail)
        self.effects |= effects
        return part

    def _rewrite_union(self, out: Object, node: Object, plans: Plans, trail: Trail) -> Codec | Change | None:
        visited = [(source, *self.visit(source, plans, trail)) for source in out["anyOf"]]
        possible = [(source, wire, codec) for source, wire, codec in visited if wire is not False]
        out["anyOf"] = [wire for _, wire, _ in possible]
        if len(possible) < 2:
            return possible[0][2] if possible else _IMPOSSIBLE
        if not any(codec for _, _, codec in possible):
            return None
        branches = [Branch(*each) for each in possible]
        self._report_all(LookalikeBranch.tell_apart(branches, self), node, trail)
        out["anyOf"] = [branch.wire for branch in branches]
        self.effects |= CONSULTED
        return Union(branches, self.document.definitions, self._kept.schemas)

    def _rewrite_in_place(self, keyword: str, out: Object, node: Object, plans: Plans, trail: Trail) -> None:
        """For the keywords that a target which reshapes values never keeps."""
        out[keyword] = map_subschemas(keyword, out[keyword], lambda _, child: self.visit(child, plans, trail)[0])
        if keyword == "prefixItems" and plans.on_booleans[False] and False in out[keyword]:
            self._report(booleans.free_positions(out), node, trail)
        if keyword == "allOf":
            out[keyword] = [member for member in out[keyword] if member not in ({}, True)]
            if not out[keyword]:
                del out[keyword]


_IMPOSSIBLE = Change(SAME, "", False)
