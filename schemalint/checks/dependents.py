"""Keywords that become stricter when a subschema becomes wider."""

from collections.abc import Iterator

from schemalint.checks.one_of import as_any_of
from schemalint.checks.rule import Rule
from schemalint.checks.walk import WIDER, Change, Report
from schemalint.schema.keywords import IN_PLACE, words
from schemalint.schema.values import Object

_UNEVALUATED = words("unevaluatedItems unevaluatedProperties")
_COUNTING_ON = {
    **dict.fromkeys(IN_PLACE, _UNEVALUATED),
    "not": _UNEVALUATED | {"not"},
    "if": _UNEVALUATED | words("if then else"),
    "oneOf": _UNEVALUATED | {"oneOf"},
    "contains": _UNEVALUATED | {"maxContains"},
}


class DependentKeyword(Rule):
    """A keyword was removed because what it counts on had to be loosened.

    A wider schema under `not`, `if` or `oneOf` would otherwise refuse valid calls.
    """

    name = "dependent-keyword"
    runs = "rewrite"

    @classmethod
    def release(cls, node: Object, keyword: str) -> Iterator[Report]:
        """Remove what would turn a change under `keyword` into the refusal of a valid call."""
        for dependent in [each for each in node if each in _COUNTING_ON.get(keyword, ())]:
            if dependent == "oneOf":
                renamed = as_any_of(node)
                node.clear()
                node.update(renamed)
            else:
                del node[dependent]
            problem = f"`{dependent}` counts on what `{keyword}` accepts, which had to change."
            yield (
                cls.rewritten(dependent, problem, (dependent,)),
                Change(WIDER, "Loosened; `restore` still enforces it."),
            )
