"""A rule on nodes: a condition, its wording, and its fix."""

from collections.abc import Iterable
from typing import Any, ClassVar, Self

from schemalint.checks.rule import FactKeys, Rule, Stage
from schemalint.checks.walk import SAME, Change, Rewriting, Walk, stuck
from schemalint.findings import Fault, Path, Severity
from schemalint.schema import drafts
from schemalint.schema.document import Document
from schemalint.schema.keywords import CONSTRAINTS, annotations_of
from schemalint.schema.values import Object
from schemalint.targets.facts import Fact, Site
from schemalint.targets.target import Target


class Check(Rule):
    """One rule, bound to one fact at one kind of node. Its facts can also have the keys that pick nodes."""

    runs: ClassVar[Stage] = "node"
    fact_keys: ClassVar[FactKeys | None] = FactKeys()

    def __init__(self, target: Target, site: Site, fact: Fact) -> None:
        self.target = target
        self.site = site
        self.fact = fact
        self.is_preparatory = fact.is_stand_in
        """Whether it may fire on a schema that the target takes whole."""

    @classmethod
    def watches(cls, site: Site) -> bool:
        return True

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        """A stand-in fact, for a check that also runs where the target states none."""
        return None

    @classmethod
    def planned(cls, target: Target, site: Site, rewriting: bool) -> Iterable[Self]:
        if not cls.watches(site):
            return ()
        facts = [*target.at(cls.name, site), cls.fallback(target, site, rewriting)]
        return [cls(target, site, fact) for fact in facts if fact]

    def find(self, node: Object, walk: Walk) -> Any:
        """The condition. Anything truthy is a hit, and is handed to `describe` and `fix`."""
        return True

    def describe(self, node: Object, found: Any, document: Document) -> Iterable[Fault]:
        """Runs only when someone asks, on the node as the walk met it."""
        raise NotImplementedError

    def fix(self, node: Object, found: Any, walk: Rewriting) -> Change:
        """Rewrite `node`, a shallow copy that the walk owns."""
        raise NotImplementedError

    def safe_fix(self, found: Any, walk: Rewriting) -> Object | None:
        """`walk.source`, a node as written, after the fix; None unless that keeps its values and annotations."""
        node = walk.source
        is_canonical = CONSTRAINTS & node.keys() == CONSTRAINTS & walk.document.canonical(node).keys()
        has_flag = any(isinstance(node.get(keyword), bool) for keyword in drafts.EXCLUSIVE)
        if not is_canonical or has_flag or "nullable" in node or {"anyOf", "oneOf"} <= node.keys():
            return None
        working = dict(node)
        change = self.fix(working, found, walk)
        new = working if change.node is None else change.node
        if change.effect != SAME or isinstance(new, bool) or "nullable" in new:
            return None
        return new if annotations_of(node).keys() <= new.keys() else None

    def preview(self, node: Object, fault: Fault) -> None:
        """Do to a node as written what the provider does to it."""
        if fault.outcome in ("dropped", "ignored") and len(fault.steps) == 1:
            node.pop(str(fault.steps[0]), None)

    def fault(self, keyword: str | None, problem: str, steps: Path | None = None, harm: Severity = "warning") -> Fault:
        steps = steps if steps is not None else (keyword,) if keyword else ()
        return self.by(self.fact, keyword, problem, steps, harm)

    def stuck(self, fact: Fact | None = None) -> Change:
        return stuck(not (fact or self.fact).is_weak)


class KeywordCheck(Check):
    """A check that takes over the facts of `unsupported-keyword` for the keywords that it can rescue."""

    fact_keys: ClassVar[FactKeys | None] = None
    keywords: ClassVar[frozenset[str]]

    def __init__(self, target: Target, site: Site, facts: list[Fact], keyword: str) -> None:
        super().__init__(target, site, facts[0])
        self.facts = facts
        self.keyword = keyword
        self._certain = None if facts[0].is_conditional else facts[0]
        self.is_preparatory = any(fact.is_stand_in for fact in facts)

    @classmethod
    def handles(cls, keyword: str) -> bool:
        return keyword in cls.keywords

    @classmethod
    def concerns(cls, target: Target) -> bool:
        return any(any(map(fact.covers, cls.keywords)) for fact in target.all("unsupported-keyword"))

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

    def describe(self, node: Object, found: Fact, document: Document) -> Iterable[Fault]:
        harm, detail = self.harm(node)
        verb = {"rejected": "is not accepted", "rewritten": "stands in the way of other rewrites"}
        problem = f"`{self.keyword}` {verb.get(found.outcome, 'is ' + found.outcome)}"
        if found.outcome in ("dropped", "ignored") and detail:
            problem += f", so {detail}"
        if found.is_conditional and "note" in found.options:
            problem += f" ({found.options['note'].rstrip('.')})"
        yield self.by(found, self.keyword, problem + ".", (self.keyword,), harm, is_told=True)

    def harm(self, node: Object) -> tuple[Severity, str | None]:
        """How much it matters if the keyword has no effect, and why."""
        raise NotImplementedError
