"""Rewrites a whole document. If that is past the budget or a limit, it cuts as little as it takes."""

from schemalint.checks import limits
from schemalint.checks.spellings import Respelt
from schemalint.checks.walk import CONSULTED, MUST_INLINE, SAME, WIDER, stuck
from schemalint.engine.definitions import respell_for_protobuf, rewrite_definitions, with_definitions
from schemalint.engine.lint import takes_whole
from schemalint.engine.log import GIVEN, START
from schemalint.engine.plans import planner_for
from schemalint.engine.rewrite import Bounds, Kept, Rewrite, Rewritten
from schemalint.errors import InvalidSchema, LimitExceeded
from schemalint.options import Options
from schemalint.schema.document import Document
from schemalint.schema.drafts import LATEST, draft_named
from schemalint.schema.keywords import nodes
from schemalint.schema.pointers import to_pointer
from schemalint.schema.values import MAX_NODES, Object, copy
from schemalint.targets.target import Target

_FIRST_CUT = 32
_WHOLE = {inlines: Bounds(inlines) for inlines in (True, False)}
_NONE_KEPT = Kept({}, {}, {})


def fit(document: Document, target: Target, options: Options) -> Rewritten:
    """The schema is the caller's to keep. Without effects it is the one that was given."""
    if document.flaws and (fatal := [fault for fault, remedy in document.flaws if remedy is None]):
        raise InvalidSchema.of([fault.found(target.name, None, to_pointer(fault.steps)) for fault in fatal])
    # Respelling and preparatory fixes change even a schema that needs no change, so there the lint decides.
    is_respelt = document.root is not document.original
    if is_respelt and _suits_as_written(document, target):
        return _as_written(document, target)
    attempt = _Attempt(document, target, options, _WHOLE[target.inlines])
    if not attempt.is_final:
        attempt = _best_cut(attempt)
    schema, codec, effects, log = attempt.result
    if not (is_respelt or log):
        return attempt.result
    if not is_respelt and log[0][0].is_preparatory and _suits_as_written(document, target):
        return _as_written(document, target)
    if "$schema" in schema and draft_named(schema["$schema"]) != LATEST:
        del schema["$schema"]
        log.append((GIVEN, {}, *Respelt.OTHER_DRAFT, START))
    if target.reference_spelling == "ref":
        schema = respell_for_protobuf(schema)
    return Rewritten(copy(schema) if effects & CONSULTED else schema, codec, effects | SAME, log)


def _suits_as_written(document: Document, target: Target) -> bool:
    is_foreign = document.conversion.has_protobuf_references and target.reference_spelling != "ref"
    return isinstance(document.written, dict) and not is_foreign and takes_whole(document, target)


def _as_written(document: Document, target: Target) -> Rewritten:
    return Rewritten(copy(document.original if target.is_protobuf else document.written), None, 0, [])


class _Attempt:
    """One pass within some bounds, and how its result measures up."""

    def __init__(self, document: Document, target: Target, options: Options, bounds: Bounds) -> None:
        planner = planner_for(target, True)
        kept = Kept(dict(document.definitions), {}, {}) if document.definitions else _NONE_KEPT
        self.bounds = bounds
        self.walk = walk = Rewrite(document, target, options, bounds, kept)
        done = rewrite_definitions(walk, kept, planner.at("definition")) if kept.schemas and not bounds.inlines else {}
        self.result = walk.apart({} if document.root is True else document.root, planner.root, START)
        if self.result.schema is False:
            empty = walk.apart({"type": "object", "description": "No call is valid."}, planner.root, START)
            self.result = empty._replace(
                effects=empty.effects | WIDER | self.result.effects, log=self.result.log + empty.log
            )
        self.must_inline = done is None or bool(self.result.effects & MUST_INLINE)
        if done and walk.room >= 0 and not self.must_inline:
            self.result = with_definitions(self.result, kept, done)
        self.is_usable = not self.must_inline and walk.room >= 0 and _is_within_budget(self.result.schema, walk)
        self.excesses: list[limits.Excess] = []
        if (
            target.limits
            and self.is_usable
            and not planner.headroom.suffices(document, walk.deepest, walk.revisits + 1)
        ):
            self.excesses = limits.excesses(self.result.schema, target)
        self.is_final = self.is_usable and not self.excesses

    def within(self, bounds: Bounds) -> "_Attempt":
        return _Attempt(self.walk.document, self.walk.target, self.walk.options, bounds)


def _is_within_budget(schema: Object, walk: Rewrite) -> bool:
    budget = 2 * walk.document.reader.size + walk.options.max_nodes
    # The work done bounds the size loosely, and so spares most schemas the count.
    return 2 * walk.room >= 5 * budget or sum(1 for _ in nodes(schema)) <= budget


def _best_cut(first: _Attempt) -> _Attempt:
    """The attempt with the deepest horizon that fits."""
    target, whole = first.walk.target, _settled(first)
    can_cut = first.walk.options.reshape or not (target.needs_types or target.closes_objects)
    if whole.is_usable and not (whole.excesses and can_cut):
        return _with_excesses(whole)
    # A total can only be lowered by cutting where the definitions are written out.
    inlines = whole.bounds.inlines or any(excess.measure not in limits.DEPTHS for excess in whole.excesses)
    best, least, most = whole, 0, min(whole.walk.deepest, _FIRST_CUT)
    while least <= most:
        horizon = (least + most + 1) // 2
        attempt = _settled(whole.within(Bounds(inlines, horizon)))
        inlines = attempt.bounds.inlines
        if attempt.is_usable and not (attempt.excesses and can_cut):
            best, least = attempt, horizon + 1
        else:
            most = min(horizon, attempt.walk.deepest) - 1
    if not best.is_usable:
        raise LimitExceeded("The schema multiplies past the size budget at its very root; raise `max_nodes`.")
    return _with_excesses(best)


def _settled(attempt: _Attempt) -> _Attempt:
    """The attempt, after all that costs less than cutting whole subtrees."""
    if attempt.must_inline:
        attempt = attempt.within(attempt.bounds._replace(inlines=True))
    while (longest := _longest_enum_that_fits(attempt)) < attempt.bounds.longest_enum:
        attempt = attempt.within(attempt.bounds._replace(longest_enum=longest))
    return attempt


def _longest_enum_that_fits(attempt: _Attempt) -> int:
    excesses = [excess for excess in attempt.excesses if excess.measure in limits.EASED_BY_SHORTER_ENUMS]
    if not excesses:
        return MAX_NODES
    lengths = sorted(len(node["enum"]) for node in nodes(attempt.result.schema) if "enum" in node)
    longest = lengths[-1] - 1 if lengths and lengths[-1] > 50 else MAX_NODES
    for excess in excesses:
        if excess.measure == "enum-values":
            surplus = excess.amount - excess.fact.options["limit"]
            while surplus > 0:
                surplus -= lengths[-1]
                longest = max(lengths.pop() - 2, 0)  # an optional enum has gained a null
    return longest


def _with_excesses(attempt: _Attempt) -> _Attempt:
    for excess in attempt.excesses:
        change = stuck(excess.fact.fails_request)
        attempt.result.log.append((GIVEN, {}, excess.fault(), change, START))
        attempt.result = attempt.result._replace(effects=attempt.result.effects | change.effect)
    return attempt
