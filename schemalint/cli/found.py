"""A set of tools, and where it is."""

from collections.abc import Callable
from typing import NamedTuple

from schemalint.apis.base import Tool
from schemalint.apis.outputs import Output
from schemalint.apis.toolset import ToolSet
from schemalint.checks.strictness import variant_for
from schemalint.findings import Finding, Path
from schemalint.schema.pointers import to_steps
from schemalint.schema.references import Files
from schemalint.sources import files
from schemalint.sources.base import Source, Spot
from schemalint.targets.target import Target

WORDING = ("description", "title")


class Found(NamedTuple):
    source: Source
    document: int
    tools: ToolSet
    registration: Callable[[str], tuple[Source, tuple[int, int]] | None] | None = None
    """For a live server, where the project's code registers a tool."""

    def located(self, finding: Finding, start: Path) -> Finding:
        if self.registration and finding.tool and (place := self.registration(finding.tool.removesuffix(" (output)"))):
            return place[0].placed(finding, place[1])._replace(server=self.source.name)
        return self.source.placed(finding, self.source.locate(self.document, self.path_of(finding, start)))

    def path_of(self, finding: Finding, start: Path) -> Path:
        return (*start, *to_steps(finding.pointer))

    def variant(self, tool: Tool, target: Target, strict: bool | None = None) -> Target:
        return variant_for(tool, target, self.tools.request, strict)

    def holes_in(self, tool: Tool) -> list[Path]:
        """The parts of a tool that are computed."""
        return self.source.unchecked(self.document, tool.schema_path if isinstance(tool, Output) else tool.path)

    def spot_of(self, tool: Tool) -> Spot | None:
        """For a tool whose schema is computed, in whole or in part."""
        holes = [hole for hole in self.holes_in(tool) if hole[-1] not in (*WORDING, "name")]
        is_named = isinstance(tool.name, str) and tool.name != "computed"
        position = self.source.locate(self.document, tool.path) if holes else None
        return Spot(*position, tool.label if is_named else None) if position else None

    @property
    def neighbours(self) -> Files | None:
        is_file = self.source.text and self.source.name != "<stdin>"
        return files.neighbours_of(self.source.name) if is_file else None


Read = tuple[Source, list[Found]]
