"""The fingerprint by which GitHub follows an alert. Its upload action warns of any value but its own."""

import re
from collections import Counter
from contextlib import suppress

_WINDOW, _BASE, _END = 100, 37, "\uffff"


class LineHashes:
    def __init__(self) -> None:
        self._files: dict[str, list[tuple[str, int]]] = {}

    def of(self, path: str, line: int) -> str | None:
        """A hash of the 100 UTF-16 units from the line's start, blanks aside, and its number among equal ones."""
        if path not in self._files:
            self._files[path] = []
            with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
                self._files[path] = _windows(file.read())
        if line > len(self._files[path]):
            return None
        (window, occurrence), value = self._files[path][line - 1], 0
        for unit in map(ord, window):
            value = value * _BASE + unit
        return f"{value % 2**64:x}:{occurrence}"


def _windows(text: str) -> list[tuple[str, int]]:
    units = re.sub("[\U00010000-\U0010ffff]", _as_surrogates, text.replace(" ", "").replace("\t", ""))
    padded = units + _END + "\0" * _WINDOW
    seen: Counter[str] = Counter()
    windows = []
    for start in (0, *(match.end() for match in re.finditer("\n", units))):
        seen[window := padded[start : start + _WINDOW]] += 1
        windows.append((window, seen[window]))
    return windows


def _as_surrogates(match: re.Match[str]) -> str:
    high, low = divmod(ord(match[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)
