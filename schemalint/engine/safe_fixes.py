"""The rewrites that may be written back to a source: they keep the accepted values and every annotation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from schemalint.checks import arrays, bounds, enums, objects, one_of, references, spellings, types
from schemalint.checks.base import SAME, Check
from schemalint.engine.lint import Lint, Subject
from schemalint.engine.options import DEFAULTS
from schemalint.findings import Finding, Path
from schemalint.schema import drafts
from schemalint.schema.document import Document
from schemalint.schema.keywords import CONSTRAINTS, DEFINITIONS, IDENTIFIERS, annotations_of, nodes
from schemalint.schema.merging import merge
from schemalint.schema.node import Node, placed
from schemalint.schema.pointers import reach, to_pointer
from schemalint.schema.values import Json, Object, copy, to_text
from schemalint.targets.target import Target

_LOCAL_CHECKS: tuple[type[Check], ...] = (
    arrays.MissingItems,
    bounds.UnsupportedBound,
    enums.UnsupportedConst,
    objects.MissingProperties,
    one_of.UnsupportedOneOf,
    types.TypeList,
)
_FIXABLE = (references.UnsupportedReference, spellings.OlderSpelling, *_LOCAL_CHECKS)
Wanted = Callable[[Finding], bool]
_MAX_ROUNDS = 20
_MAX_GROWTH = 2000


class _Trial(Lint):
    """Lets a check's own rewrite run on a copy of a node as written, saying nothing in descriptions."""

    options = DEFAULTS

    def __init__(self, target: Target, document: Document, written: Object) -> None:
        super().__init__(target, document)
        self._written = written

    def canonical(self, node: Object) -> Object:
        return super().canonical(self._written)

    def hint(self, *_: object) -> bool:
        return False

    say = hint


class Replacement(NamedTuple):
    rule: str
    node: Object
    inlined: Path | None = None
    """The definition that was written out to make it."""


def fixed(schema: Json, targets: Sequence[Target], is_wanted: Wanted = bool) -> Json:
    """The schema with every safe fix that helps one target and harms none."""
    subject = Subject(schema)
    if not any(isinstance(check, _FIXABLE) for target in targets for _, _, check in subject.lint(target).hits):
        return schema
    document = _document(schema)
    limit = document.size + _MAX_GROWTH if document else 0
    inlined: set[Path] = set()
    refused: set[str] = set()
    for _ in range(_MAX_ROUNDS):
        found = _replacements(document, targets, is_wanted) if document else {}
        found = {path: each for path, each in found.items() if each.rule not in refused}
        if not found:
            break
        # All at once is the usual case. Failing that, one rule at a time finds the culprit.
        rule = next(iter(found.values())).rule
        for batch in (found, {path: each for path, each in found.items() if each.rule == rule}):
            candidate = _document(_applied(schema, batch))
            if candidate and candidate.size <= limit and _harms_none(candidate.written, schema, targets):
                document, schema = candidate, candidate.written
                inlined |= {each.inlined for each in batch.values() if each.inlined}
                break
        else:
            refused.add(rule)
    return _without_spent_definitions(schema, inlined, document) if inlined and document else schema


def replacements(schema: Json, targets: Sequence[Target]) -> dict[Path, Replacement]:
    """For each node that has a safe fix, the node after it."""
    document = _document(schema)
    return _replacements(document, targets, bool) if document else {}


def _replacements(document: Document, targets: Sequence[Target], is_wanted: Wanted) -> dict[Path, Replacement]:
    found: dict[Path, Replacement] = {}
    for target in targets:
        lint = Lint(target, document)
        lint.run(document.written)
        for path, fault, check in lint.hits:
            if check is None or not isinstance(check, _FIXABLE) or path in found:
                continue
            node = reach(document.written, path)[1]
            if not is_wanted(fault.found(target.name, None, to_pointer(path + fault.steps))):
                continue
            if isinstance(check, references.UnsupportedReference):
                new, inlined = _inlined(node, document) or (None, None)
            else:
                new, inlined = _rewritten(check, node, document), None
            if new is not None and to_text(new) != to_text(node):
                found[path] = Replacement(fault.rule, new, inlined)
    return found


