"""The one pass that gives the schema, the log and the codec.

Each node is mended, then its subschemas are, then it is finished. A fix that restructures a node
hands back a new one to go on with, so each fix handles one level and they compose.
"""

import marshal
from collections.abc import Sequence
from typing import Any, NamedTuple

from schemalint.checks import booleans, cuts
from schemalint.checks.base import Check
from schemalint.checks.dependents import DependentKeyword
from schemalint.checks.hints import REMOVED
from schemalint.checks.lookalikes import LookalikeBranch
from schemalint.checks.walk import ALTERED, CONSULTED, SAME, Change, Report
from schemalint.codecs.base import Codec, Members, Referenced, chain
from schemalint.codecs.unions import Branch, Union
from schemalint.engine.log import GIVEN, TIDIED, Entry, Trail
from schemalint.engine.plans import Plans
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
_Inside = tuple[Object, Trail]
"""The trail of a subschema."""


class Bounds(NamedTuple):
    inlines: bool
    horizon: int = MAX_DEPTH
    """Objects and references nested deeper than this are cut."""
    cuts_objects: bool = True
    """False if only references are cut at the horizon."""
    favours_required: bool = False
    """Whether an optional property counts as two levels."""
    unroll: int = MAX_DEPTH
    """In place of `max_unroll`, where it is less."""
    widest_root: int = MAX_NODES
    longest_enum: int = MAX_NODES


class Rewritten(NamedTuple):
    schema: Any
    codec: Codec | None
    effects: int
    log: list[Entry]


class _WrittenOut(NamedTuple):
    """An inlined definition, and what inlining it did to the walk."""

    schema: bytes
    """As marshal has it, which is the quickest to copy from."""
    codec: Codec | None
    effects: int
    cost: int
    height: int


class Finished:
    """The definitions, as far as they are rewritten."""

    def __init__(self, definitions: Definitions) -> None:
        self.schemas = dict(definitions)
        self.codecs: dict[str, Codec | None] = {}
        self.effects: dict[str, int] = {}
        self.written_out: dict[tuple[str, Plans], _WrittenOut] = {}
        self.told: set[str] = set()
        """Those whose shape a cut has put in words."""


_NOWHERE: tuple[Site, Object] = Site("root", "untyped", (), ()), {}
_NO_DEFINITIONS = Finished({})
_IMPOSSIBLE = Change(SAME, "", False)


