"""Unified diffs."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from schemalint.reports.run import printable


class _Matcher(SequenceMatcher[str]):
    """Compares only the stretches between lines that each side has once. On a whole file difflib is quadratic."""

    def __init__(self, before: list[str], after: list[str]) -> None:
        super().__init__()
        self._before, self._after = before, after

    def get_opcodes(self) -> list[Any]:
        before, after = self._before, self._after
        counts = Counter(before) + Counter(after + after)
        places = {line: index for index, line in enumerate(after)}
        anchors = [(i, places[line]) for i, line in enumerate(before) if counts[line] == 3 and line in places]
        codes: list[list[Any]] = []
        i = j = 0
        for next_i, next_j in [*anchors, (len(before), len(after))]:
            if next_j < j:
                continue
            for tag, a1, a2, b1, b2 in _opcodes(before[i:next_i], after[j:next_j]):
                if codes and codes[-1][0] == tag == "equal":
                    codes[-1][2], codes[-1][4] = i + a2, j + b2
                else:
                    codes.append([tag, i + a1, i + a2, j + b1, j + b2])
            i, j = next_i, next_j
        return codes


def _opcodes(before: list[str], after: list[str]) -> list[Any]:
    if before == after:
        return [("equal", 0, len(before), 0, len(after))] if before else []
    return SequenceMatcher(None, before, after).get_opcodes()


def render(name: str, before: str, after: str) -> Iterator[str]:
    old, new = (text.replace("\r\n", "\n").removesuffix("\n").split("\n") for text in (before, after))
    if old != new:
        yield from (f"{mark} {printable(name)}" for mark in ("---", "+++"))
    for hunk in _Matcher(old, new).get_grouped_opcodes():
        (_, i, _, j, _), (_, _, end_i, _, end_j) = hunk[0], hunk[-1]
        yield f"@@ -{i + 1},{end_i - i} +{j + 1},{end_j - j} @@"
        for tag, a1, a2, b1, b2 in hunk:
            sides = [(" ", old[a1:a2])] if tag == "equal" else [("-", old[a1:a2]), ("+", new[b1:b2])]
            yield from (mark + "\t".join(map(printable, line.split("\t"))) for mark, lines in sides for line in lines)
