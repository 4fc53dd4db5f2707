"""Rewrites a whole document. If that is past the budget or a limit, it cuts as little as it takes."""

from collections.abc import Callable, Iterator

from schemalint.checks import limits
from schemalint.checks.walk import MUST_INLINE, REJECTED, Change, stuck
from schemalint.engine.attempt import Attempt
from schemalint.engine.lint import lint, takes_whole
from schemalint.engine.rewrite import Bounds
from schemalint.errors import InvalidSchema, LimitExceeded
from schemalint.options import Options
from schemalint.schema.document import Document, parse
from schemalint.schema.keywords import nodes
from schemalint.schema.pointers import to_pointer
from schemalint.schema.values import MAX_NODES
from schemalint.targets.target import Target

_IN_CONFLICT = "Left as it is: another model needs it. Transform for each on its own."
_DEEPEST_CUT = 32
_SHALLOW = 3
"""Rather than cut the parameters' own references, cut what lies deep in other parameters."""
_WHOLE = {inlines: Bounds(inlines) for inlines in (True, False)}


def fit(document: Document, target: Target, options: Options) -> "Attempt":
    """The schema of the result is the caller's to keep. Without effects, it is the one that was given."""
    if document.flaws:
        _refuse_fatal_flaws(document, target)
    attempt = Attempt(document, target, options, _WHOLE[target.inlines])
    # Respelling and preparatory fixes change even a schema that needs no change, so there the lint decides.
    is_respelt = document.root is not document.original
    if is_respelt and _suits_as_written(document, target, options):
        return attempt.as_written()
    if not attempt.run():
        attempt = _best_cut(attempt)
    if is_respelt or attempt.log:
        if not is_respelt and attempt.log[0][0].is_preparatory and _suits_as_written(document, target, options):
            return attempt.within(attempt.bounds).as_written()
        attempt.finish()
        if target.members and not attempt.effects & REJECTED:
            _report_objections(attempt)
    return attempt


def _report_objections(attempt: Attempt) -> None:
    """What one model needs, another may refuse."""
    for member in attempt.target.members:
        for path, fault, _, _ in lint(parse(attempt.schema, member.is_protobuf), member):
            if fault.severity != "note":
                message = (
                    f"For {member.name}, at {to_pointer(path + fault.steps) or '/'} of the result: {fault.message}"
                )
                change = Change(REJECTED if fault.severity == "error" else 0, _IN_CONFLICT)
                attempt.report((fault._replace(message=message, steps=()), change), {})


def _refuse_fatal_flaws(document: Document, target: Target) -> None:
    if fatal := [fault for fault, remedy in document.flaws if remedy is None]:
        raise InvalidSchema.of([fault.found(target.name, None, to_pointer(fault.steps)) for fault in fatal])


def _suits_as_written(document: Document, target: Target, options: Options) -> bool:
    if options.max_bytes and document.bytes > options.max_bytes:
        return False
    is_foreign = document.conversion.has_protobuf_references and target.reference_spelling != "ref"
    return isinstance(document.written, dict) and not is_foreign and takes_whole(document, target)


def _best_cut(first: Attempt) -> Attempt:
    """The attempt that fits with the least loss."""
    target, whole = first.target, _settled(first)
    can_cut = first.options.reshape or not (target.needs_types or target.closes_objects)

    def fits(attempt: Attempt) -> bool:
        return attempt.is_usable and not (attempt.excesses and can_cut)

    if fits(whole):
        return _with_excesses(whole)
    for series in _cuts(whole):
        if best := _last_that_fits(whole, series, fits):
            return _with_excesses(best)
    if not whole.is_usable:
        option = "max_bytes" if first.options.max_bytes else "max_nodes"
        raise LimitExceeded(f"The schema is past the size budget however far it is cut; raise `{option}`.")
    return _with_excesses(whole)


def _cuts(whole: Attempt) -> Iterator[list[Bounds]]:
    """Ways to cut, the mildest first. Each series goes from cutting most to cutting least."""
    document, bounds = whole.document, Bounds(whole.bounds.inlines)
    deepest = min(whole.deepest, _DEEPEST_CUT)
    if whole.is_usable:
        # A provider's total can only be lowered by cutting where the definitions are written out.
        inlines = bounds.inlines or any(excess.measure not in limits.DEPTHS for excess in whole.excesses)
        bounds = Bounds(inlines)
    else:
        if document.recursive:
            yield [bounds._replace(unroll=times) for times in range(1, min(whole.options.max_unroll, _DEEPEST_CUT))]
        bounds, deepest = bounds._replace(unroll=1, favours_required=True), min(2 * deepest, _DEEPEST_CUT)
        if document.definitions:
            yield [bounds._replace(horizon=level, cuts_objects=False) for level in range(_SHALLOW, deepest + 1)]
    yield [bounds._replace(horizon=level) for level in range(1, deepest + 1)]
    width = len(whole.schema.get("properties", ()))
    yield [bounds._replace(horizon=1, widest_root=count) for count in range(1, width - 1)]
    yield [bounds._replace(horizon=0)]


def _last_that_fits(like: Attempt, series: list[Bounds], fits: Callable[[Attempt], bool]) -> Attempt | None:
    """Gallops up from the start, since an attempt that cuts much is quick, and then bisects."""
    best, least, most = None, 0, len(series) - 1
    while least <= most:
        index = min(2 * least, (least + most + 1) // 2)
        attempt = _settled(_run(like, series[index]))
        if fits(attempt):
            best, least = attempt, index + 1
        else:
            most = index - 1
    return best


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
