"""The rewrites that may be written back to a source: they keep the accepted values and every annotation."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from schemalint.checks.references import UnsupportedReference, definition_path
from schemalint.engine.lint import findings_in, lint
from schemalint.engine.rewrite import Bounds, Rewrite
from schemalint.findings import Finding, Path
from schemalint.options import Options
from schemalint.schema.document import Document, parse
from schemalint.schema.keywords import DEFINITIONS
from schemalint.schema.pointers import reach, to_pointer
from schemalint.schema.values import Json, Object, copy, to_text
from schemalint.targets.target import Target

Wanted = Callable[[Finding], bool]
_MAX_ROUNDS = 20
_MAX_GROWTH = 2000


class Replacement(NamedTuple):
    rule: str
    node: Object
    inlined: Path | None = None
    """The definition that was written out to make it."""


def fixed(schema: Json, targets: Sequence[Target], is_wanted: Wanted, must_stay: Callable[[Path], bool]) -> Json:
    """The schema with every safe fix that helps one target and harms none; itself if there is none.

    `must_stay` says whether a definition is needed even once nothing in the schema refers to it.
    """
    first = document = parse(schema)
    inlined: set[Path] = set()
    refused: set[str] = set()
    for _ in range(_MAX_ROUNDS):
        found = {
            at: each for at, each in replacements(document, targets, is_wanted).items() if each.rule not in refused
        }
        if not found:
            break
        # All at once is the usual case. Failing that, one rule at a time finds the culprit.
        rule = next(iter(found.values())).rule
        for batch in (found, {path: each for path, each in found.items() if each.rule == rule}):
            candidate = parse(_applied(document.written, batch))
            is_small = candidate.reader.size <= first.reader.size + _MAX_GROWTH
            if is_small and _is_sound(candidate) and _harms_none(candidate, document, targets):
                document = candidate
                inlined |= {each.inlined for each in batch.values() if each.inlined}
                break
        else:
            refused.add(rule)
    return schema if document is first else _without_spent_definitions(document, inlined, must_stay)


def replacements(document: Document, targets: Sequence[Target], is_wanted: Wanted = bool) -> dict[Path, Replacement]:
    """For each node that has a safe fix, the node after it."""
    found: dict[Path, Replacement] = {}
    for target in targets if _is_sound(document) else ():
        walk = Rewrite(document, target, Options(hints=False), Bounds(inlines=False))
        for path, fault, check, hit in lint(document, target):
            if not (check and check.has_safe_fix) or path in found:
                continue
            if is_wanted(fault.found(target.name, None, to_pointer(path + fault.steps))):
                node = reach(document.written, path)[1]
                walk.focus(check.site, node)
                if (new := check.safe_fix(hit, walk)) is not None and to_text(new) != to_text(node):
                    inlined = definition_path(node, document) if isinstance(check, UnsupportedReference) else None
                    found[path] = Replacement(fault.rule, new, inlined)
    return found


def _is_sound(document: Document) -> bool:
    """A malformed schema has no accepted values to keep."""
    return not (document.flaws or document.conversion.unused_flaws)


def _applied(schema: Json, found: dict[Path, Replacement]) -> Json:
    """Outer nodes only; the next round takes those inside them."""
    result = {"root": copy(schema)}
    for path, replacement in found.items():
        if not any(path[:length] in found for length in range(len(path))):
            steps = ("root", *path)
            reach(result, steps[:-1])[1][steps[-1]] = copy(replacement.node)
    return result["root"]


def _harms_none(candidate: Document, document: Document, targets: Sequence[Target]) -> bool:
    def errors(each: Document) -> set[tuple[str, str]]:
        return {(f.target, f.rule) for target in targets for f in findings_in(each, target) if f.severity == "error"}

    return len(targets) == 1 or errors(candidate) <= errors(document)


def _without_spent_definitions(document: Document, inlined: set[Path], must_stay: Callable[[Path], bool]) -> Json:
    """A definition that was written out wherever it was used has nothing left to say."""
    schema: Json = document.written
    text = to_text(schema)
    spent = {
        path
        for path in inlined
        if len(path) == 2
        and path[0] in DEFINITIONS
        and id(reach(schema, path)[1]) in document.conversion.unused
        and to_text("#" + to_pointer(path)) not in text  # as under `discriminator.mapping`
        and not must_stay(path)
    }
    candidate = dict(schema)
    for keyword in {str(path[0]) for path in spent}:
        candidate[keyword] = {name: each for name, each in schema[keyword].items() if (keyword, name) not in spent}
        if not candidate[keyword]:
            del candidate[keyword]
    # A definition that stays may refer to one that is spent.
    return candidate if spent and ('"$ref"' not in to_text(candidate) or _is_sound(parse(candidate))) else schema
