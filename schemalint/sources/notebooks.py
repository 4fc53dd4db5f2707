"""Jupyter notebooks, whose code cells are read as one Python module."""

import re
from bisect import bisect_right
from contextlib import suppress
from itertools import accumulate

from schemalint.apis.formats import TELLTALES
from schemalint.findings import Finding
from schemalint.schema.values import Json
from schemalint.sources.base import Spot, Unreadable
from schemalint.sources.json_text import JsonSource
from schemalint.sources.python_text import PythonSource, parsed

_MAGIC = r"(?m)^([ \t]*)(?:[\w, ]+=[ \t]*)?(?:%+[a-z]|![^=]|\?).*$"


class Notebook(PythonSource):
    def __init__(self, name: str, text: str) -> None:
        self._file = JsonSource(name, text)
        notebook = next(iter(self._file.documents), None)
        if not (isinstance(notebook, dict) and isinstance(notebook.get("cells"), list)):
            raise Unreadable(name, "it has no `cells`, so it is not a notebook of format 4")
        written = list(map(_code_of, notebook["cells"]))
        self._starts = [0, *accumulate(code.count("\n") + 1 for code in written)]
        readable = list(map(_as_python, written))
        super().__init__(
            name, "\n".join(code or "\n" * own.count("\n") for code, own in zip(readable, written, strict=True))
        )
        for start, code, own in zip(self._starts, readable, written, strict=False):
            if code is None and re.search(TELLTALES, own):
                self.spots.append(Spot(start + 1, 1, None))

    def placed(self, finding: Finding, position: tuple[int, int] | None) -> Finding:
        if position is None:
            return super().placed(finding, None)
        cell = bisect_right(self._starts, position[0] - 1)
        return Finding(*finding[:10], self.name, position[0] - self._starts[cell - 1], position[1], cell)

    def line_in_text(self, finding: Finding) -> int:
        return self._starts[(finding.cell or 1) - 1] + (finding.line or 1)

    def position_in_file(self, finding: Finding) -> tuple[int, int]:
        return self._file.locate(0, ("cells", (finding.cell or 1) - 1, "source", (finding.line or 1) - 1))

    def how_to_check(self) -> str:
        return "call schemalint.check(tools) in the notebook"


def _code_of(cell: Json) -> str:
    source = cell.get("source") if isinstance(cell, dict) and cell.get("cell_type") == "code" else ""
    text = "".join(map(str, source)) if isinstance(source, list) else source
    return re.sub(r"\r\n?", "\n", text) if isinstance(text, str) else ""


def _as_python(code: str) -> str | None:
    """A cell without its magics and shell commands; None if it is in another language, or broken."""
    for attempt in (code, re.sub(_MAGIC, r"\1pass", code)):
        with suppress(SyntaxError, ValueError, MemoryError):
            parsed(attempt)
            return attempt
    return None
