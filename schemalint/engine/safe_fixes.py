"""The rewrites that may be written back to a source: they keep the accepted values and every annotation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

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


def fixed(schema: Json, targets: Sequence[Target], is_wanted: Wanted = bool) -> Json:
    """The schema with every safe fix that helps one target and harms none."""
    if not replacements(schema, targets):
        return schema
    limit = sum(1 for _ in nodes(schema)) + _MAX_GROWTH
    inlined: set[Path] = set()
    for _ in range(_MAX_ROUNDS):
        before = schema
        for kind in (references.UnsupportedReference, spellings.OlderSpelling, *_LOCAL_CHECKS):
            used: set[Path] = set()
            candidate = _applied(schema, replacements(schema, targets, (kind,), used, is_wanted))
            if candidate is not schema and _is_no_worse(candidate, schema, targets, limit):
                schema, inlined = candidate, inlined | used
        if schema is before:
            break
    return _without_spent_definitions(schema, inlined) if inlined else schema


def replacements(
    schema: Json,
    targets: Sequence[Target],
    kinds: tuple[type[Check], ...] = (),
    used: set[Path] | None = None,
    is_wanted: Wanted = bool,
) -> dict[Path, tuple[str, Object]]:
    """For each node that has a safe fix, the rule and the node after it."""
    found: dict[Path, tuple[str, Object]] = {}
    document = _document(schema)
    for target in targets if document else ():
        lint = Lint(target, document)
        lint.run(schema)
        for path, fault, check in lint.hits:
            if check and document and path not in found and isinstance(check, kinds or Check):
                if not is_wanted(fault.found(target.name, None, to_pointer(path + fault.steps))):
                    continue
                node = reach(schema, path)[1]
                new = _replacement(check, node, document, set() if used is None else used)
                if new is not None and to_text(new) != to_text(node):
                    found[path] = fault.rule, new
    return found


def _document(schema: Json) -> Document | None:
    """None for a malformed schema, which has no accepted values to keep."""
    document = Document(schema)
    document.read_unused_definitions()
    return document if document.written is schema and not document.flaws else None


def _replacement(check: Check, node: Json, document: Document, used: set[Path]) -> Object | None:
    if not isinstance(node, dict):
        return None
    if isinstance(check, references.UnsupportedReference):
        return _inlined(node, document, used)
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


def _inlined(node: Object, document: Document, used: set[Path]) -> Object | None:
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
    used.add(path)
    wording, _ = merge([own, {keyword: written[keyword] for keyword in clashes}])
    assert isinstance(wording, dict)
    return dict(copy(written)) | wording


def _applied(schema: Json, found: dict[Path, tuple[str, Object]]) -> Json:
    """Outer nodes only; the next round takes those inside them."""
    if not found:
        return schema
    result = {"root": copy(schema)}
    for path, (_, new) in found.items():
        if not any(path[:length] in found for length in range(len(path))):
            steps = ("root", *path)
            reach(result, steps[:-1])[1][steps[-1]] = copy(new)
    return result["root"]


def _is_no_worse(candidate: Json, schema: Json, targets: Sequence[Target], limit: int) -> bool:
    if sum(1 for _ in nodes(candidate)) > limit or _document(candidate) is None:
        return False
    if len(targets) == 1:
        return True

    def errors(each: Json) -> Counter[tuple[str, str]]:
        subject = Subject(each)
        return Counter((f.target, f.rule) for t in targets for f in subject.findings(t) if f.severity == "error")

    return errors(candidate).keys() <= errors(schema).keys()


def _without_spent_definitions(schema: Json, inlined: set[Path]) -> Json:
    """A definition that was written out wherever it was used has nothing left to say."""
    for path in sorted(inlined, key=to_pointer):
        if len(path) == 2 and path[0] in DEFINITIONS and path[1] in schema.get(path[0], ()):
            remaining = {name: each for name, each in schema[path[0]].items() if name != path[1]}
            candidate = {k: remaining if k == path[0] else v for k, v in schema.items() if k != path[0] or remaining}
            is_mentioned = to_text("#" + to_pointer(path)) in to_text(candidate)  # as by `discriminator.mapping`
            schema = candidate if not is_mentioned and _document(candidate) else schema
    return schema
