"""Says in descriptions what a target cannot be told with keywords."""

from schemalint.checks.walk import SAME, WIDER, Change, Rewriting
from schemalint.schema import prose
from schemalint.schema.conditions import SAID_AS_CONDITIONS
from schemalint.schema.keywords import CONSTRAINTS, HOLDS_SCHEMAS, is_inert, words
from schemalint.schema.values import Object

WORTH_A_HINT = words("default examples example deprecated format contentEncoding contentMediaType")
_DESCRIBE_SHAPES = HOLDS_SCHEMAS - SAID_AS_CONDITIONS
REMOVED = Change(SAME, "Removed.")
_SAID = Change(SAME, "Said in the description instead.")
_LOOSENED = Change(WIDER, "Removed; `restore` still enforces it.")
_SAID_AND_LOOSENED = Change(WIDER, "Said in the description instead; `restore` still enforces it.")


def say(node: Object, phrase: str | None, walk: Rewriting, keyword: str | None = None) -> bool:
    """Add a phrase to a node's description, if hints are wanted and would arrive."""
    if not phrase or not walk.options.hints or (walk.target.drops_root_description and walk.site.position == "root"):
        return False
    prose.add_hint(node, phrase, keyword)
    return True


def hint(node: Object, keyword: str, walk: Rewriting, holder: Object | None = None) -> bool:
    """Say in a node's description what one of its keywords, or of `holder`'s, says."""
    document = walk.document
    definitions = document.flat_definitions if keyword in _DESCRIBE_SHAPES else document.definitions
    return say(node, prose.phrase(keyword, holder or node, definitions, node), walk, keyword)


def strip(keyword: str, node: Object, walk: Rewriting) -> Change:
    """Remove a keyword, and say in the description what a model should still know."""
    is_constraint = keyword in CONSTRAINTS
    is_worth_saying = not is_inert(keyword, node) if is_constraint else keyword in WORTH_A_HINT
    is_said = is_worth_saying and hint(node, keyword, walk)
    del node[keyword]
    if is_worth_saying and (is_constraint or (keyword == "format" and walk.options.formats)):
        return _SAID_AND_LOOSENED if is_said else _LOOSENED
    return _SAID if is_said else REMOVED


def wording_of(node: Object, walk: Rewriting) -> Object:
    """The annotations of a node that is about to change shape. Defaults and examples become hints."""
    wording = {k: v for k, v in node.items() if k not in CONSTRAINTS and k not in WORTH_A_HINT}
    for keyword in node:
        if keyword in WORTH_A_HINT:
            hint(wording, keyword, walk, node)
    return wording