class Rewrite:
    """Once `room` is used up the walk only unwinds, and its result is worthless."""

    def __init__(self, document: Document, target: Target, options: Options, bounds: Bounds) -> None:
        self.document = document
        self.target = target
        self.options = options
        self.bounds = bounds
        self.log: list[Entry] = []
        self.room = 6 * document.reader.size + 3 * options.max_nodes
        self.finished = Finished(document.definitions) if document.definitions else _NO_DEFINITIONS
        self.effects = self.revisits = 0
        self.deepest = 1
        self.site, self.source = _NOWHERE
        self._level = 0
        """How many objects the node lies in."""
        self._inlined: tuple[str, ...] = ()
        """The references that were written out on the way to it."""

    @property
    def inlines(self) -> bool:
        return self.bounds.inlines

    @property
    def sent_definitions(self) -> Definitions:
        return self.finished.schemas

    def focus(self, site: Site, source: Object) -> None:
        self.site, self.source = site, source

    def apart(self, node: Schema, plans: Plans, trail: Trail = None, depth: int = 0) -> Rewritten:
        """Rewrite a node with a log and effects of its own."""
        log, effects = self.log, self.effects
        self.log, self.effects = [], 0
        rewritten = Rewritten(*self.visit(node, plans, trail, depth), self.effects, self.log)
        self.log, self.effects = log, effects
        return rewritten

    def absorb(self, log: list[Entry], effects: int) -> None:
        self.log += log
        self.effects |= effects

    def visit(self, node: Json, plans: Plans, trail: Trail, depth: int) -> Visited:
        if type(node) is bool:
            return self._visit_boolean(node, plans, trail, depth)
        plan, out = plans.of(node), node.copy()
        for discard in plan.discards:
            del out[discard.keyword]
            self.log.append((discard, node, discard.fact, REMOVED, trail))
        if plan.only_discards:
            return out, None
        for check in plan.checks:
            if found := check.find(out, self):
                change = self._fix(check, out, node, found, trail)
                if change.node is not None:
                    return self._revisit(change, node, plans, trail, depth)
        for keyword in plan.data:
            if keyword in out:
                out[keyword] = out[keyword].copy() if keyword == "required" else copy(out[keyword])
                if keyword == "enum" and len(out["enum"]) > self.bounds.longest_enum:
                    self.focus(plan.site, node)
                    return self._revisit(self.report(cuts.cut_enum(out, self), node, trail), node, plans, trail, depth)
        codec = None
        for keyword, below in plan.children:
            if keyword not in out or (out[keyword] is False and keyword != "items"):
                continue
            if depth >= self.deepest:
                self._reach(depth + 1)
            if self.room < 0:
                break
            if keyword == "properties":
                part = self._rewrite_properties(out, plan.site, below, (node, trail), depth + 1)
            else:
                part = self._rewrite_other(keyword, out, below, (node, trail), depth + 1)
            if type(part) is Change:
                return (False, None) if part is _IMPOSSIBLE else self._revisit(part, node, plans, trail, depth)
            if part:
                codec = chain(codec, part)
        for check in plan.late_checks:
            if self.room >= 0 and (found := check.find(out, self)):
                codec = chain(codec, self._fix(check, out, node, found, trail).codec)
        return out, codec

    def report(self, report: Report, node: Object, trail: Trail = None) -> Change:
        fault, change = report
        self.effects |= change.effect
        self.log.append((GIVEN, node, fault, change, trail))
        return change

    def _fix(self, check: Check, out: Object, node: Object, found: object, trail: Trail) -> Change:
        self.site, self.source = check.site, node
        change = check.fix(out, found, self)
        self.effects |= change.effect
        self.log.append((check, node, found, change, trail))
        return change

    def _reach(self, depth: int) -> None:
        if depth > self.deepest:
            self.deepest = depth
            if depth > MAX_DEPTH:
                self.room = -1

    def _visit_boolean(self, value: bool, plans: Plans, trail: Trail, depth: int) -> Visited:
        for check in plans.on_booleans[value]:
            if (change := self._fix(check, {}, {}, True, trail)).node is not None:
                return self.visit(change.node, plans, trail, depth)
        return value, None

    def _revisit(self, change: Change, source: Object, plans: Plans, trail: Trail, depth: int) -> Visited:
        self.revisits += 1
        self.room -= 1
        if self.room < 0:
            return {}, None
        node, followed = change.node, change.followed
        is_definition = bool(followed) and node is self.document.definitions[followed[0]]
        if type(node) is dict and not is_definition:
            node = derived(node, source)
        if not followed or isinstance(node, bool):
            out, codec = self.visit(node, plans, trail, depth)
        elif is_definition and self.bounds.horizon == MAX_DEPTH and followed[0] not in self.document.bottomless:
            out, codec = self._write_out(followed[0], plans, trail, depth)
        else:
            out, codec = self._visit_inlined(node, followed, plans, (source, trail), depth)
        return out, chain(change.codec, codec)

    # References. Writing one out takes as much of the stack as a level does, and so counts as one.

    def _write_out(self, reference: str, plans: Plans, trail: Trail, depth: int) -> Visited:
        """A definition in which nothing can be cut comes out the same at each use."""
        if known := self.finished.written_out.get((reference, plans)):
            self.room -= known.cost
            self.effects |= known.effects
            self._reach(depth + known.height)
            return marshal.loads(known.schema) if self.room >= 0 else {}, known.codec
        room, deepest, self.deepest = self.room, self.deepest, depth
        self._reach(depth + 1)
        schema, codec, effects, log = self.apart(self.document.definitions[reference], plans, trail, depth + 1)
        frozen = marshal.dumps(schema) if self.room >= 0 else b""
        self.finished.written_out[reference, plans] = _WrittenOut(
            frozen, codec, effects, room - self.room, self.deepest - depth
        )
        self._reach(deepest)
        self.absorb(log, effects)
        return schema, codec

    def _visit_inlined(self, node: Json, followed: Sequence[str], plans: Plans, trail: _Inside, depth: int) -> Visited:
        """A node that references were written out into is cut if that has gone on long enough."""
        outer, horizon = self._inlined, self.bounds.horizon
        if not HOLDS_SCHEMAS.isdisjoint(node):
            self.focus(Site(plans.position, "untyped", (), ()), node)
            unroll = min(self.options.max_unroll, self.bounds.unroll)
            if spent := [each for each in followed if outer.count(each) >= unroll]:
                node = self.report(cuts.cut_cycle(node, spent[0], outer, self), *trail).node
            elif (self._level >= horizon or len(outer) > 2 * horizon) and plans.position != "root":
                node = self.report(cuts.cut_reference(node, followed[0], self.finished.told, self), *trail).node
        self._inlined = (*outer, *followed)
        self._reach(depth + 1)
        visited = self.visit(node, plans, trail, depth + 1)
        self._inlined = outer
        return visited

    def _use_kept(self, reference: str) -> Codec | Change | None:
        if self.finished.schemas[reference] is False:
            return _IMPOSSIBLE
        self.effects |= self.finished.effects.get(reference, 0)
        return self.finished.codecs.get(reference) and Referenced(self.finished.codecs, reference)

    # Subschemas. Each of these gives a codec for the node's values, or a change to go on with.

    def _rewrite_properties(self, out: Object, site: Site, plans: Plans, trail: _Inside, depth: int) -> Any:
        level, bounds = self._level, self.bounds
        if level >= bounds.horizon and bounds.cuts_objects and cuts.is_worth_cutting(out):
            self.focus(site, trail[0])
            return self.report(cuts.cut_object(trail[0], self), *trail)
        if len(out["properties"]) > bounds.widest_root + 1 and site.position == "root":  # one may hold the rest
            self.focus(site, trail[0])
            return self.report(cuts.cut_width(trail[0], bounds.widest_root, self), *trail)
        properties = out["properties"] = out["properties"].copy()
        codecs, has_impossible = {}, False
        self.room -= len(properties)
        self._level += 1
        for name in properties:
            if bounds.favours_required:
                self._level = level + (1 if name in out.get("required", ()) else 2)
            child, codec = self.visit(properties[name], plans, trail, depth)
            properties[name] = child
            if codec:
                codecs[name] = codec
            elif child is False:
                has_impossible = True
        self._level = level
        if has_impossible and (change := self._without_impossible(properties, site, plans, trail)):
            return change
        return Members(dict, codecs) if codecs else None

    def _without_impossible(self, properties: Object, site: Site, plans: Plans, trail: _Inside) -> Change | None:
        names = [name for name in properties if properties[name] is False]
        is_object_branch = site.position == "branch" and site.kind == "object"
        if is_object_branch and self.target.is_rigid and {*names} & {*trail[0].get("required", ())}:
            return _IMPOSSIBLE
        if not plans.on_booleans[False]:
            return None
        self.focus(site, trail[0])
        rest, reports = booleans.without_properties(names, self)
        for report in reports:
            self.report(report, *trail)
        return Change(SAME, "", rest)

    def _rewrite_other(self, keyword: str, out: Object, plans: Plans, trail: _Inside, depth: int) -> Any:
        self.room -= len(out[keyword]) if type(out[keyword]) is list else 1
        if keyword == "items":
            out[keyword], codec = self.visit(out[keyword], plans, trail, depth)
            if out[keyword] is False and plans.on_booleans[False]:
                return Change(SAME, "", booleans.without_items(trail[0]))
            return codec and Members(list, {}, codec)
        if keyword == "additionalProperties":
            out[keyword], codec = self.visit(out[keyword], plans, trail, depth)
            return codec and Members(dict, dict.fromkeys(out.get("properties", ())), codec)
        part, effects, self.effects = None, self.effects, 0
        if keyword == "$ref":
            part = self._use_kept(out["$ref"])
        elif keyword == "anyOf":
            part = self._rewrite_union(out, plans, trail, depth)
        else:
            self._rewrite_in_place(keyword, out, plans, trail, depth)
        for report in DependentKeyword.release(out, keyword) if self.effects & ALTERED else ():
            self.report(report, *trail)
        self.effects |= effects
        return part

    def _rewrite_union(self, out: Object, plans: Plans, trail: _Inside, depth: int) -> Codec | Change | None:
        sources, wires, codecs = [], [], []
        for source in out["anyOf"]:
            wire, codec = self.visit(source, plans, trail, depth)
            if wire is not False:
                sources.append(source)
                wires.append(wire)
                codecs.append(codec)
            else:
                self.log.append(TIDIED)
        out["anyOf"] = wires
        if not wires:
            return _IMPOSSIBLE
        if len(wires) == 1 or not any(codecs) or self.room < 0:
            return codecs[0]
        branches = list(map(Branch, sources, wires, codecs))
        for report in LookalikeBranch.tell_apart(branches, self):
            self.report(report, *trail)
        wires[:] = (branch.wire for branch in branches)
        self.effects |= CONSULTED
        return Union(branches, self.document.definitions, self.finished.schemas)

    def _rewrite_in_place(self, keyword: str, out: Object, plans: Plans, trail: _Inside, depth: int) -> None:
        """For the keywords that a target which reshapes values never keeps."""
        out[keyword] = map_subschemas(keyword, out[keyword], lambda _, each: self.visit(each, plans, trail, depth)[0])
        if keyword == "prefixItems" and plans.on_booleans[False] and False in out[keyword]:
            self.report(booleans.free_positions(out), *trail)
        if keyword == "allOf" and ({} in out[keyword] or True in out[keyword]):
            self.log.append(TIDIED)
            out[keyword] = [member for member in out[keyword] if member not in ({}, True)]
            if not out[keyword]:
                del out[keyword]
