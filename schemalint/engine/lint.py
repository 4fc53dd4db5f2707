"""Runs the checks' conditions over a schema as it is written."""

from typing import Any, NamedTuple

from schemalint.checks import limits
from schemalint.checks.base import Check
from schemalint.checks.one_of import UnsupportedOneOf
from schemalint.engine.plans import Plans, planner_for
from schemalint.findings import Fault, Finding, Path, without_repeats
from schemalint.schema.document import Document
from schemalint.schema.keywords import DEFINITIONS, HOLDS_MAP
from schemalint.schema.pointers import reach, to_pointer, to_steps
from schemalint.schema.values import Json, Object, Schema, to_plain
from schemalint.targets.facts import Site
from schemalint.targets.target import Target

_GONE = ("dropped", "ignored")


class Hit(NamedTuple):
    path: Path
    """Of the node. The fault's steps go on from there."""
    fault: Fault
    check: Check | None = None
    found: Any = None


def lint(document: Document, target: Target, stops_early: bool = False) -> list[Hit]:
    planner = planner_for(target, False)
    walk = _Lint(document, stops_early)
    walk.visit(document.root if document.written is True else document.written, planner.root, (), True)
    for path, stray in document.conversion.strays:
        is_gone = any(hit.fault.outcome in _GONE and (hit.path, hit.fault.steps) == ((), path[:1]) for hit in walk.hits)
        walk.visit(stray, planner.at("definition"), path, not is_gone)
    if target.limits and not walk.is_done and not planner.headroom.suffices(document, document.reader.depth):
        walk.hits += [Hit((), excess.fault()) for excess in limits.excesses(document.written, target)]
    return walk.hits


def findings_in(document: Document, target: Target, tool: str | None = None) -> list[Finding]:
    hits = lint(document, target)
    faults = [fault for fault, _ in document.flaws]
    for fault, _ in document.conversion.unused_flaws:
        is_unseen = any(hit.fault.outcome in _GONE and _holds(hit, fault.steps) for hit in hits)
        faults.append(fault._replace(severity="note") if is_unseen or fault.severity == "warning" else fault)
    found = [fault.found(target.name, tool, to_pointer(fault.steps)) for fault in faults]
    for path, fault, _, _ in hits:
        found.append(fault.found(target.name, tool, document.pointer(path + fault.steps)))
    return without_repeats(found)


def _holds(hit: Hit, path: Path) -> bool:
    place = hit.path + hit.fault.steps
    return path[: len(place)] == place


def takes_whole(document: Document, target: Target) -> bool:
    """Whether `check` would report nothing."""
    return not (document.flaws or document.conversion.unused_flaws or lint(document, target, stops_early=True))


def view_of(document: Document, target: Target) -> Json:
    """The schema as the model gets it if it is sent unchanged."""
    seen = to_plain(document.original)
    # Every node is found first, since an edit can rename a step of a later path.
    edits = [(hit, reach(seen, to_steps(document.pointer(hit.path)))[1]) for hit in lint(document, target)]
    for hit, node in edits:
        if hit.check and isinstance(node, dict):
            hit.check.preview(node, hit.fault)
    if document.flaws and isinstance(seen, dict):  # a repair may have moved keys that the target does not keep
        root = Site("root", "object", ("object",), tuple(seen))
        for key in root.keywords:
            if any(fact.outcome == "dropped" and fact.holds_for(key, seen) for fact in target.refusals(key, root)):
                del seen[key]
    return seen


def _without_calls(hit: Hit) -> Hit:
    """No call depends on an unused definition, so only what the provider objects to still matters."""
    return hit if hit.fault.outcome == "rejected" else hit._replace(fault=hit.fault._replace(severity="note"))


class _Lint:
    def __init__(self, document: Document, stops_early: bool) -> None:
        self.document = document
        self.inlines = False
        self.hits: list[Hit] = []
        self.is_done = False
        self._stops_early = stops_early

    def visit(self, node: Schema, plans: Plans, path: Path, is_sent: bool) -> None:
        if isinstance(node, bool):
            for check in plans.on_booleans[node]:
                self._record(check, {}, True, path, is_sent)
            return
        plan, gone = plans.of(node), []
        for check in plan.checks:
            if found := check.find(node, self):
                gone += self._record(check, node, found, path, is_sent)
        for keyword, below in plan.children:
            if keyword not in gone:
                self._descend(keyword, node[keyword], below, path, is_sent)
            elif keyword in DEFINITIONS:  # what is dropped cannot be rejected, but definitions in use get inlined
                self._descend(keyword, node[keyword], below, path, False)

    def _descend(self, keyword: str, value: Json, plans: Plans, path: Path, is_sent: bool) -> None:
        if keyword not in HOLDS_MAP and type(value) is not list:
            self.visit(value, plans, (*path, keyword), is_sent)
            return
        for step, child in value.items() if keyword in HOLDS_MAP else enumerate(value):
            if self.is_done:
                return
            is_unused, known = id(child) in self.document.conversion.unused, len(self.hits)
            if type(child) is not list and (is_sent or not is_unused):
                self.visit(child, plans, (*path, keyword, step), is_sent)
            if is_unused:
                self.hits[known:] = map(_without_calls, self.hits[known:])

    def _record(self, check: Check, node: Object, found: object, path: Path, is_sent: bool) -> list[str | None]:
        """Returns the keywords that never reach the model."""
        gone = []
        for fault in check.describe(node, found, self.document):
            if fault.outcome in _GONE:
                gone.append(fault.keyword)
            if is_sent or fault.outcome in _GONE or isinstance(check, UnsupportedOneOf):
                self.hits.append(Hit(path, fault, check, found))
                self.is_done = self._stops_early
        return gone
