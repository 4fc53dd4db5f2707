"""Runs the checks' conditions over a schema as it is written."""

from __future__ import annotations

import marshal

from schemalint.checks import limits
from schemalint.checks.base import Check
from schemalint.engine.plans import Plans, plans_for
from schemalint.engine.walk import Unread, Walk
from schemalint.findings import Fault, Finding, Path
from schemalint.schema.document import Document
from schemalint.schema.keywords import DEFINITIONS, HOLDS_MAP
from schemalint.schema.pointers import reach, to_pointer, to_steps
from schemalint.schema.references import Files
from schemalint.schema.values import MAX_DEPTH, MAX_NODES, Json, Object, Schema, to_plain, too_deep, too_large
from schemalint.targets.target import Target

_GONE = ("dropped", "ignored")


class _Found(Exception):
    pass


class Lint(Walk):
    def __init__(self, target: Target, document: Document | None = None, stops_early: bool = False) -> None:
        self.target = target
        self.document = document
        self.inlines = False
        self.hits: list[tuple[Path, Fault, Check | None]] = []
        self._stops_early = stops_early
        self._room = MAX_NODES
        self._deepest = self._enum_values = 0
        self._is_sent = True

    def run(self, schema: Schema) -> None:
        self._visit({} if schema is True else schema, plans_for(self.target, "root", False), (), 0)
        for path, stray in self.document.strays if self.document else ():
            is_sent = not any(
                fault.steps == path[:1] and not at and fault.outcome in _GONE for at, fault, _ in self.hits
            )
            self._is_sent = is_sent
            self._visit(stray, plans_for(self.target, "definition", False), path, 1)
        if self.target.limits:
            size, members, depth = self.target.plans.get("headroom") or self._headroom()
            members -= MAX_NODES - self._room + self._enum_values
            if self._deepest > depth or members < 0 or _may_be_larger(schema, size):
                self.hits += [((), excess.fault(), None) for excess in limits.excesses(schema, self.target)]

    def _headroom(self) -> limits.Headroom:
        headroom = self.target.plans["headroom"] = limits.headroom(self.target)
        return headroom

    def vouch_for(self, schema: Json) -> None:
        """Raise `Unread` unless a subschema can be understood on its own."""
        self._visit(schema, plans_for(self.target, "opaque", False), (), 0)

    def canonical(self, node: Object) -> Object:
        return self.read().canonical(node)

    def _visit(self, node: Json, plans: Plans, path: Path, depth: int) -> None:
        if type(node) is not dict:
            if type(node) is not bool:
                raise Unread
            for check in plans.boolean_checks[node]:
                self._record(check, {}, True, path)
            return
        try:
            plan = plans.compiled[tuple(node)][node.get("type")]
        except (KeyError, TypeError):
            plan = plans.compile(node)
        if self.document is None:
            for keyword in plan.texts:
                if type(node[keyword]) is not str:
                    raise Unread
            if plan.is_plain:
                return
            for keyword, usual, fits in plan.shapes:
                if type(node[keyword]) is not usual and not fits(node[keyword]):
                    raise Unread
        if plan.has_enum:
            self._enum_values += len(node["enum"])
        gone: list[str | None] = []
        for check in plan.checks:
            if found := check.find(node, self):
                gone += self._record(check, node, found, path)
        if plan.children:
            self._descend(node, plan.children, gone, path, depth + 1)

    def _descend(
        self,
        node: Object,
        children: tuple[tuple[str, Plans], ...],
        gone: list[str | None],
        path: Path,
        depth: int,
    ) -> None:
        if depth > self._deepest:
            self._deepest = depth
            if depth > MAX_DEPTH + 1:
                raise too_deep()
        was_sent = self._is_sent
        for keyword, plans in children:
            value = node[keyword]
            if keyword in gone:
                # What is dropped cannot be rejected. Definitions in use still matter: they get inlined.
                self._is_sent = False
                plans = plans if keyword in DEFINITIONS else plans_for(self.target, "opaque", False)
            if keyword in HOLDS_MAP or type(value) is list:
                self._room -= len(value)
                if self._room < 0:
                    raise too_large()
                for step, child in value.items() if keyword in HOLDS_MAP else enumerate(value):
                    if type(step) is not str and keyword == "properties":
                        raise Unread
                    if not self._is_sent and self.document and id(child) in self.document.unused:
                        continue
                    if keyword != "dependencies" or type(child) is not list:
                        self._visit(child, plans, (*path, keyword, step), depth)
            elif keyword != "$ref":
                self._visit(value, plans, (*path, keyword), depth)
            self._is_sent = was_sent

    def _record(self, check: Check, node: Object, found: object, path: Path) -> list[str | None]:
        """Returns the keywords that never reach the model."""
        gone = []
        for fault in check.describe(node, found, self):
            is_gone = fault.outcome in _GONE
            if self._is_sent or is_gone or fault.rule == "unsupported-one-of":
                if self._stops_early:
                    raise _Found
                self.hits.append((path, fault, check))
            if is_gone:
                gone.append(fault.keyword)
        return gone


