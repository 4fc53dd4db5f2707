"""Rewrites a whole document. If that is past the budget or a limit, it cuts as little as it takes."""

import marshal
from collections.abc import Sequence

from schemalint.checks import limits
from schemalint.checks.spellings import Respelt
from schemalint.checks.walk import CONSULTED, MUST_INLINE, SAME, WIDER, stuck
from schemalint.codecs.base import Codec
from schemalint.engine.definitions import attach_definitions, respell_for_protobuf, rewrite_definitions
from schemalint.engine.lint import takes_whole
from schemalint.engine.log import GIVEN, Entry
from schemalint.engine.plans import planner_for
from schemalint.engine.rewrite import Bounds, Rewrite
from schemalint.errors import InvalidSchema, LimitExceeded
from schemalint.options import Options
from schemalint.schema.document import Document
from schemalint.schema.drafts import LATEST, draft_named
from schemalint.schema.keywords import nodes
from schemalint.schema.pointers import to_pointer
from schemalint.schema.values import MAX_NODES, Json, Object, copy
from schemalint.targets.target import Target

_FIRST_CUT = 32
_OTHER_DRAFT: Entry = (GIVEN, {}, *Respelt.OTHER_DRAFT, None)
_NO_VALID_CALL = {"type": "object", "description": "No call is valid."}
_WHOLE = {inlines: Bounds(inlines) for inlines in (True, False)}


def fit(document: Document, target: Target, options: Options) -> "Attempt":
    """The schema of the result is the caller's to keep. Without effects, it is the one that was given."""
    if document.flaws:
        _refuse_fatal_flaws(document, target)
    attempt = Attempt(document, target, options, _WHOLE[target.inlines])
    # Respelling and preparatory fixes change even a schema that needs no change, so there the lint decides.
    is_respelt = document.root is not document.original
    if is_respelt and _suits_as_written(document, target):
        return attempt.as_written()
    if not attempt.run():
        attempt = _best_cut(attempt)
    if is_respelt or attempt.log:
        if not is_respelt and attempt.log[0][0].is_preparatory and _suits_as_written(document, target):
            return attempt.within(attempt.bounds).as_written()
        attempt.finish()
    return attempt


def _refuse_fatal_flaws(document: Document, target: Target) -> None:
    if fatal := [fault for fault, remedy in document.flaws if remedy is None]:
        raise InvalidSchema.of([fault.found(target.name, None, to_pointer(fault.steps)) for fault in fatal])


def _suits_as_written(document: Document, target: Target) -> bool:
    is_foreign = document.conversion.has_protobuf_references and target.reference_spelling != "ref"
    return isinstance(document.written, dict) and not is_foreign and takes_whole(document, target)


class Attempt(Rewrite):
    """One pass over a whole document within some bounds, and how its result measures up."""

    schema: Json = None
    codec: Codec | None = None
    is_usable = True
    excesses: Sequence[limits.Excess] = ()

    def within(self, bounds: Bounds) -> "Attempt":
        return Attempt(self.document, self.target, self.options, bounds)

    def as_written(self) -> "Attempt":
        self.schema = copy(self.document.original if self.target.is_protobuf else self.document.written)
        return self

    def run(self) -> bool:
        """Whether the result fits."""
        planner, document = planner_for(self.target, True), self.document
        kept = rewrite_definitions(self, planner) if document.definitions and not self.inlines else None
        self.schema, self.codec = self.visit(document.root, planner.root, None, 0)
        if self.schema is False:
            self.schema, self.codec = self.visit(_NO_VALID_CALL, planner.root, None, 0)
            self.effects |= WIDER
        if self.revisits or document.definitions:  # nothing else can make it grow much
            self.is_usable = self.room >= 0 and not self.effects & MUST_INLINE
            if kept and self.is_usable:
                attach_definitions(self.schema, self, kept)
            self.is_usable = self.is_usable and _is_within_budget(self.schema, self)
        if self.target.limits and not planner.headroom.suffices(document, self.deepest, self.revisits + 1):
            self.excesses = limits.excesses(self.schema, self.target) if self.is_usable else ()
        return self.is_usable and not self.excesses

    def finish(self) -> None:
        self.effects |= SAME
        if "$schema" in self.schema and draft_named(self.schema["$schema"]) != LATEST:
            del self.schema["$schema"]
            self.log.append(_OTHER_DRAFT)
        if self.target.reference_spelling == "ref":
            self.schema = respell_for_protobuf(self.schema)
        elif self.effects & CONSULTED:
            self.schema = marshal.loads(marshal.dumps(self.schema))


def _is_within_budget(schema: Object, walk: Rewrite) -> bool:
    budget = 2 * walk.document.reader.size + walk.options.max_nodes
    # The work done bounds the size loosely, and so spares most schemas the count.
    return 2 * walk.room >= 5 * budget or sum(1 for _ in nodes(schema)) <= budget


def _best_cut(first: Attempt) -> Attempt:
    """The attempt with the deepest horizon that fits."""
    target, whole = first.target, _settled(first)
    can_cut = first.options.reshape or not (target.needs_types or target.closes_objects)
    if whole.is_usable and not (whole.excesses and can_cut):
        return _with_excesses(whole)
    # A total can only be lowered by cutting where the definitions are written out.
    inlines = whole.bounds.inlines or any(excess.measure not in limits.DEPTHS for excess in whole.excesses)
    best, least, most = whole, 0, min(whole.deepest, _FIRST_CUT)
    while least <= most:
        horizon = (least + most + 1) // 2
        attempt = _settled(_run(whole, Bounds(inlines, horizon)))
        inlines = attempt.bounds.inlines
        if attempt.is_usable and not (attempt.excesses and can_cut):
            best, least = attempt, horizon + 1
        else:
            most = min(horizon, attempt.deepest) - 1
    if not best.is_usable:
        raise LimitExceeded("The schema multiplies past the size budget at its very root; raise `max_nodes`.")
    return _with_excesses(best)


def _run(like: Attempt, bounds: Bounds) -> Attempt:
    attempt = like.within(bounds)
    attempt.run()
    return attempt


def _settled(attempt: Attempt) -> Attempt:
    """The attempt, after all that costs less than cutting whole subtrees."""
    if attempt.effects & MUST_INLINE:
        attempt = _run(attempt, attempt.bounds._replace(inlines=True))
    while (longest := _longest_enum_that_fits(attempt)) < attempt.bounds.longest_enum:
        attempt = _run(attempt, attempt.bounds._replace(longest_enum=longest))
    return attempt


def _longest_enum_that_fits(attempt: Attempt) -> int:
    excesses = [excess for excess in attempt.excesses if excess.measure in limits.EASED_BY_SHORTER_ENUMS]
    if not excesses:
        return MAX_NODES
    lengths = sorted(len(node["enum"]) for node in nodes(attempt.schema) if "enum" in node)
    longest = lengths[-1] - 1 if lengths and lengths[-1] > 50 else MAX_NODES
    for excess in excesses:
        if excess.measure == "enum-values":
            surplus = excess.amount - excess.fact.options["limit"]
            while surplus > 0:
                surplus -= lengths[-1]
                longest = max(lengths.pop() - 2, 0)  # an optional enum has gained a null
    return longest


def _with_excesses(attempt: Attempt) -> Attempt:
    for excess in attempt.excesses:
        attempt.report((excess.fault(), stuck(excess.fact.fails_request)), {})
    return attempt
