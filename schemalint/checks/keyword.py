"""Keywords that a target does not take and that nothing else can stand in for."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from schemalint.checks.base import SAME, WIDER, Change, KeywordCheck
from schemalint.findings import Severity
from schemalint.schema import prose
from schemalint.schema.keywords import CONSTRAINTS, HOLDS_SCHEMAS, IN_PLACE, is_inert, words
from schemalint.schema.values import Object
from schemalint.targets.facts import Fact
from schemalint.targets.target import Target

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Rewrite
    from schemalint.engine.walk import Walk

WORTH_A_HINT = words("default examples example deprecated format contentEncoding contentMediaType")
REMOVED = Change(SAME, "Removed.")
_SAID = Change(SAME, "Said in the description instead.")
_LOOSENED = Change(WIDER, "Removed; `restore` still enforces it.")
_SAID_AND_LOOSENED = Change(WIDER, "Said in the description instead; `restore` still enforces it.")


def strip(keyword: str, node: Object, walk: Rewrite) -> Change:
    """Remove a keyword, and say in the description what a model should still know."""
    is_constraint = keyword in CONSTRAINTS
    is_worth_saying = not is_inert(keyword, node) if is_constraint else keyword in WORTH_A_HINT
    is_said = is_worth_saying and walk.hint(node, keyword)
    del node[keyword]
    if is_worth_saying and (is_constraint or (keyword == "format" and walk.options.formats)):
        return _SAID_AND_LOOSENED if is_said else _LOOSENED
    return _SAID if is_said else REMOVED


def harm_of_losing(keyword: str, node: Object, walk: Walk) -> tuple[Severity, str | None]:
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

    @classmethod
    @lru_cache(maxsize=512)
    def handles(cls, keyword: str) -> bool:
        return not any(keyword in check.keywords for check in KeywordCheck.__subclasses__() if check is not cls)

    @classmethod
    def concerns(cls, target: Target, rewriting: bool) -> bool:
        return rewriting or bool(target.all(cls.name))

    @property
    def only_discards(self) -> bool:
        """Whether the fix is always a plain `del`, which the walk can do without a call."""
        return not self.fact.is_conditional and self.keyword not in CONSTRAINTS | WORTH_A_HINT | {"description"}

    def harm(self, node: Object, walk: Walk) -> tuple[Severity, str | None]:
        return harm_of_losing(self.keyword, node, walk)

    def fix(self, node: Object, found: Fact, walk: Rewrite) -> Change:
        if self.keyword == "description" and self.site.position != "root":
            return Change(SAME, "Left as it is.")
        change = strip(self.keyword, node, walk)
        if self.keyword == "contains":
            for count in ("minContains", "maxContains"):
                if count in node:
                    walk.hint(node, count)
                    del node[count]
        return change.again(node) if self.keyword in IN_PLACE else change
