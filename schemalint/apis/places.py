"""Finds what sits at a kind of place in a request or a reply.

A pattern is a series of steps, such as `content * [tool_use]`:

    key, or key|other    into that member
    *                    into each item of a list
    [one|other]          only where `type` is one of those
    [role=one|other]     the same for another member
    ?key, ?key|other     only where there is that member
"""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from schemalint.apis.python_objects import as_dict
from schemalint.findings import Path
from schemalint.schema.values import Json

Places = list[tuple[Path, Any]]


def find(value: Json, patterns: Iterable[str], prefix: str = "") -> Places:
    """The path and the value of each match. An SDK's object counts as the JSON that it stands for."""
    matches: Places = []
    for pattern in patterns:
        found: Places = [((), value)]
        for step in _steps(f"{prefix} {pattern}"):
            if not (found := _take(step, found)):
                break
        matches += found
    return matches


def values(value: Json, *patterns: str) -> list[Any]:
    return [each for _, each in find(value, patterns)]


def first(value: Json, *patterns: str) -> Any:
    return next(iter(values(value, *patterns)), None)


class _Step(NamedTuple):
    sign: str
    key: str
    words: list[str]


@cache
def _steps(pattern: str) -> list[_Step]:
    parts = [(text[0], *text.strip("[]?").rpartition("=")) for text in pattern.split()]
    return [_Step(sign, key or "type", words.split("|")) for sign, key, _, words in parts]


def _take(step: _Step, found: Places) -> Places:
    sign, key, words = step
    if sign == "*":
        lists = [(path, node) for path, node in found if isinstance(node, list | tuple)]
        return [((*path, index), item) for path, node in lists for index, item in enumerate(node)]
    nodes = [(path, node) for path, given in found if type(node := as_dict(given)) is dict]
    if sign == "[":
        return [(path, node) for path, node in nodes if node.get(key) in words]
    if sign == "?":
        return [(path, node) for path, node in nodes for word in words if node.get(word) is not None]
    return [((*path, word), node[word]) for path, node in nodes for word in words if node.get(word) is not None]
