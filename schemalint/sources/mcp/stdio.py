"""A server that runs as a child process."""

import atexit
import os
import shutil
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from schemalint.schema.values import Json, Object
from schemalint.sources.mcp.base import Oversized, lines_of
from schemalint.sources.processes import end_with_children

_POSIX_BASICS = "HOME LOGNAME PATH SHELL TERM USER"
_WINDOWS_BASICS = """APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA
PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE WINDIR"""


def basic_environment() -> dict[str, str]:
    """The variables that the MCP SDK hands to a server by default."""
    names = (_WINDOWS_BASICS if os.name == "nt" else _POSIX_BASICS).split()
    return {name: os.environ[name] for name in names if name in os.environ}


class StdioConnection:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str], folder: str | None = None) -> None:
        program = shutil.which(command[0], path=environment.get("PATH")) or command[0]  # on Windows, npx is npx.cmd
        self._process = subprocess.Popen(
            [program, *command[1:]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            cwd=folder,
            start_new_session=True,
        )
        atexit.register(self._end)  # in its own session, it does not get the user's Ctrl-C
        self._writing = threading.Lock()
        threading.Thread(target=self._end_orphans, daemon=True).start()

    def send(self, text: bytes, message: Object, schema: Json = None) -> None:
        assert self._process.stdin
        with self._writing, suppress(OSError, ValueError):  # that it has ended shows in `messages`
            self._process.stdin.write(text + b"\n")
            self._process.stdin.flush()

    def messages(self) -> Iterator[bytes | Oversized]:
        assert self._process.stdout
        with self._process.stdout as output:
            yield from lines_of(output)

    def close(self, patience: float = 0) -> None:
        # Closing waits for a write in progress, which only ends when the server does.
        threading.Thread(target=self._close_input, daemon=True).start()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        self._end()

    @property
    def ending(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            return f"exited with code {self._process.wait(0.5)}"
        return "closed its output"

    def _close_input(self) -> None:
        assert self._process.stdin
        with self._writing, suppress(OSError):
            self._process.stdin.close()

    def _end_orphans(self) -> None:
        """They would keep the server's output open."""
        self._process.wait()
        self._end()

    def _end(self) -> None:
        end_with_children(self._process)
        atexit.unregister(self._end)
