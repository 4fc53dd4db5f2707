"""Keywords that a target does not take and that nothing else can stand in for."""

from functools import lru_cache

from schemalint.checks.base import KeywordCheck
from schemalint.checks.hints import WORTH_A_HINT, strip
from schemalint.checks.lifting import lift
from schemalint.checks.rule import FactKeys, Rule
from schemalint.checks.walk import SAME, Change, Rewriting
from schemalint.findings import Severity
from schemalint.schema import prose
from schemalint.schema.keywords import CONSTRAINTS, HOLDS_SCHEMAS, IN_PLACE, is_inert
from schemalint.schema.values import Object
from schemalint.targets.facts import Fact
from schemalint.targets.target import Target


def harm_of_losing(keyword: str, node: Object) -> tuple[Severity, str | None]:
    if keyword not in CONSTRAINTS or is_inert(keyword, node):
        return "note", None
    if keyword in ("properties", "items", "type"):
        return "error", "the model cannot see this value's shape"
    if keyword in HOLDS_SCHEMAS or isinstance(node[keyword], dict | list):
        return "warning", "the model can send what the tool rejects"
    return "warning", f'nothing holds the model to "{prose.phrase(keyword, node, {}) or keyword}"'


class UnsupportedKeyword(KeywordCheck):
    """The target rejects, drops or ignores a keyword.

    Losing a constraint such as `multipleOf` lets the model send values that the tool refuses. Losing
    an annotation such as `title` changes no call, and is only a note.

    `transform` removes the keyword and says a constraint, default or example in the description:
    `{"type": "integer", "multipleOf": 6}` becomes `{"type": "integer", "description": "A multiple of
    6."}`. `restore` still enforces it.
    """

    name = "unsupported-keyword"
    fact_keys = FactKeys(optional="keywords only standard_only when above overlapping object_unions")

    @classmethod
    @lru_cache(maxsize=512)
    def handles(cls, keyword: str) -> bool:
        return not any(keyword in check.keywords for check in KeywordCheck.__subclasses__() if check is not cls)

    @classmethod
    def concerns(cls, target: Target) -> bool:
        return bool(target.all(cls.name))

    @property
    def only_discards(self) -> bool:
        """Whether the fix is always a plain `del`, which the walk can do without a call."""
        return not self.fact.is_conditional and self.keyword not in CONSTRAINTS | WORTH_A_HINT | {"description"}

    def harm(self, node: Object) -> tuple[Severity, str | None]:
        return harm_of_losing(self.keyword, node)

    def fix(self, node: Object, found: Fact, walk: Rewriting) -> Change:
        if self.keyword == "description" and self.site.position != "root":
            return Change(SAME, "Left as it is.")
        test = node[self.keyword]
        change = strip(self.keyword, node, walk)
        if self.keyword in ("not", "contains") and self.target.closes_objects:
            lift(node, [{self.keyword: test}, True], walk)
        if self.keyword == "contains":
            for count in ("minContains", "maxContains"):  # the hint has them
                node.pop(count, None)
        return change.again(node) if self.keyword in IN_PLACE | {"contains"} else change


class KeptWhole(Rule):
    """The target passes on what is under some keywords without looking at it, so no other fact applies there."""

    name = "kept-whole"
    runs = "node"
    fact_keys = FactKeys("keywords")
