"""The live MCP servers that a command is pointed at."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from multiprocessing.pool import ThreadPool

from schemalint.apis.toolset import ToolSet
from schemalint.cli.output import json_text
from schemalint.errors import InvalidInput
from schemalint.reports.run import Run, printable
from schemalint.sources.base import Unreadable
from schemalint.sources.mcp.configuration import Entry, entries_in
from schemalint.sources.mcp.listing import Listing, listed
from schemalint.sources.mcp.servers import server_at, server_run_by
from schemalint.sources.mcp.stdio import basic_environment

_AT_ONCE = 16


class Servers:
    def __init__(
        self,
        commands: Sequence[str],
        urls: Sequence[str],
        client_configs: Sequence[str],
        variables: Mapping[str, str],
        headers: Mapping[str, str],
    ) -> None:
        self._variables = variables
        self._given = [server_run_by(line, {**basic_environment(), **variables}) for line in commands]
        self.may_be_own = bool(commands or urls)
        """Whether a server was named on its own, and so may be the project's."""
        self._given += [server_at(url, headers) for url in urls]
        self._entries = [entry for path in client_configs for entry in entries_in(path)]
        self._named: dict[str, Entry] = {}

    def listings(self, seconds: float) -> Iterator[tuple[Listing, ToolSet] | Unreadable]:
        jobs: list[Callable[[], Listing]] = [partial(listed, server, seconds) for server in self._given]
        jobs += [partial(self._listed, entry, seconds) for entry in self._entries]
        with ThreadPool(min(len(jobs), _AT_ONCE) or 1) as pool:  # unlike an executor, it does not hold up an interrupt
            outcomes = pool.map(_outcome, jobs, chunksize=1)
        owners: dict[tuple[str, str], str] = {}
        names: list[str] = []
        for outcome, entry in zip(outcomes, [*[None] * len(self._given), *self._entries], strict=True):
            if isinstance(outcome, Unreadable):
                yield outcome
                continue
            names.append(outcome.name)
            outcome.name += f" #{names.count(outcome.name)}" if names.count(outcome.name) > 1 else ""
            tools = ToolSet.of_listing(outcome.documents[0]["tools"])
            if entry:
                self._named[outcome.name] = entry
                first = {str(t.name): owners.setdefault((entry.path, str(t.name)), outcome.name) for t in tools.tools}
                tools.rivals = {name: owner for name, owner in first.items() if owner != outcome.name}
            yield outcome, tools

    def _listed(self, entry: Entry, seconds: float) -> Listing:
        try:
            server = entry.server(self._variables)
        except InvalidInput as error:
            raise Unreadable(f"mcp:{entry.name}", str(error)) from None
        return listed(server, seconds)

    def advice(self, run: Run) -> Iterator[str]:
        """For each configured server that has errors, the entry that puts the proxy in front of it."""
        for name, entry in self._named.items():
            errors = [f for f in run.findings if (f.server or f.file) == name and f.severity == "error"]
            if models := list(dict.fromkeys(model for f in errors for model in run.targets[f.target] or [f.target])):
                yield ""
                yield printable(f'To mend {entry.name}, put this in {entry.path}, with your own values for any "...":')
                members = [f"{_one_line(key)}: {_one_line(value)}" for key, value in entry.behind_proxy(models).items()]
                yield f"  {_one_line(entry.name)}: {{"
                yield from (f"    {member}{',' * (member is not members[-1])}" for member in members)
                yield "  }"


def _one_line(value: object) -> str:
    return printable(json_text(value, None).rstrip())


def _outcome(job: Callable[[], Listing]) -> Listing | Unreadable:
    try:
        return job()
    except Unreadable as error:
        return error
