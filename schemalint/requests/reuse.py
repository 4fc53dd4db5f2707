"""Keeps the work of `prepare`, since an agent sends the same tools on every turn."""

import marshal
from typing import Any

from schemalint.apis.toolset import ToolSet
from schemalint.checks.limits import SizeLimit
from schemalint.requests.assembling import assembled
from schemalint.requests.outgoing import Outgoing, Settings
from schemalint.requests.store import Store
from schemalint.schema.values import Json
from schemalint.targets.target import Target

# What an entry takes in memory, by measurement: a part for itself, for each tool and for each byte of their text.
_PER_ENTRY, _PER_TOOL, _PER_BYTE = 4000, 3000, 20
_STORE: Store[tuple[Outgoing, bytes]] = Store(64 * 2**20)


def prepared_tools(tools: Json, target: Target, settings: Settings) -> tuple[Outgoing, tuple[Json, list[Any]]]:
    """The work on a list or request, and what `assembled` makes of it, which is the caller's to change."""
    content = _as_bytes(tools)
    key = (content, target, settings)
    if content and (entry := _STORE.get(key)):
        return entry[0], marshal.loads(entry[1])
    if content:
        private = marshal.loads(content)
        outgoing = Outgoing(ToolSet.of(private), target, settings)
        # marshal takes any buffer for bytes, numpy's scalars included. What is past a limit is too large to compare.
        if not any(found[0].rule == SizeLimit.name for _, found in outgoing.unusable) and private == tools:
            made = assembled(outgoing, private)
            result = marshal.dumps(made)
            size = _PER_ENTRY + _PER_TOOL * len(outgoing.given.tools) + _PER_BYTE * (len(content) + len(result))
            _STORE.put(key, (outgoing, result), size)
            return outgoing, made
    outgoing = Outgoing(ToolSet.of(tools), target, settings)
    return outgoing, assembled(outgoing, tools)


def _as_bytes(tools: Json) -> bytes | None:
    """The whole content, with its order and types; None if it holds objects, which can change unseen."""
    try:
        return marshal.dumps(tools)
    except ValueError:
        return None
