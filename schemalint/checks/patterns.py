"""Regular expressions that a target's engine cannot run."""

from collections.abc import Iterable

from schemalint.checks.base import Check
from schemalint.checks.hints import strip
from schemalint.checks.maps import strip_pattern_properties
from schemalint.checks.rule import FactKeys
from schemalint.checks.walk import SAME, Change, Rewriting, Walk
from schemalint.findings import Fault, Path
from schemalint.schema.document import Document
from schemalint.schema.keywords import is_inert
from schemalint.schema.patterns import FEATURES, anchored, fault_in, features_of
from schemalint.schema.plain_patterns import without
from schemalint.schema.values import Object
from schemalint.targets.facts import Site

Uses = list[tuple[Path, list[str]]]


class UnsupportedPattern(Check):
    r"""A regular expression uses a feature that the target's engine lacks, such as lookahead.

    `transform` spells the pattern another way where one matches the same strings: `\d` becomes
    `[0-9]`, and for a target that matches the whole string, an open end gets wildcards. Otherwise
    it moves the pattern into the description, and `restore` still enforces it.
    """

    name = "unsupported-pattern"
    fact_keys = FactKeys("features")

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("pattern", "patternProperties")

    def find(self, node: Object, walk: Walk) -> Uses:
        written: list[tuple[Path, str]] = [(("pattern",), node["pattern"])] if "pattern" in node else []
        if "members" in self.fact.options and written and is_inert("pattern", node):
            written = []
        if self.fact.outcome == "rejected":
            written += [(("patternProperties", key), key) for key in node.get("patternProperties", ())]
        refused = self.fact.options["features"]
        return [(steps, used) for steps, text in written if (used := [f for f in refused if f in features_of(text)])]

    def describe(self, node: Object, found: Uses, document: Document) -> Iterable[Fault]:
        for steps, used in found:
            problem = f"The pattern has {' and '.join(FEATURES[feature] for feature in used)}."
            if self.fact.outcome == "misread":
                meaning = "is matched against the whole string" if "unanchored" in used else "takes another meaning"
                problem += f" It {meaning}, which refuses valid values."
            yield self.fault(str(steps[0]), problem, steps)

    def fix(self, node: Object, found: Uses, walk: Rewriting) -> Change:
        if found[0][0] == ("pattern",) and (change := self._respelt(node)):
            return change
        change = strip("pattern", node, walk) if found[0][0] == ("pattern",) else None
        if found[-1][0] != ("pattern",) or change is None:
            return strip_pattern_properties(node, walk)
        return change

    def _respelt(self, node: Object) -> Change | None:
        facts, pattern = self.target.at(self.name, self.site), node["pattern"]
        refused = {feature for fact in facts for feature in fact.options["features"]}
        needs_anchors = "unanchored" in features_of(pattern) and any(
            fact.outcome == "misread" and "unanchored" in fact.options["features"] for fact in facts
        )
        pattern = without(refused, anchored(pattern) if needs_anchors else pattern)
        if not refused.isdisjoint(features_of(pattern)) or fault_in(pattern):
            return None
        remedy = "Anchored, with wildcards." if needs_anchors else "Spelt another way, which matches the same strings."
        return Change(SAME, remedy, node | {"pattern": pattern})
