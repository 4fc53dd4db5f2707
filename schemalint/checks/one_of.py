"""`oneOf`."""

from collections.abc import Iterable

from schemalint.checks.base import KeywordCheck
from schemalint.checks.hints import say
from schemalint.checks.walk import SAME, WIDER, Change, Rewriting, Walk
from schemalint.findings import Fault, Severity
from schemalint.schema.document import Document
from schemalint.schema.keywords import words
from schemalint.schema.merging import Leftovers
from schemalint.schema.overlap import Overlap
from schemalint.schema.values import Object
from schemalint.targets.facts import Fact


def as_any_of(node: Object) -> Object:
    """`oneOf` renamed in its place. A second union goes under `allOf`, so that both still apply."""
    if "anyOf" not in node:
        return {"anyOf" if keyword == "oneOf" else keyword: value for keyword, value in node.items()}
    members = node.get("allOf", Leftovers())
    rest = {keyword: value for keyword, value in node.items() if keyword != "oneOf"}
    return rest | {"allOf": type(members)([*members, {"anyOf": node["oneOf"]}])}


class UnsupportedOneOf(KeywordCheck):
    """The target does not take `oneOf`, or reads it as `anyOf`.

    `transform` writes `anyOf`. That is exact when no value fits two branches, as with distinct types
    or tags. Otherwise the description says that exactly one must fit, and `restore` enforces it.
    """

    name = "unsupported-one-of"
    has_safe_fix = True
    keywords = words("oneOf")

    def find(self, node: Object, walk: Walk) -> Fact | None:
        for fact in self.facts:
            if not fact.get("overlapping") or _overlaps(node, walk.document, shallow=True):
                return fact
        return None

    def describe(self, node: Object, found: Fact, document: Document) -> Iterable[Fault]:
        if found.outcome != "misread":
            yield from super().describe(node, found, document)
            return
        harm: Severity = "warning"
        if "anyOf" in node:
            problem = "`oneOf` is read as `anyOf`, and there is an `anyOf` already, so one of the two may be lost."
        elif _overlaps(node, document):
            problem = "`oneOf` is read as `anyOf`, so the model may send a value that fits several branches."
        else:
            harm, problem = "note", "`oneOf` is read as `anyOf`, which means the same here."
        yield self.by(found, "oneOf", problem, ("oneOf",), harm)

    def harm(self, node: Object) -> tuple[Severity, str | None]:
        return "warning" if "properties" in node else "error", "the model never sees the alternatives"

    def preview(self, node: Object, fault: Fault) -> None:
        if fault.outcome != "misread":
            return super().preview(node, fault)
        node.pop("anyOf", None)
        renamed = as_any_of(node)
        node.clear()
        return node.update(renamed)

    def fix(self, node: Object, found: Fact, walk: Rewriting) -> Change:
        if not _overlaps(walk.source, walk.document):
            return Change(SAME, "Rewritten as `anyOf`.", as_any_of(node))
        say(node, "no more than one alternative may hold", walk)
        return Change(WIDER, "Rewritten as `anyOf`; `restore` still demands exactly one.", as_any_of(node))


def _overlaps(node: Object, document: Document, shallow: bool = False) -> bool:
    canonical = document.canonical(node)
    shared = {k: canonical[k] for k in ("type", "required", "properties") if k in canonical}
    branches = [{"allOf": [branch, shared]} if shared else branch for branch in canonical.get("oneOf", ())]
    return bool((Overlap(document.definitions, shallow) if shallow else document.overlap).among(branches))
