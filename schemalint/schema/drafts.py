"""The drafts, and how one node of any of them is spelt in 2020-12."""

import re
from collections.abc import Iterator
from functools import lru_cache

from schemalint.schema.keywords import CONSTRAINTS, DEFINITIONS, IDENTIFIERS, REFERENCES, declared_types, words
from schemalint.schema.places import Derived
from schemalint.schema.values import Json, Object

LATEST = 2020
ADDRESSES = {
    4: "http://json-schema.org/draft-04/schema",
    6: "http://json-schema.org/draft-06/schema",
    7: "http://json-schema.org/draft-07/schema",
    2019: "https://json-schema.org/draft/2019-09/schema",
    2020: "https://json-schema.org/draft/2020-12/schema",
}
_ADDED_IN = {
    6: words("const contains propertyNames"),
    7: words("if then else"),
    2019: words(
        """dependentRequired dependentSchemas unevaluatedItems unevaluatedProperties minContains
        maxContains $recursiveRef"""
    ),
    2020: words("prefixItems $dynamicRef"),
}
_UNKNOWN_TO = {
    draft: frozenset[str]().union(*(added for since, added in _ADDED_IN.items() if since > draft))
    for draft in ADDRESSES
}
EXCLUSIVE = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
_RESPELT = words("nullable dependencies additionalItems").union(EXCLUSIVE)
_OLDER = {"items", *EXCLUSIVE}
ABOUT_REFERENCES = IDENTIFIERS | DEFINITIONS | REFERENCES | words("id ref discriminator")
UNSETTLING = {
    draft: ABOUT_REFERENCES | _UNKNOWN_TO[draft or LATEST] | (_RESPELT - EXCLUSIVE.keys())
    for draft in (None, *ADDRESSES)
}
"""For each declared draft, the keywords that canonical form may spell otherwise, whatever their value."""


def draft_named(address: Json) -> int | None:
    return _draft_at(address) if isinstance(address, str) else None


@lru_cache(maxsize=64)
def _draft_at(address: str) -> int | None:
    found = re.search(r"json-schema\.org/draft[-/]0?(\d+)", address)
    return None if found is None else max(draft for draft in ADDRESSES if draft <= max(int(found[1][:4]), 4))


def is_older_spelling(keyword: str, value: Json) -> bool:
    """A tuple under `items`, or a boolean exclusive bound."""
    return type(value) is (list if keyword == "items" else bool if keyword in EXCLUSIVE else None)


def allows_older_spelling(keyword: str, draft: int) -> bool:
    return draft < (LATEST if keyword == "items" else 6)


def allows(draft: int | None, keyword: str, value: Json) -> bool:
    """Whether a value that 2020-12 refuses is right in the declared draft."""
    if is_older_spelling(keyword, value):
        return draft is None or allows_older_spelling(keyword, draft)
    return keyword == "$id" and type(value) is str and (draft or LATEST) < 2019


def is_settled(node: Object, draft: int | None) -> bool:
    """Whether canonical form spells a node's own keywords as they are."""
    return UNSETTLING[draft].isdisjoint(node) and not any(is_older_spelling(k, node[k]) for k in _OLDER & node.keys())


def upgrade(node: Derived, draft: int) -> list[tuple[str, str]]:
    """Respell a node in place. Returns each keyword touched, with what was done to it."""
    if _RESPELT.isdisjoint(node) and type(node.get("items")) is not list and _reads_all(node, draft):
        return []
    return [*_drop_unread(node, draft), *_respell(node), *_read_nullable(node)]


def _reads_all(node: Derived, draft: int) -> bool:
    return _UNKNOWN_TO[draft].isdisjoint(node) and (draft >= 2019 or "$ref" not in node or len(node) == 1)


def _drop_unread(node: Derived, draft: int) -> Iterator[tuple[str, str]]:
    ignores_siblings = draft < 2019 and "$ref" in node
    for keyword in list(node):
        if keyword in _UNKNOWN_TO[draft]:
            del node[keyword]
            yield keyword, "Removed: the declared draft has no such keyword."
        elif ignores_siblings and keyword in CONSTRAINTS and keyword != "$ref":
            del node[keyword]
            yield keyword, "Removed: in the declared draft it has no effect beside `$ref`."


def _respell(node: Derived) -> Iterator[tuple[str, str]]:
    if isinstance(node.get("items"), list):
        positions = node.pop("items")
        if positions:
            _put(node, "prefixItems", positions, "items")
        if "additionalItems" in node:
            _put(node, "items", node.pop("additionalItems"), "additionalItems")
        yield "items", "Respelt as `prefixItems`."
    elif "additionalItems" in node:
        del node["additionalItems"]
        yield "additionalItems", "Removed: it has no effect without a tuple."
    for exclusive, inclusive in EXCLUSIVE.items():
        if isinstance(node.get(exclusive), bool):
            if node.pop(exclusive) and inclusive in node:
                node[exclusive] = node.pop(inclusive)
            yield exclusive, "Respelt without the boolean."
    if "dependencies" in node:
        for name, needs in node.pop("dependencies").items():
            keyword = "dependentRequired" if isinstance(needs, list) else "dependentSchemas"
            known = node.get(keyword, {})
            if name in known:
                is_list = isinstance(needs, list)
                needs = sorted({*known[name], *needs}) if is_list else {"allOf": [known[name], needs]}
            _put(node, keyword, {**known, name: needs}, "dependencies")
        yield "dependencies", "Respelt as `dependentRequired` or `dependentSchemas`."


def _read_nullable(node: Derived) -> Iterator[tuple[str, str]]:
    if "nullable" not in node:
        return
    if node.pop("nullable") is True:
        if "type" in node and "null" not in declared_types(node):
            node["type"] = [*declared_types(node), "null"]
        if "enum" in node and None not in node["enum"]:
            node["enum"] = [*node["enum"], None]
        if "anyOf" in node:
            node["anyOf"] = [*node["anyOf"], {"type": "null"}]
    yield "nullable", "Read as OpenAPI's way to allow null, and respelt with a null type."


def _put(node: Derived, keyword: str, value: Json, written_as: str) -> None:
    node[keyword] = value
    node.sources = {**node.sources, keyword: (node.origin, written_as)}
