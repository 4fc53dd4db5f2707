"""`if`, `then`, `else` and `dependentSchemas`."""

from schemalint.checks.base import KeywordCheck
from schemalint.checks.hints import hint
from schemalint.checks.keyword import harm_of_losing
from schemalint.checks.lifting import lift
from schemalint.checks.walk import SAME, WIDER, Change, Rewriting
from schemalint.findings import Severity
from schemalint.schema.keywords import CONDITIONS, is_inert
from schemalint.schema.values import Object, Schema
from schemalint.targets.facts import Fact


def strip_conditions(holder: Object, node: Object, walk: Rewriting) -> tuple[int, list[str]]:
    """Remove the conditions of `holder`, and tell `node`, the object they are about, what they said."""
    effect, followed = SAME, []
    for keyword in ("if", "dependentSchemas"):
        if keyword in holder and not is_inert(keyword, holder):
            hint(node, keyword, walk, holder)
            effect = WIDER
    test, then, otherwise = (holder.pop(keyword, True) for keyword in ("if", "then", "else"))
    dependents = holder.pop("dependentSchemas", {})
    groups: list[list[Schema]] = [[then, otherwise], [*dependents.values(), True]]
    if walk.target.closes_objects and (isinstance(test, dict) or dependents):
        groups.append([{"if": test, "dependentSchemas": dict.fromkeys(dependents, True)}, True])
    for alternatives in groups:
        if any(each is not True for each in alternatives):
            followed += lift(node, alternatives, walk)
    return effect, followed


class UnsupportedCondition(KeywordCheck):
    """The target does not take `if`, `then`, `else` or `dependentSchemas`.

    A property that only the condition declares is then invisible to the model. `transform` says the
    condition in the description and declares such properties on the object itself, as optional.
    """

    name = "unsupported-condition"
    keywords = CONDITIONS

    def harm(self, node: Object) -> tuple[Severity, str | None]:
        value = node[self.keyword]
        parts = value.values() if self.keyword == "dependentSchemas" else [] if self.keyword == "if" else [value]
        declared = [name for part in parts if isinstance(part, dict) for name in part.get("properties", ())]
        hidden = [name for name in declared if name not in node.get("properties", declared)]
        if hidden and not is_inert(self.keyword, node):
            return "error", f"the model never sees {', '.join(hidden)}"
        return harm_of_losing(self.keyword, node)

    def fix(self, node: Object, found: Fact, walk: Rewriting) -> Change:
        effect, followed = strip_conditions(node, node, walk)
        remedy = "Said in the description, with its properties declared on the object; `restore` still enforces it."
        return Change(effect, remedy if effect == WIDER else "Removed.", node, followed=followed)
