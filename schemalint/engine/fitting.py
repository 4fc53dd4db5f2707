"""Rewrites a whole document, cutting as little as it takes to meet the budget and the target's limits."""

from __future__ import annotations

from typing import NamedTuple

from schemalint.checks import limits
from schemalint.checks.base import REJECTED, SAME, WIDER
from schemalint.engine.codecs import Codec
from schemalint.engine.definitions import MustInline, respell_for_protobuf
from schemalint.engine.lint import takes_whole, without_repeats
from schemalint.engine.options import Options
from schemalint.engine.plans import plans_for
from schemalint.engine.rewrite import Entry, Rewrite
from schemalint.engine.walk import Overflow
from schemalint.errors import InvalidSchema, LimitExceeded
from schemalint.findings import Fault, Finding
from schemalint.schema.document import Document
from schemalint.schema.drafts import LATEST, draft_named
from schemalint.schema.keywords import nodes
from schemalint.schema.pointers import to_pointer
from schemalint.schema.values import MAX_DEPTH, MAX_NODES, Object, Schema, to_plain
from schemalint.targets.target import Target

_FIRST_CUT = 32


class Fitted(NamedTuple):
    schema: Object
    codec: Codec | None
    effects: int
    log: list[Entry]


def fit(document: Document, target: Target, options: Options, logs: bool) -> Fitted:
    if fatal := [fault for fault, remedy in document.flaws if remedy is None]:
        raise InvalidSchema.of([fault.found(target.name, None, to_pointer(fault.steps)) for fault in fatal])
    flaws = list(document.flaws)
    is_foreign = document.has_protobuf_references and target.reference_spelling != "ref"
    is_whole = not is_foreign and takes_whole(document, target)
    document.flaws[:] = flaws  # those of unused definitions do not concern the output
    if is_whole and isinstance(document.original, dict):
        return Fitted(to_plain(document.original if target.is_protobuf else document.written), None, 0, [])
    fitted = _Search(document, target, options, logs).run()
    drop_older_draft(fitted.schema, fitted.log)
    return fitted._replace(schema=respell_for_protobuf(fitted.schema)) if target.reference_spelling == "ref" else fitted


def drop_older_draft(schema: Object, log: list[Entry] | None = None) -> None:
    """A rewritten schema is 2020-12, whatever it was."""
    if "$schema" in schema and draft_named(schema["$schema"]) != LATEST:
        del schema["$schema"]
        if log is not None:
            fault = Fault("respelt", "note", "rewritten", "$schema", "`$schema` names another draft.", ("$schema",))
            log.append((fault, "Removed: the rewritten schema is 2020-12."))


def changes_of(fitted: Fitted, document: Document, target: Target, tool: str | None) -> list[Finding]:
    changes = [
        fault._replace(severity="warning").found(target.name, tool, to_pointer(fault.steps), remedy)
        for fault, remedy in document.flaws
    ]
    if fitted.effects:
        for fault, remedy in (*document.respellings, *fitted.log):
            changes.append(fault.found(target.name, tool, document.pointer(fault.steps), remedy))
    return without_repeats(changes)


class _Search:
    def __init__(self, document: Document, target: Target, options: Options, logs: bool) -> None:
        self._document = document
        self._target = target
        self._options = options
        self._logs = logs
        self._inlines = target.inlines
        self._deepest = MAX_DEPTH

    def run(self) -> Fitted:
        whole, excesses = self._attempt(MAX_DEPTH)
        can_cut = self._options.reshape or not (self._target.needs_types or self._target.closes_objects)
        if whole and not (excesses and can_cut):
            return _with_excesses(whole, excesses)
        # A total can only be lowered by cutting where the definitions are written out.
        self._inlines |= any(excess.measure not in limits.DEPTHS for excess in excesses)
        best, least, most = None, 0, min(self._deepest, _FIRST_CUT)
        while least <= most:
            horizon = (least + most + 1) // 2
            fitted, over = self._attempt(horizon)
            if fitted and not (over and can_cut):
                best, least = _with_excesses(fitted, over), horizon + 1
            else:
                most = min(horizon, self._deepest) - 1
        if best or whole:
            return best or _with_excesses(whole, excesses)  # type: ignore[arg-type]
        raise LimitExceeded("The schema multiplies past the size budget at its very root; raise `max_nodes`.")

    def _attempt(self, horizon: int) -> tuple[Fitted | None, list[limits.Excess]]:
        longest_enum = MAX_NODES
        while True:
            try:
                fitted = self._rewrite(horizon, longest_enum)
            except MustInline:
                self._inlines = True
                continue
            except Overflow:
                return None, []
            excesses = limits.excesses(fitted.schema, self._target)
            shorter = _longest_enum_that_fits(fitted.schema, excesses)
            if shorter >= longest_enum:
                return fitted, excesses
            longest_enum = shorter

    def _rewrite(self, horizon: int, longest_enum: int) -> Fitted:
        document = self._document
        walk = Rewrite(self._target, self._options)
        walk.give(document, self._inlines, horizon, longest_enum)
        walk.log = [] if self._logs else None
        budget = 2 * document.size + self._options.max_nodes
        room = walk.room = 3 * budget
        try:
            if not self._inlines:
                walk.kept.rewrite_all(walk)
            plans = plans_for(self._target, "root", True)
            root: Schema = {} if document.root is True else document.root
            schema, codec = walk.visit(root, plans)
            if schema is False:
                schema, codec = walk.visit({"type": "object", "description": "No call is valid."}, plans)
                walk.effects |= WIDER
        finally:
            self._deepest = walk.deepest
        if document.definitions and not self._inlines:
            walk.kept.attach(schema, walk)
        # The work done bounds the size loosely, and so spares most schemas the count.
        if 2 * (room - walk.room) > budget and sum(1 for _ in nodes(schema)) > budget:
            raise Overflow
        return Fitted(schema, codec, walk.effects | SAME, walk.log or [])


def _longest_enum_that_fits(schema: Object, excesses: list[limits.Excess]) -> int:
    """Giving up the longest enums costs less than cutting whole subtrees."""
    excesses = [excess for excess in excesses if "enum" in excess.measure or excess.measure == "name-text"]
    if not excesses:
        return MAX_NODES
    lengths = sorted(len(node["enum"]) for node in nodes(schema) if "enum" in node)
    longest = lengths[-1] - 1 if lengths and lengths[-1] > 50 else MAX_NODES
    for excess in excesses:
        if excess.measure == "enum-values":
            surplus = excess.amount - excess.fact.options["limit"]
            while surplus > 0:
                surplus -= lengths[-1]
                longest = max(lengths.pop() - 2, 0)  # an optional enum has gained a null
    return longest


def _with_excesses(fitted: Fitted, excesses: list[limits.Excess]) -> Fitted:
    left = [(excess.fault(), "Left as it is: mending it needs reshaping.") for excess in excesses]
    is_rejected = any(excess.fact.fails_request for excess in excesses)
    return fitted._replace(effects=fitted.effects | REJECTED * is_rejected, log=fitted.log + left)
