"""`enum` and `const`."""

import re
from collections.abc import Iterable

from schemalint.checks.base import Check, KeywordCheck
from schemalint.checks.hints import say, strip, wording_of
from schemalint.checks.rule import FactKeys
from schemalint.checks.types import split_by_type
from schemalint.checks.walk import RESHAPED, SAME, WIDER, Change, Rewriting, Walk
from schemalint.codecs.values import Labels
from schemalint.findings import Fault, Severity
from schemalint.schema.document import Document
from schemalint.schema.keywords import CONSTRAINTS, TYPE_SPECIFIC, as_type, choices, types_of, words
from schemalint.schema.validation import is_valid
from schemalint.schema.values import (
    Json,
    Object,
    has_type,
    identity,
    show,
    to_text,
    type_of,
    unused_name,
)
from schemalint.schema.wording import listed
from schemalint.targets.facts import PREREQUISITE, Fact, Site
from schemalint.targets.target import Target

_SCALARS = ("string", "number", "boolean", "null")
_STAND_INS = {'"': "'", "\n": " "}


def _valid_choices(node: Object, walk: Walk) -> list[Json]:
    """The listed values that the rest of a canonical node accepts too."""
    values = choices(node) or []
    if (CONSTRAINTS & node.keys()) - {"type", "enum" if "const" not in node else "const"}:
        try:
            return [value for value in values if is_valid(value, node, walk.document.definitions)]
        except TimeoutError:
            return values
    return values


def as_labels(node: Object, walk: Rewriting) -> Change:
    values = _valid_choices(node, walk)
    if not values:
        return Change(SAME, "Removed: no listed value is valid.", False)
    bans = [fact.options["forbid"] for fact in walk.target.all("enum-value") if "forbid" in fact.options]
    forbidden = re.compile("|".join(bans) or "(?!)")
    plain = {value for value in values if isinstance(value, str) and not forbidden.search(value)}
    labelled: dict[str, Json] = {}
    changed = []
    for value in {identity(value): value for value in values}.values():
        label = value if isinstance(value, str) else to_text(value)
        if not (isinstance(value, str) and value in plain):
            spelt = forbidden.sub(lambda match: _STAND_INS.get(match[0], "_"), label) if label else "(empty)"
            label = unused_name(spelt, plain | labelled.keys() if spelt in plain or spelt in labelled else ())
            if label != to_text(value):
                changed.append(f"{label} stands for {show(value)}")
        labelled[label] = value
    out = {"type": "string", "enum": list(labelled)} | wording_of(node, walk)
    say(out, "; ".join(changed[:20]), walk)
    return Change(RESHAPED, "Its values are sent as strings, which `restore` maps back.", out, Labels(labelled))


def loosen_choices(node: Object, walk: Rewriting) -> Change:
    """Say the allowed values in the description, and keep only their type."""
    types = types_of(choices(node) or [])
    for keyword in ("const", "enum"):
        if keyword in node:
            strip(keyword, node, walk)
    if types:
        node["type"] = as_type(types)
    return Change(WIDER, "The choices are said in the description; `restore` still enforces them.", node)


class UnsupportedConst(KeywordCheck):
    """The target does not take `const`.

    Where it is dropped, the model cannot see the only legal value, and the branches of a tagged
    union look alike. `transform` writes a one-value `enum`, which means the same.
    """

    name = "unsupported-const"
    has_safe_fix = True
    keywords = words("const")

    def harm(self, node: Object) -> tuple[Severity, str | None]:
        if identity(node.get("enum")) == identity([node["const"]]):
            return "note", None
        return "error", f"the model never sees that the only legal value is {show(node['const'])}"

    def fix(self, node: Object, found: Fact, walk: Rewriting) -> Change:
        value = node["const"]
        if identity(value) not in map(identity, node.pop("enum", [value])):
            return Change(SAME, "Removed: `enum` rules it out.", False)
        if found.fails_request and found.is_conditional:
            return loosen_choices(node, walk)
        rewritten = {"enum" if k == "const" else k: [v] if k == "const" else v for k, v in node.items()}
        return Change(SAME, "Rewritten as a one-value `enum`.", rewritten)


