"""JSON Pointers (RFC 6901), and paths as tuples of steps."""

import re

from schemalint.findings import Path
from schemalint.schema.values import Json, show


def to_pointer(path: Path) -> str:
    pointer = ""
    for step in path:
        if type(step) is str and ("~" in step or "/" in step):
            step = step.replace("~", "~0").replace("/", "~1")
        pointer = f"{pointer}/{step}"
    return pointer


def to_steps(pointer: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def reach(value: Json, steps: Path | list[str]) -> tuple[Path, Json]:
    """Follow the steps as far as they exist. Returns the path taken and the value at its end."""
    taken: Path = ()
    for step in steps:
        if isinstance(value, dict):
            if step not in value:
                break
        elif isinstance(value, list | tuple) and re.fullmatch("[0-9]{1,9}", str(step)) and int(step) < len(value):
            step = int(step)
        else:
            break
        value = value[step]
        taken += (step,)
    return taken, value


def paths_by_id(root: Json, start: Path = ()) -> dict[int, Path]:
    """The path of every object in a value."""
    paths: dict[int, Path] = {}
    pending: list[tuple[Path, Json]] = [(start, root)] if isinstance(root, dict) else []
    for path, value in pending:
        paths[id(value)] = path
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            if type(item) is dict or type(item) is list:
                pending.append(((*path, step), item))
    return paths


def to_accessor(path: Path) -> str:
    """A path as a programmer, or a model, would write it: `order.items[0].size`."""
    text = ""
    for step in path:
        text += f".{step}" if isinstance(step, str) and step.isidentifier() else f"[{show(step, 80)}]"
    return text.removeprefix(".")
