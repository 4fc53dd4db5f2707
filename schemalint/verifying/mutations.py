"""Calls that differ from a valid one in one place, and ways to make a call smaller."""

from collections.abc import Callable, Iterator

from schemalint.findings import Path
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, copy

_REMOVE = object()


def wrong_values(call: Json) -> Iterator[Json]:
    for path in _slots(call):
        old = reach(call, path)[1]
        if isinstance(old, str):
            others: list[Json] = ["wrong", "", 7, "x" * 300]
        elif isinstance(old, int | float) and not isinstance(old, bool):
            others = ["wrong", old - 1, old + 1, 0, old + 0.5, -(10**9), 10**9]
        else:
            others = ["wrong", 7, *([old * 2, old * 30, []] if isinstance(old, list) else [not old])]
        yield from (_with(call, path, other) for other in [*others, _REMOVE])


def stray_keys(call: Json) -> Iterator[Json]:
    for path in [(), *_slots(call)]:
        if isinstance(reach(call, path)[1], dict):
            yield _with(call, (*path, "unexpected"), 7)


def shrunk(call: Json, still_holds: Callable[[Json], bool]) -> Json:
    """A call without the parts that the condition can do without."""
    for path in _slots(call):
        taken, value = reach(call, path)
        if taken == path:
            simpler: list[Json] = [_REMOVE, *(["a"] if isinstance(value, str) and value != "wrong" else [])]
            call = next((smaller for each in simpler if still_holds(smaller := _with(call, path, each))), call)
    return call


def _slots(value: Json) -> list[Path]:
    """Every place inside a value, the shallow ones first."""
    paths: list[Path] = [()]
    for path in paths:
        inner = reach(value, path)[1]
        if isinstance(inner, dict | list) and len(paths) < 200:
            paths += [(*path, step) for step in (inner if isinstance(inner, dict) else range(len(inner)))]
    return paths[1:]


def _with(call: Json, path: Path, value: Json) -> Json:
    changed = copy(call)
    holder = reach(changed, path[:-1])[1]
    if value is _REMOVE:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return changed
