"""The way from the commands' input options to tools and targets."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from schemalint.apis.base import Tool
from schemalint.apis.toolset import ToolSet
from schemalint.cli import config
from schemalint.cli.found import Found, Read
from schemalint.cli.output import complain, progress
from schemalint.errors import InvalidInput, UnknownModel
from schemalint.sources import files, sifting
from schemalint.sources.base import MAX_FILE_BYTES, Source, Spot, Unreadable
from schemalint.targets.catalog import DEFAULT_MODELS
from schemalint.targets.target import Target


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
        runs: bool = False,
        python: str | None = None,
        strict: bool = False,
    ) -> None:
        self.config = config.load(config_path)
        self.models = list(dict.fromkeys(models or self.config.models))
        self.reason = "" if models or not self.models else "the configured models"
        self.paths = list(paths) or ([] if imports or commands or urls or client_configs else ["."])
        self.strict = strict or None
        self.unreadable: list[Unreadable] = []
        self.unchecked: list[tuple[Source, list[Spot]]] = []
        """The definitions that were spotted and not read."""
        self.skipped = self.skipped_tests = 0
        self.names: list[str] = []
        """Every file that was read, with tools or without."""
        self.registering: list[Source] = []
        """The code that findings on a live server can land in."""
        self._discover, self._imports, self._timeout = discover, imports, timeout
        self._runs, self._python = runs, python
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
            key = (target.name, *target.facts, target.variant("strict").name)
            shared.setdefault(key, (target, []))[1].append(model)
        return dict(shared.values())

    def targets_for(self, tools: ToolSet) -> dict[Target, list[str]]:
        return self.targets(self.models_for(tools)[0])

    def each_source(self) -> Iterator[list[Found]]:
        """The tools of each source that has some. What cannot be read is recorded, and the rest goes on."""
        read: Iterator[Read] | list[Read] = self._read(self._files())
        if self._runs:
            from schemalint.cli.running import after_running

            read, failures = after_running(list(read), self._python, self._timeout)
            self.unreadable += failures
        served = self._served(read := list(read)) if self.servers else []
        spotted, in_snapshots = [], set()
        for source, sets in read:
            spotted += [source] if source.spots else []
            if source.name.endswith(".snap"):  # a project's tests keep it equal to what the code makes
                in_snapshots |= {tool.label for found in sets for tool in found.tools.tools}
            if sets:
                yield sets
        for source in spotted:
            if spots := [spot for spot in source.spots if not (spot.name and spot.name in in_snapshots)]:
                self.unchecked.append((source, spots))
        for reference in self._imports:
            from schemalint.sources.objects import imported

            try:
                yield _named(imported(reference))[1]
            except Unreadable as error:
                self.unreadable.append(error)
        yield from ([found] for found in served)

    def whole_tools(self, found: Found, tools: Sequence[Tool]) -> Iterator[Tool]:
        """For the commands that need all of a schema. A tool that is partly computed counts as not checked."""
        for tool in tools:
            if spot := found.spot_of(tool):
                self.unchecked.append((found.source, [spot]))
            elif tool not in found.tools.repeats:
                yield tool

    def only_source(self) -> list[Found]:
        sources = list(self.each_source())
        if self.unreadable:
            raise self.unreadable[0]
        for source, spots in self.unchecked if not sources else ():
            raise InvalidInput(
                f"{source.name}:{spots[0].line}: these tools are made at run time. Use --import or --mcp."
            )
        if len(sources) != 1:
            raise InvalidInput(f"This command takes one source of tools, and there are {len(sources)}.")
        return sources[0]

    def finish(self, tools: int) -> None:
        """Exit with 2 if part of the job could not be done."""
        for error in self.unreadable:
            complain(str(error))
        if not tools and not self.unreadable and not self._discover:
            nothing = "No tool was found. In a folder, a bare schema counts only if `include` names it."
            complain("No tool could be checked." if self.unchecked else nothing)
        if self.unreadable or not (tools or self._discover):
            sys.exit(2)

    def _files(self) -> dict[str, bool]:
        """Each file, and whether the user has named it."""
        chosen: dict[str, bool] = {}
        for path in self.paths:
            if os.path.isdir(path):
                from schemalint.sources.folders import files_in

                start = len(os.path.normpath(path)) + 1 if os.path.normpath(path) != "." else 0
                for each in files_in(path, self.config.excludes):
                    if self._is_wanted(each, each[start:], each.lower().endswith(files.SUFFIXES)):
                        chosen.setdefault(each, False)
            elif not self._discover or path == "-":
                chosen[os.path.normpath(path)] = True
            elif not self.config.excludes(path):
                is_readable = path.lower().endswith(files.SUFFIXES) or sifting.starts_as_json(path)
                if self._is_wanted(path, os.path.relpath(path), is_readable):
                    chosen.setdefault(os.path.normpath(path), False)
        return chosen

    def _is_wanted(self, path: str, below_start: str, is_readable: bool) -> bool:
        if self.config.includes(path):
            return True
        is_test = is_readable and sifting.is_test_code(below_start)
        self.skipped_tests += is_test
        return is_readable and not is_test

    def _read(self, paths: Mapping[str, bool]) -> Iterator[Read]:
        for path, is_named in progress(list(paths.items()), "files"):
            try:
                read = self._file(path, is_named)
            except Unreadable as error:
                self.unreadable.append(error)
                continue
            if read and (read[1] or read[0].spots):
                yield read
            else:
                self.skipped += 1

    def _file(self, path: str, is_named: bool) -> Read | None:
        name = "<stdin>" if path == "-" else path
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if path == "-" else files.read_bytes(path)
        if len(data) > MAX_FILE_BYTES:
            raise Unreadable(name, f"the input is larger than {MAX_FILE_BYTES >> 20} MiB")
        self.names.append(name)
        if is_named:
            return _named(files.parse(name, data))
        if self.config.includes(path):
            return _with_sets(source := files.parse(name, data), sifting.sets_in(source, takes_schemas=True))
        return _with_sets(*read) if (read := sifting.read_if_any(name, data)) else None

    def _served(self, read: list[Read]) -> list[Found]:
        """The tools of the live servers. Spots in the code that they account for are no longer unchecked."""
        from schemalint.cli.registrations import Registrations

        assert self.servers
        code = read if self.paths or not self.servers.may_be_own else _code_in_project(self.config)
        registrations = Registrations((source for source, _ in code), (found for _, sets in code for found in sets))
        self.registering = [source for source, _ in code]
        served = []
        for outcome in self.servers.listings(self._timeout):
            if isinstance(outcome, Unreadable):
                self.unreadable.append(outcome)
            elif outcome[1].tools or outcome[1].others:
                served.append(Found(outcome[0], 0, outcome[1], registrations.of))
            else:
                self.skipped += 1
        names = [str(tool.name) for found in served for tool in found.tools.tools]
        for source, sets in read:
            source.spots = registrations.uncovered(source, source.spots, names)
            for found in sets:
                found.tools.drop([tool for tool in found.tools.tools if tool.name in names and found.spot_of(tool)])
        return served


def _with_sets(source: Source, sets: sifting.Sets) -> Read:
    return source, [Found(source, *each) for each in sets]


def _named(source: Source) -> Read:
    read = _with_sets(source, sifting.sets_in(source, takes_schemas=True))
    if not (read[1] or source.spots):
        is_foreign = source.name.lower().endswith(files.OTHER_CODE_SUFFIXES)
        raise Unreadable(source.name, f"no tool or schema was found in it{'; for a server, use --mcp' * is_foreign}")
    return read


def _code_in_project(settings: config.Config) -> list[Read]:
    """Read only to find lines in, so what cannot be read does not matter."""
    from schemalint.sources.folders import files_in

    code = []
    for path in files_in(".", settings.excludes) if files.is_project(".") else ():
        if path.lower().endswith(files.CODE_SUFFIXES) and not sifting.is_test_code(path):
            with suppress(Unreadable):
                code += [_with_sets(*read)] if (read := sifting.read_if_any(path, files.read_bytes(path))) else []
    return code
