"""What every source of tools provides."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from schemalint.errors import InvalidInput
from schemalint.findings import Finding, Path
from schemalint.schema.values import Json

MAX_FILE_BYTES = 256 * 2**20
MAX_VALUES = 2_000_000
"""Values that aliases or names may expand to."""


class Unreadable(InvalidInput):
    """A source cannot be read or parsed."""

    def __init__(self, name: str, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(f"{':'.join(str(part) for part in (name, line, column) if part)}: {cause}")
        self.name = name
        self.cause = cause
        self.line = line
        self.column = column


class Spot(NamedTuple):
    """A definition in code that cannot be read without running it."""

    line: int
    column: int
    name: str | None
    """The tool's, if the code shows it."""
    symbol: str | None = None
    """The function, class or variable of the module that holds it."""
    output_key: str | None = None
    """For an output schema, the argument that it is passed as."""
    is_plain: bool = False
    """Whether the function or class is itself given as the tool, so that no framework's object stands for it."""


class Source:
    """Documents with a name. A subclass that parses text also knows where each value is."""

    is_code = False
    is_server = False
    """Whether it is the code of an MCP server."""

    def __init__(self, name: str, documents: list[Json], text: str = "") -> None:
        self.name = name
        self.documents = documents
        self.text = text
        self.spots: list[Spot] = []
        self.former_name: str | None = None
        """What baselines of version 0.1.0 call it."""
        self.repeated_keys: list[tuple[str, int, int]] = []
        """Keys written twice with one value, which is harmless; each with its line and column."""

    def locate(self, document: int, path: Path) -> tuple[int, int] | None:
        """The line and column, from 1, of a member's key; or of the nearest place on the way to it."""
        return None

    def placed(self, finding: Finding, position: tuple[int, int] | None) -> Finding:
        """The finding at a position in `text`."""
        return Finding(*finding[:10], self.name, *position or ())

    def line_in_text(self, finding: Finding) -> int:
        return finding.line or 1

    def position_in_file(self, finding: Finding) -> tuple[int, int]:
        return finding.line or 1, finding.column or 1

    def advice(self, finding: Finding) -> str | None:
        """What to do about a finding, in the terms of this source."""
        return None

    def how_to_check(self) -> str:
        """For what cannot be read here."""
        return ""

    def unchecked(self, document: int, path: Path) -> list[Path]:
        """The parts, within a tool, that could not be read."""
        return []

    def is_artefact(self, document: int, path: Path, finding: Finding) -> bool:
        """Whether a finding may be due only to a part that could not be read."""
        return False

    @cached_property
    def _line_starts(self) -> list[int]:
        if "\r" in self.text:
            return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text))]
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n")[:-1])]

    def position_of(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def excerpt(self, line: int, start: int, stop: int) -> str:
        """Some columns of a line, counted from 0. A minified file is one very long line."""
        begin = self._line_starts[min(line, len(self._line_starts)) - 1]
        end = self._line_starts[line] if line < len(self._line_starts) else len(self.text)
        return self.text[begin + start : min(begin + stop, end)].rstrip("\r\n")