def _document(schema: Json) -> Document | None:
    """None for a malformed schema, which has no accepted values to keep."""
    document = Document(schema)
    document.read_unused_definitions()
    return document if document.written is schema and not document.flaws else None


def _rewritten(check: Check, node: Object, document: Document) -> Object | None:
    canonical = document.canonical(node)
    if isinstance(check, spellings.OlderSpelling) and document.declared_draft is None:
        upgraded = placed(node, ())
        drafts.upgrade(upgraded, drafts.LATEST)
        return dict(upgraded) if "nullable" not in node else None
    is_as_written = CONSTRAINTS & node.keys() == CONSTRAINTS & canonical.keys() and "nullable" not in node
    has_flag = any(isinstance(node.get(keyword), bool) for keyword in drafts.EXCLUSIVE)
    if not isinstance(check, _LOCAL_CHECKS) or not is_as_written or has_flag or {"anyOf", "oneOf"} <= node.keys():
        return None
    trial: Any = _Trial(check.target, document, node)
    working = dict(node)
    change = check.fix(working, check.find(working, trial), trial)
    new = working if change.node is None else change.node
    keeps_all = isinstance(new, dict) and annotations_of(node).keys() <= new.keys() and "nullable" not in new
    return new if isinstance(new, dict) and change.effect == SAME and keeps_all else None


def _inlined(node: Object, document: Document) -> tuple[Object, Path] | None:
    reference = document.canonical(node).get("$ref")
    definition = document.definitions.get(reference or "")
    if CONSTRAINTS & node.keys() != {"$ref"} or reference in document.recursive or not isinstance(definition, Node):
        return None
    path = definition.path
    written = reach(document.written, path)[1]
    own = {keyword: value for keyword, value in node.items() if keyword != "$ref"}
    clashes = {keyword for keyword in own if written.get(keyword, own[keyword]) != own[keyword]}
    has_ids = document.embeds_ids or any(not IDENTIFIERS.isdisjoint(each) for each in nodes(written))
    if clashes - {"description"} or has_ids or "nullable" in own:
        return None
    wording, _ = merge([own, {keyword: written[keyword] for keyword in clashes}])
    assert isinstance(wording, dict)
    return written | wording, path


def _applied(schema: Json, found: dict[Path, Replacement]) -> Json:
    """Outer nodes only; the next round takes those inside them."""
    result = {"root": copy(schema)}
    for path, replacement in found.items():
        if not any(path[:length] in found for length in range(len(path))):
            steps = ("root", *path)
            reach(result, steps[:-1])[1][steps[-1]] = copy(replacement.node)
    return result["root"]


def _harms_none(candidate: Json, schema: Json, targets: Sequence[Target]) -> bool:
    if len(targets) == 1:
        return True

    def errors(each: Json) -> set[tuple[str, str]]:
        subject = Subject(each)
        return {(f.target, f.rule) for t in targets for f in subject.findings(t) if f.severity == "error"}

    return errors(candidate) <= errors(schema)


def _without_spent_definitions(schema: Object, inlined: set[Path], document: Document) -> Object:
    """A definition that was written out wherever it was used has nothing left to say."""
    text = to_text(schema)
    spent = {
        path
        for path in inlined
        if len(path) == 2
        and path[0] in DEFINITIONS
        and id(reach(schema, path)[1]) in document.unused
        and to_text("#" + to_pointer(path)) not in text  # as under `discriminator.mapping`
    }
    candidate = dict(schema)
    for keyword in {str(path[0]) for path in spent}:
        candidate[keyword] = {name: each for name, each in schema[keyword].items() if (keyword, name) not in spent}
        if not candidate[keyword]:
            del candidate[keyword]
    return candidate if _document(candidate) else schema
