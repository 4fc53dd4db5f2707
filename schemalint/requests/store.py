"""A map of bounded size."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Store(Generic[Value]):
    """Forgets what was used longest ago. It can be shared between threads."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self._entries: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: Hashable) -> Value | None:
        return self.get_each([key])[0]

    def get_each(self, keys: Iterable[Hashable]) -> list[Value | None]:
        values = []
        with self._lock:
            for key in keys:
                if entry := self._entries.get(key):
                    self._entries.move_to_end(key)
                values.append(entry[0] if entry else None)
        return values

    def put(self, key: Hashable, value: Value, size: int) -> None:
        with self._lock:
            self._bytes -= self._entries.pop(key, (None, 0))[1]
            if size <= self.max_bytes:
                self._entries[key] = value, size
                self._bytes += size
            while self._bytes > self.max_bytes:
                self._bytes -= self._entries.popitem(last=False)[1][1]
