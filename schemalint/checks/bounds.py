"""Bounds on numbers and sizes."""

import math
from functools import cached_property

from schemalint.checks.base import KeywordCheck
from schemalint.checks.hints import REMOVED, strip
from schemalint.checks.keyword import harm_of_losing
from schemalint.checks.walk import SAME, Change, Rewriting
from schemalint.findings import Severity
from schemalint.schema.drafts import EXCLUSIVE
from schemalint.schema.keywords import is_inert, words
from schemalint.schema.values import Json, Object
from schemalint.targets.facts import Fact

_NOT_EMPTY = r"^(.|\s)+$"
_AS_PATTERN = Change(SAME, "Rewritten as a pattern.")


class UnsupportedBound(KeywordCheck):
    """The target does not take a bound, or not with this value.

    `transform` uses the nearest bound that the target does take. On an integer, `"exclusiveMinimum":
    0` becomes `"minimum": 1`, which is exact. On a number it becomes `"minimum": 0` and the hint
    "Greater than 0." A `minItems` above the target's ceiling is lowered to the ceiling, and
    `"minLength": 1` becomes a pattern.
    """

    name = "unsupported-bound"
    has_safe_fix = True
    keywords = words("minimum maximum exclusiveMinimum exclusiveMaximum minItems minLength")

    def harm(self, node: Object) -> tuple[Severity, str | None]:
        return ("note", None) if self._is_redundant(node) else harm_of_losing(self.keyword, node)

    def fix(self, node: Object, found: Fact, walk: Rewriting) -> Change:
        keyword, value = self.keyword, node[self.keyword]
        if is_inert(keyword, node) or (keyword in EXCLUSIVE and self._is_redundant(node)):
            del node[keyword]
            return REMOVED
        if keyword == "minLength":
            change = strip(keyword, node, walk)
            if value == 1 and "pattern" not in node and self.target.reads(_NOT_EMPTY):
                node["pattern"] = _NOT_EMPTY
                return _AS_PATTERN
            return change
        nearest = EXCLUSIVE.get(keyword, keyword)
        if self._refusals_of_nearest and not self._refusals_of_nearest[0].is_conditional:
            return strip(keyword, node, walk)
        is_lower = nearest != "maximum"
        is_exact = keyword != "minItems" and set(self.site.types) - {"null"} == {"integer"}
        if keyword == "minItems":
            value = found.get("above", 0)
        elif is_exact and keyword in EXCLUSIVE:
            value = math.floor(value) + 1 if is_lower else math.ceil(value) - 1
        elif is_exact:
            value = math.ceil(value) if is_lower else math.floor(value)
        if not self._takes(nearest, value) or (nearest == keyword and not value and not is_exact):
            return strip(keyword, node, walk)
        if is_exact:
            del node[keyword]
            change = Change(SAME, f"Rewritten as `{nearest}: {value}`.")
        else:
            change = strip(keyword, node, walk)
        node[nearest] = (max if is_lower else min)(value, node[nearest]) if nearest in node else value
        return change.again(node)

    def safe_fix(self, found: Fact, walk: Rewriting) -> Object | None:
        """A pattern says the same as `minLength`, but is not what its author would want to read."""
        return None if self.keyword == "minLength" else super().safe_fix(found, walk)

    def _takes(self, keyword: str, value: Json) -> bool:
        return not any(fact.holds_for(keyword, {keyword: value}) for fact in self._refusals_of_nearest)

    @cached_property
    def _refusals_of_nearest(self) -> list[Fact]:
        return self.target.refusals(EXCLUSIVE.get(self.keyword, self.keyword), self.site)

    def _is_redundant(self, node: Object) -> bool:
        """Whether an inclusive bound beside an exclusive one is the tighter."""
        inclusive = EXCLUSIVE.get(self.keyword, "")
        if inclusive not in node or isinstance(node[self.keyword], bool):
            return False
        low, high = (self.keyword, inclusive) if inclusive == "minimum" else (inclusive, self.keyword)
        return bool(node[low] < node[high])
