"""Ties a counterexample to the finding that lets it through."""

from collections.abc import Iterator, Sequence

from schemalint.findings import RANK, Finding, Path
from schemalint.schema.document import Document
from schemalint.schema.keywords import IN_PLACE, subschemas
from schemalint.schema.validation import Problem
from schemalint.schema.values import Object, Schema


def cause_of(problem: Problem, document: Document, findings: Sequence[Finding]) -> Finding | None:
    paths = map(document.places.path_of, _route(document.root, problem.path, document, set()))
    route = list(dict.fromkeys(document.pointer(path) for path in paths if path is not None))

    def place(finding: Finding) -> str:
        return finding.pointer.removesuffix(f"/{finding.keyword}")

    def rank(finding: Finding) -> tuple[bool, bool, int, int]:
        depth = route.index(place(finding))
        hides_all_below = finding.keyword == "$ref" and finding.severity != "note"
        return (
            hides_all_below,
            finding.keyword == problem.keyword,
            RANK[finding.severity],
            -depth if hides_all_below else depth,
        )

    return max((finding for finding in findings if place(finding) in route), key=rank, default=None)


def _route(schema: Schema, path: Path, document: Document, seen: set[tuple[int, int]]) -> Iterator[Object]:
    """The nodes that have a say in the value at a path, from the outside in."""
    if not isinstance(schema, dict) or (id(schema), len(path)) in seen:
        return
    seen.add((id(schema), len(path)))
    yield schema
    if "$ref" in schema:
        yield from _route(document.definitions[schema["$ref"]], path, document, seen)
    for steps, child in subschemas(schema):
        if steps[0] in IN_PLACE:
            yield from _route(child, path, document, seen)
        elif path and _applies(steps, path[0], schema):
            yield from _route(child, path[1:], document, seen)


def _applies(steps: Path, step: str | int, node: Object) -> bool:
    if steps[0] in ("properties", "prefixItems"):
        return steps[1] == step
    if isinstance(step, int):
        return steps[0] == "items"
    return steps[0] in ("additionalProperties", "patternProperties") and step not in node.get("properties", ())
