"""What the commands share: their input options, and the way from those to tools and targets."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from schemalint.apis.base import Tool
from schemalint.apis.discovery import is_schema, schema_set, search
from schemalint.apis.formats import SCHEMA_FIELDS, TELLTALES, WRAPPERS
from schemalint.apis.outputs import OUTPUT_TELLTALE
from schemalint.apis.toolset import ToolSet
from schemalint.checks.strictness import variant_for
from schemalint.cli import config
from schemalint.cli.output import complain, progress, say
from schemalint.errors import InvalidInput, LimitExceeded, UnknownModel
from schemalint.findings import Finding, Path
from schemalint.reports.run import printable
from schemalint.schema.pointers import to_steps
from schemalint.schema.references import Files
from schemalint.schema.repair import is_parameter_map
from schemalint.sources import files
from schemalint.sources.base import MAX_FILE_BYTES, Source, Unreadable
from schemalint.targets.catalog import DEFAULT_MODELS
from schemalint.targets.target import Target

_MAY_HOLD_TOOLS = "|".join([*sorted(SCHEMA_FIELDS | WRAPPERS), OUTPUT_TELLTALE])


class Found(NamedTuple):
    """A set of tools, and where it is."""

    source: Source
    document: int
    tools: ToolSet

    def located(self, finding: Finding, start: Path) -> Finding:
        position = self.source.locate(self.document, self.path_of(finding, start)) or (None, None)
        return Finding(*finding[:10], self.source.name, *position)

    def path_of(self, finding: Finding, start: Path) -> Path:
        return (*start, *to_steps(finding.pointer))

    def variant(self, tool: Tool, target: Target) -> Target:
        return variant_for(tool, target, self.tools.request)

    def whole(self, tools: Sequence[Tool]) -> Iterator[Tool]:
        """For the commands that need all of a schema. Each tool that is passed over is named."""
        for tool in tools:
            holes = self.source.unchecked(self.document, tool.schema_path)
            if any(hole[-1] not in ("description", "title") for hole in holes):
                say(
                    [printable(f"Left out {tool.label} in {self.source.name}: it is computed; use --import.")],
                    sys.stderr,
                )
            elif tool not in self.tools.repeats:
                yield tool

    @property
    def neighbours(self) -> Files | None:
        is_file = self.source.text and self.source.name != "<stdin>"
        return files.neighbours_of(self.source.name) if is_file else None


class Inputs:
    def __init__(
        self,
        paths: Sequence[str],
        models: Sequence[str],
        imports: Sequence[str],
        commands: Sequence[str],
        urls: Sequence[str],
        client_configs: Sequence[str],
        variables: Mapping[str, str],
        headers: Mapping[str, str],
        timeout: float,
        config_path: str | None,
        discover: bool = False,
    ) -> None:
        self.config = config.load(config_path)
        self.models = list(dict.fromkeys(models or self.config.models))
        self.reason = "" if models or not self.models else "the configured models"
        self.paths = list(paths) or ([] if imports or commands or urls or client_configs else ["."])
        self.unreadable: list[Unreadable] = []
        self.skipped = 0
        self.names: list[str] = []
        """Every file that was read, with tools or without."""
        self._discover = discover
        self._live = [partial(_imported, each) for each in imports]
        self._timeout = timeout
        self.servers = None
        if commands or urls or client_configs:
            from schemalint.cli.servers import Servers

            self.servers = Servers(commands, urls, client_configs, variables, headers)
        for model in self.models:
            self.config.catalog.resolve(model)

    def models_for(self, tools: ToolSet) -> tuple[Sequence[str], str]:
        """The models to check a set for, and why those."""
        if self.models:
            return self.models, self.reason
        if tools.model is None:
            return DEFAULT_MODELS, "the default models"
        try:
            self.config.catalog.resolve(tools.model)
        except UnknownModel as error:
            raise UnknownModel(f"{error} Pass -m, or set `models` or `aliases` in the configuration.") from None
        return [tools.model], "the request's own model"

    def targets(self, models: Sequence[str]) -> dict[Target, list[str]]:
        """Models that share their rules share an entry."""
        shared: dict[object, tuple[Target, list[str]]] = {}
        for model in models:
            target = self.config.catalog.resolve(model)
            shared.setdefault((target.name, *target.facts, target.variant("strict").name), (target, []))[1].append(
                model
            )
        return dict(shared.values())

    def targets_for(self, tools: ToolSet) -> dict[Target, list[str]]:
        return self.targets(self.models_for(tools)[0])

    def each_source(self) -> Iterator[list[Found]]:
        """The tools of each source that has some. What cannot be read is recorded, and the rest goes on."""
        loaders = [partial(self._file, *each) for each in self._files().items()]
        loaders += [partial(self._tools_in_live, load) for load in self._live]
        for load in progress(loaders, "files"):
            try:
                if found := load():
                    yield found
                else:
                    self.skipped += 1
            except Unreadable as error:
                self.unreadable.append(error)
        for outcome in self.servers.listings(self._timeout) if self.servers else ():
            if isinstance(outcome, Unreadable):
                self.unreadable.append(outcome)
            elif outcome[1].tools or outcome[1].others:
                yield [Found(outcome[0], 0, outcome[1])]
            else:
                self.skipped += 1

    def only_source(self) -> list[Found]:
        sources = list(self.each_source())
        if self.unreadable:
            raise self.unreadable[0]
        if len(sources) != 1:
            raise InvalidInput(f"This command takes one source of tools, and there are {len(sources)}.")
        return sources[0]

    def finish(self, tools: int) -> None:
        """Exit with 2 if part of the job could not be done."""
        for error in self.unreadable:
            complain(str(error))
        if not tools and not self.unreadable and not self._discover:
            complain("No tool was found. In a folder, a bare schema counts only if `include` names it.")
        if self.unreadable or not (tools or self._discover):
            sys.exit(2)

    def _files(self) -> dict[str, bool]:
        """Each file, and whether it is known to hold tools."""
        chosen: dict[str, bool] = {}
        for path in self.paths:
            if os.path.isdir(path):
                from schemalint.sources.folders import files_in

                for each in files_in(path, self.config.excludes):
                    if self.config.includes(each) or each.lower().endswith(files.SUFFIXES):
                        chosen.setdefault(each, False)
            elif not self._discover or path == "-":
                chosen[os.path.normpath(path)] = True
            elif not self.config.excludes(path):
                chosen.setdefault(os.path.normpath(path), False)
        return chosen

    def _file(self, path: str, is_named: bool) -> list[Found]:
        name = "<stdin>" if path == "-" else path
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if path == "-" else files.read_bytes(path)
        if len(data) > MAX_FILE_BYTES:
            raise Unreadable(name, f"the input is larger than {MAX_FILE_BYTES >> 20} MiB")
        self.names.append(name)
        counts = is_named or self.config.includes(path)
        text = "" if counts else data.decode(json.detect_encoding(data), errors="replace")
        if not counts and not re.search(_MAY_HOLD_TOOLS, text):
            return []
        try:
            return _tools_in(files.parse(name, data), takes_schemas=counts, needs_tools=is_named)
        except Unreadable:
            if counts or re.search(TELLTALES, text):
                raise
            return []

    def _tools_in_live(self, load: Callable[[], Source]) -> list[Found]:
        return _tools_in(load(), takes_schemas=True, needs_tools=True)


def _tools_in(source: Source, takes_schemas: bool, needs_tools: bool) -> list[Found]:
    try:
        found = [Found(source, index, each) for index, doc in enumerate(source.documents) for each in search(doc)]
    except LimitExceeded as error:
        raise Unreadable(source.name, str(error)) from None
    if takes_schemas and not (found and source.name.endswith(".py")):
        holders = {each.document for each in found}
        for index, document in enumerate(source.documents):
            if index not in holders and (is_schema(document) or is_parameter_map(document)):
                found.append(Found(source, index, schema_set(document)))
    if needs_tools and not found:
        raise Unreadable(source.name, "no tool or schema was found in it")
    return found


def _imported(reference: str) -> Source:
    from schemalint.sources.objects import imported

    return imported(reference)
