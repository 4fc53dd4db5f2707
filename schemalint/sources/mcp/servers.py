"""How a server is reached, and what it is called in reports."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from schemalint.errors import InvalidInput
from schemalint.sources.mcp.base import Connection
from schemalint.sources.mcp.stdio import StdioConnection

_SCRIPTS = (".py", ".js", ".mjs", ".ts")
_RUNNERS = r"(npx|npm|pnpm|yarn|bunx?|deno|node|uvx?|pipx|poetry|python[\d.]*|docker|podman|go)(\.exe|\.cmd)?"
_SUBCOMMANDS = ("run", "exec", "tool", "dlx", "x", "python")
_OPTIONS_WITH_A_VALUE = """-c -e -p -v --directory --env --env-file --eval --from --index --mount --name --network
--package --project --python --volume --with""".split()


class Server(NamedTuple):
    """It has a command or a URL."""

    name: str
    """Fit for reports, which the address and the arguments are not: they may hold a token."""
    command: Sequence[str] = ()
    environment: Mapping[str, str] = {}
    folder: str | None = None
    url: str = ""
    headers: Mapping[str, str] = {}
    former_name: str | None = None
    """What baselines of version 0.1.0 call it."""
    is_named_vaguely: bool = False
    """Whether other servers may well have the same name."""

    def connect(self) -> Connection:
        if self.url:
            from schemalint.sources.mcp.http import HttpConnection

            return HttpConnection(self.url, self.headers)
        try:
            return StdioConnection(self.command, self.environment, self.folder)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InvalidInput(f"{os.path.basename(self.command[0])} cannot be started: {cause}") from None


def server_at(url: str, headers: Mapping[str, str]) -> Server:
    return Server(f"mcp:{url.partition('?')[0].rpartition('@')[2]}", url=url, headers=headers)


def server_run_by(line: str, environment: Mapping[str, str]) -> Server:
    try:
        words = [word.strip('"') for word in shlex.split(line, posix=False)] if os.name == "nt" else shlex.split(line)
    except ValueError as error:
        raise InvalidInput(f"The command of --mcp cannot be read: {str(error).lower()}.") from None
    if not words:
        raise InvalidInput("--mcp needs a command.")
    program = os.path.basename(words[0])
    if script := next((word for word in words[1:] if word.endswith(_SCRIPTS)), None):
        is_outside = os.path.relpath(script).startswith("..")
        name = os.path.basename(script) if is_outside else os.path.relpath(script).replace(os.sep, "/")
        former = f"mcp:{os.path.basename(script)}"
        return Server(f"mcp:{name}", words, environment, former_name=former, is_named_vaguely=is_outside)
    package = _package_in(words) if re.fullmatch(_RUNNERS, program) else None
    return Server(
        f"mcp:{package or program}", words, environment, former_name=f"mcp:{program}", is_named_vaguely=not package
    )


def _package_in(words: Sequence[str]) -> str | None:
    """The module, package or image that a runner such as npx is told to start, without its version."""
    for before, word in pairwise(words):
        if not (word.startswith("-") or word in _SUBCOMMANDS or before in _OPTIONS_WITH_A_VALUE):
            match = re.match(r"(@?[\w./-]+)($|@[\w.^~-]+$|==|:[\w.-]+$)", word)
            return match[1] if match else None
    return None