def _may_be_larger(schema: Schema, size: int) -> bool:
    try:
        return len(marshal.dumps(schema)) > size
    except ValueError:
        return True


class Subject:
    """A schema to lint for any number of targets. It is read as a whole at most once for each dialect."""

    def __init__(self, schema: Json, protobuf: bool = False, files: Files | None = None) -> None:
        self.schema = schema
        self._protobuf = protobuf
        self._files = files
        self._documents: dict[bool, Document] = {}

    def lint(self, target: Target) -> Lint:
        protobuf = self._protobuf or target.is_protobuf
        try:
            if protobuf not in self._documents:
                try:
                    lint = Lint(target)
                    lint.run(self.schema)
                    return lint
                except (Unread, TypeError):  # a check may trip on a name that is not a string
                    document = self._documents[protobuf] = Document(self.schema, protobuf, self._files)
                    document.read_unused_definitions()
            lint = Lint(target, self._documents[protobuf])
            lint.run(self._documents[protobuf].written)
        except RecursionError:
            raise too_deep() from None
        return lint

    def well_formed(self, target: Target) -> Schema:
        """The schema as `lint` last saw it."""
        document = self._documents.get(self._protobuf or target.is_protobuf)
        return document.written if document else self.schema

    def findings(self, target: Target, tool: str | None = None) -> list[Finding]:
        lint, name = self.lint(target), target.name
        if lint.document is None:
            found = [fault.found(name, tool, to_pointer(path + fault.steps)) for path, fault, _ in lint.hits]
        else:
            found = [fault.found(name, tool, to_pointer(fault.steps)) for fault, _ in lint.document.flaws]
            found += [
                fault.found(name, tool, lint.document.pointer(path + fault.steps)) for path, fault, _ in lint.hits
            ]
        return without_repeats(found) if len(found) > 1 else found

    def preview(self, target: Target) -> Json:
        lint = self.lint(target)
        seen = to_plain(self.schema)
        edits = []
        for path, fault, check in lint.hits:
            steps = to_steps(lint.document.pointer(path)) if lint.document else path
            node = reach(seen, steps)[1]
            if check and isinstance(node, dict):
                edits.append((check, node, fault))
        for check, node, fault in edits:  # only now, since an edit can rename a step of a later path
            check.preview(node, fault)
        return seen


def without_repeats(findings: list[Finding]) -> list[Finding]:
    """Several facts can find the same fault, and inlining visits one place many times. The first stays."""
    if len({finding.pointer for finding in findings}) == len(findings):
        return findings
    first: dict[object, Finding] = {}
    for finding in findings:
        detail = finding.message if finding.rule == "size-limit" else finding.remedy
        first.setdefault((finding.rule, finding.pointer, finding.keyword, detail), finding)
    return list(first.values())


def takes_whole(document: Document, target: Target) -> bool:
    """Whether `check` would report nothing."""
    # Most schemas fail at once, before their unused definitions need reading.
    return _is_clean(document, target) and (not document.read_unused_definitions() or _is_clean(document, target))


def _is_clean(document: Document, target: Target) -> bool:
    lint = Lint(target, document, stops_early=True)
    try:
        if not document.flaws:
            lint.run(document.written)
    except _Found:
        return False
    return not document.flaws and not lint.hits