class UnsupportedEnum(KeywordCheck):
    """The target does not take `enum` on this type.

    `transform` writes a union of `const` where the target keeps that. Otherwise the values are sent
    as strings or, without reshaping, said in the description.
    """

    name = "unsupported-enum"
    keywords = words("enum")

    def harm(self, node: Object) -> tuple[Severity, str | None]:
        return "error" if len(node["enum"]) == 1 else "warning", "the model never sees the allowed values"

    def fix(self, node: Object, found: Fact, walk: Rewriting) -> Change:
        values, refusals = _valid_choices(node, walk), self.target.refusals("const", self.site)
        is_kept = not any(fact.holds_for("const", {"const": value}) for fact in refusals for value in values)
        if values and is_kept and self.site.position != "root":
            typed = {"type": node["type"]} if "type" in node else {}
            branches = [typed | {"const": value} for value in values]
            wording = {k: v for k, v in node.items() if k not in CONSTRAINTS}
            rewritten = branches[0] if len(values) == 1 else {"anyOf": branches}
            return Change(SAME, "Rewritten with `const`.", rewritten | wording)
        if self.site.kind == "null":
            del node["enum"]
            return Change(SAME, "Removed.", node if values else False)
        can_label = walk.options.reshape and self.site.kind != "string" and self.site.position != "root"
        return as_labels(node, walk) if can_label and self.target.is_rigid else loosen_choices(node, walk)


class EnumMismatch(Check):
    """An `enum` is empty, or lists a value that the rest of its schema rules out.

    `transform` removes those values. No call could use them.
    """

    name = "enum-mismatch"
    fact_keys = FactKeys(optional="empty_only")

    def __init__(self, target: Target, site: Site, fact: Fact) -> None:
        super().__init__(target, site, fact)
        self._has_only_a_type = not site.has(*TYPE_SPECIFIC, "const", "nullable")

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("enum")

    def find(self, node: Object, walk: Walk) -> bool:
        values = node["enum"]
        if not values or self.fact.get("empty_only"):
            return not values
        if self._has_only_a_type:
            for value in values if self.site.types else ():
                if not (type(value) is str and "string" in self.site.types) and not has_type(value, self.site.types):
                    return True
            return False
        canonical = walk.document.canonical(node)
        return "enum" in canonical and len(_valid_choices(canonical, walk)) < len(canonical["enum"])

    def describe(self, node: Object, found: bool, document: Document) -> Iterable[Fault]:
        problem = "lists a value that the schema rules out" if node["enum"] else "is empty"
        yield self.fault("enum", f"`enum` {problem}.")

    def fix(self, node: Object, found: bool, walk: Rewriting) -> Change:
        values = _valid_choices(node, walk)
        return Change(SAME, "Removed what is never valid.", node | {"enum": values} if values else False)


class EnumValue(Check):
    """The target cannot spell a value of `enum` or `const`: a number, an empty string, a quote.

    `transform` sends the values as strings, which `restore` maps back; `1` and `"1"` stay distinct.
    Without reshaping it says the choices in the description.
    """

    name = "enum-value"
    fact_keys = FactKeys(optional="types forbid")

    def __init__(self, target: Target, site: Site, fact: Fact) -> None:
        super().__init__(target, site, fact)
        self._types = fact.get("types", _SCALARS if fact is PREREQUISITE else None)
        self._forbidden = re.compile(fact.options["forbid"]).search if "forbid" in fact.options else None

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("enum", "const") and site.position != "root"

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        return PREREQUISITE if rewriting and target.is_rigid and site.kind not in _SCALARS else None

    def find(self, node: Object, walk: Walk) -> list[Json]:
        found = []
        for value in node["enum"] if "enum" in node else [node["const"]]:
            if type(value) is str:
                if self._forbidden and self._forbidden(value):
                    found.append(value)
            elif self._types and not has_type(value, self._types):
                found.append(value)
        return found

    def describe(self, node: Object, found: list[Json], document: Document) -> Iterable[Fault]:
        keyword = "enum" if "enum" in node else "const"
        yield self.fault(keyword, f"`{keyword}` cannot hold {listed(found, 3)}.")

    def fix(self, node: Object, found: list[Json], walk: Rewriting) -> Change:
        values = choices(node) or []
        others = [name for name in types_of(values) if name != "null"]
        if None in values and (others or found == [None]):
            groups = [others, ["null"]] if others else [["null"]]
            return Change(SAME, "Null is split off.", split_by_type(node, groups, self.target))
        if not any(type_of(value) in map(type_of, values) for value in found):
            return Change(SAME, "Removed what is never valid.", node | {"enum": values} if values else False)
        can_label = walk.options.reshape and self.target.is_rigid
        return as_labels(node, walk) if can_label else loosen_choices(node, walk)
