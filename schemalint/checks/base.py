"""What every check is made of: a condition, its wording, and its rewrite."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

from schemalint.findings import Fault, Path, Severity
from schemalint.schema.values import Object, Schema
from schemalint.targets.facts import Fact, Site
from schemalint.targets.target import Target

if TYPE_CHECKING:
    from schemalint.engine.codecs import Codec
    from schemalint.engine.rewrite import Rewrite
    from schemalint.engine.walk import Walk

# What a change does to the calls that a schema accepts. The flags combine.
SAME = 1
WIDER = 2
NARROWER = 4
RESHAPED = 8
REJECTED = 16
"""The fault stays, and the provider will refuse or misread the schema."""
ALTERED = WIDER | NARROWER | RESHAPED

_CONSEQUENCES = {
    "rejected": "The request is rejected.",
    "dropped": "It is dropped before the model sees it.",
    "ignored": "It is accepted but not enforced.",
}


class Change:
    """What a rewrite did. With `node`, the walk starts again on that in place of the node it had."""

    __slots__ = ("codec", "effect", "followed", "node", "remedy")

    def __init__(
        self,
        effect: int,
        remedy: str,
        node: Schema | None = None,
        codec: Codec | None = None,
        followed: Sequence[str] = (),
    ) -> None:
        self.effect = effect
        self.remedy = remedy
        self.node = node
        self.codec = codec
        self.followed = followed
        """The references that were written out to make `node`."""

    def again(self, node: Object) -> Change:
        """The same change, where it may have given other checks something to do."""
        return Change(self.effect, self.remedy, node)


class Check:
    """One rule, bound to one fact at one kind of node. The docstring is the rule's documentation."""

    name: ClassVar[str]
    is_universal: ClassVar[bool] = False
    """Whether it reports even for a target that has no fact about it."""
    is_late: ClassVar[bool] = False
    """Whether the rewrite needs the node's subschemas to be in their final form."""

    def __init__(self, target: Target, site: Site, fact: Fact) -> None:
        self.target = target
        self.site = site
        self.fact = fact

    @classmethod
    def watches(cls, site: Site) -> bool:
        return True

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        """A stand-in fact, for a check that also runs where the target states none."""
        return None

    @classmethod
    def concerns(cls, target: Target, rewriting: bool) -> bool:
        """Whether the check can apply to a target anywhere. Most do not, and need no planning."""
        return rewriting or cls.is_universal or bool(target.all(cls.name))

    @classmethod
    def planned(cls, target: Target, site: Site, rewriting: bool) -> Iterable[Self]:
        if not cls.watches(site):
            return ()
        facts = [*target.at(cls.name, site), cls.fallback(target, site, rewriting)]
        return [cls(target, site, fact) for fact in facts if fact]

    def find(self, node: Object, walk: Walk) -> Any:
        """The condition. Anything truthy is a hit, and is handed to `describe` and `fix`."""
        return True

    def describe(self, node: Object, found: Any, walk: Walk) -> Iterable[Fault]:
        raise NotImplementedError

    def fix(self, node: Object, found: Any, walk: Rewrite) -> Change:
        """Rewrite `node`, a shallow copy that the walk owns."""
        raise NotImplementedError

    def preview(self, node: Object, fault: Fault) -> None:
        """Do to a node as written what the provider does to it."""
        if fault.outcome in ("dropped", "ignored") and len(fault.steps) == 1:
            node.pop(str(fault.steps[0]), None)

    def fault(
        self,
        keyword: str | None,
        problem: str,
        steps: Path | None = None,
        harm: Severity = "warning",
        fact: Fact | None = None,
    ) -> list[Fault]:
        steps = steps if steps is not None else (keyword,) if keyword else ()
        return [fault_from(fact or self.fact, self.name, keyword, problem, steps, harm)]

    def stuck(self, fact: Fact | None = None) -> Change:
        return Change(REJECTED * (not (fact or self.fact).is_weak), "Left as it is: mending it needs reshaping.")


class KeywordCheck(Check):
    """A check that takes over from `unsupported-keyword` for the keywords that it can rescue."""

    keywords: ClassVar[frozenset[str]]

    def __init__(self, target: Target, site: Site, facts: list[Fact], keyword: str) -> None:
        super().__init__(target, site, facts[0])
        self.facts = facts
        self.keyword = keyword
        self._certain = None if facts[0].is_conditional else facts[0]

    @classmethod
    def handles(cls, keyword: str) -> bool:
        return keyword in cls.keywords

    @classmethod
    def concerns(cls, target: Target, rewriting: bool) -> bool:
        return rewriting or any(any(map(fact.covers, cls.keywords)) for fact in target.all("unsupported-keyword"))

    @classmethod
    def planned(cls, target: Target, site: Site, rewriting: bool) -> Iterable[Self]:
        for keyword in filter(cls.handles, site.keywords):
            facts = [*target.refusals(keyword, site, rewriting), cls.fallback(target, site, rewriting)]
            if any(facts):
                yield cls(target, site, [fact for fact in facts if fact], keyword)

    def find(self, node: Object, walk: Walk) -> Fact | None:
        if self.keyword not in node:
            return None
        return self._certain or self._first_that_holds(node)

    def _first_that_holds(self, node: Object) -> Fact | None:
        return next((fact for fact in self.facts if fact.holds_for(self.keyword, node)), None)

    def describe(self, node: Object, found: Fact, walk: Walk) -> Iterable[Fault]:
        harm, detail = self.harm(node, walk)
        verb = {"rejected": "is not accepted", "rewritten": "stands in the way of other rewrites"}
        problem = f"`{self.keyword}` {verb.get(found.outcome, 'is ' + found.outcome)}"
        if found.outcome in ("dropped", "ignored") and detail:
            problem += f", so {detail}"
        if found.is_conditional and "note" in found.options:
            problem += f" ({found.options['note'].rstrip('.')})"
        return [fault_from(found, self.name, self.keyword, problem + ".", (self.keyword,), harm, is_told=True)]

    def harm(self, node: Object, walk: Walk) -> tuple[Severity, str | None]:
        """How much it matters if the keyword has no effect, and why."""
        raise NotImplementedError


def fault_from(
    fact: Fact,
    rule: str,
    keyword: str | None,
    problem: str,
    steps: Path = (),
    harm: Severity = "warning",
    is_told: bool = False,
) -> Fault:
    """`harm` is the severity where the request goes through. `is_told` if `problem` names the outcome."""
    severity, ending = _verdict(fact, harm, is_told)
    return tuple.__new__(Fault, (rule, severity, fact.outcome, keyword, problem + ending, steps, fact.source))


@lru_cache(maxsize=1024)
def _verdict(fact: Fact, harm: Severity, is_told: bool) -> tuple[Severity, str]:
    severity: Severity = "error" if fact.outcome == "rejected" else harm
    ending = _CONSEQUENCES.get(fact.outcome, "") if fact.outcome == "rejected" or not is_told else ""
    if fact.is_weak and fact.source:
        doubt = "The evidence conflicts." if fact.get("conflict") else "The evidence is weak."
        ending = f"{ending.replace('is rejected', 'may be rejected')} {doubt}".lstrip()
    return "warning" if fact.is_weak and severity == "error" else severity, f" {ending}" if ending else ""
