"""A request's choice of tool, in each API's spelling."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from schemalint.findings import Path
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, Object

_PLACES: tuple[tuple[str, ...], ...] = (
    ("tool_choice",),
    ("function_call",),
    ("toolConfig", "toolChoice"),
    *(
        (*outer, config, calling)
        for outer in ((), ("config",))
        for config in ("toolConfig", "tool_config")
        for calling in ("functionCallingConfig", "function_calling_config")
    ),
)
_OUTERMOST = frozenset(path[0] for path in _PLACES)
_NAME_LISTS = ("allowedFunctionNames", "allowed_function_names")


class Choice(NamedTuple):
    path: Path
    kind: str
    """`auto`, `none`, `required` or `named`."""
    names: list[tuple[Path, str]]


def choices_in(request: Object) -> list[Choice]:
    choices = []
    for path in () if _OUTERMOST.isdisjoint(request) else _PLACES:
        taken, value = reach(request, path)
        if taken == path and value is not None:
            names = list(_names(value, path))
            choices.append(Choice(path, _kind(value, bool(names)), names))
    return choices


def _kind(value: Json, has_names: bool) -> str:
    if isinstance(value, dict):
        inner = value["allowed_tools"] if isinstance(value.get("allowed_tools"), dict) else value
        value = inner.get("mode") or ("named" if has_names else value.get("type") or next(iter(value), "auto"))
    word = str(getattr(value, "value", value)).lower()
    return "required" if word == "any" else word if word in ("none", "required", "named") else "auto"


def _names(value: Json, path: Path) -> Iterator[tuple[Path, str]]:
    if len(path) > 10 or not isinstance(value, dict | list):
        return
    for step, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, str) and (step == "name" or path[-1] in _NAME_LISTS):
            if isinstance(value, list) or value.get("type") in (None, "function", "tool"):
                yield (*path, step), item
        elif step != "custom":
            yield from _names(item, (*path, step))
