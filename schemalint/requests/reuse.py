"""Keeps the work of `prepare`, since an agent sends the same tools on every turn."""

import marshal
import threading
from collections import OrderedDict
from typing import Any, NamedTuple

from schemalint.apis.toolset import ToolSet
from schemalint.checks.limits import SizeLimit
from schemalint.requests.editing import assembled
from schemalint.requests.outgoing import Outgoing, Settings
from schemalint.schema.values import Json
from schemalint.targets.target import Target

MAX_BYTES = 64 * 2**20
# What an entry takes in memory, by measurement: a part for itself, for each tool and for each byte of their text.
_PER_ENTRY, _PER_TOOL, _PER_BYTE = 4000, 3000, 20


class _Entry(NamedTuple):
    outgoing: Outgoing
    result: bytes
    size: int


class _Store:
    """Forgets what was used longest ago."""

    def __init__(self) -> None:
        self._entries: OrderedDict[object, _Entry] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, key: object) -> _Entry | None:
        with self._lock:
            if entry := self._entries.get(key):
                self._entries.move_to_end(key)
            return entry

    def add(self, key: object, entry: _Entry) -> None:
        with self._lock:
            if entry.size <= MAX_BYTES and key not in self._entries:
                self._entries[key] = entry
                self._size += entry.size
            while self._size > MAX_BYTES:
                self._size -= self._entries.popitem(last=False)[1].size


_STORE = _Store()


def prepared_tools(tools: Json, target: Target, settings: Settings) -> tuple[Outgoing, tuple[Json, list[Any]]]:
    """The work on a list or request, and what `assembled` makes of it, which is the caller's to change."""
    content = _as_bytes(tools)
    key = (content, target, settings)
    if content and (entry := _STORE.get(key)):
        return entry.outgoing, marshal.loads(entry.result)
    if content:
        private = marshal.loads(content)
        outgoing = Outgoing(ToolSet.of(private), target, settings)
        # marshal takes any buffer for bytes, numpy's scalars included. What is past a limit is too large to compare.
        if not any(found[0].rule == SizeLimit.name for _, found in outgoing.unusable) and private == tools:
            made = assembled(outgoing, private)
            result = marshal.dumps(made)
            size = _PER_ENTRY + _PER_TOOL * len(outgoing.given.tools) + _PER_BYTE * (len(content) + len(result))
            _STORE.add(key, _Entry(outgoing, result, size))
            return outgoing, made
    outgoing = Outgoing(ToolSet.of(tools), target, settings)
    return outgoing, assembled(outgoing, tools)


def _as_bytes(tools: Json) -> bytes | None:
    """The whole content, with its order and types; None if it holds objects, which can change unseen."""
    try:
        return marshal.dumps(tools)
    except ValueError:
        return None
