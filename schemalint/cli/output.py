"""Terminals, pipes and output files."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any, TypeVar

import click

from schemalint.errors import InvalidInput
from schemalint.reports.check_text import Paint
from schemalint.reports.run import printable
from schemalint.schema.values import Json
from schemalint.sources.files import write_atomically

Item = TypeVar("Item")
_STYLES: dict[str, dict[str, Any]] = {
    "error": {"fg": "red", "bold": True},
    "warning": {"fg": "yellow", "bold": True},
    "note": {"fg": "blue", "bold": True},
    "fine": {"fg": "green"},
    "strong": {"bold": True},
    "faint": {"dim": True},
}


def no_paint(text: str, role: str) -> str:
    return text


def painter(stream: IO[str]) -> Paint:
    is_wanted = os.environ.get("FORCE_COLOR") or (stream.isatty() and os.environ.get("TERM") != "dumb")
    if os.environ.get("NO_COLOR") or not is_wanted:
        return no_paint
    return lambda text, role: click.style(text, **_STYLES[role])


def width() -> int:
    if os.environ.get("COLUMNS", "").isdecimal():
        return int(os.environ["COLUMNS"])
    return (os.get_terminal_size(sys.stdout.fileno()).columns if sys.stdout.isatty() else 0) or 120


def say(lines: Iterable[str], stream: IO[str] | None = None) -> None:
    """Lines for people, in whatever encoding their terminal has."""
    stream = stream or sys.stdout
    encoding = getattr(stream, "encoding", None) or "utf-8"
    write("".join(f"{line}\n" for line in lines).encode(encoding, errors="backslashreplace"), stream)


def write(data: bytes, stream: Any = None) -> None:
    stream = stream or sys.stdout
    try:
        stream.flush()
        stream.buffer.write(data)
        stream.buffer.flush()
    except BrokenPipeError:  # the reader has seen enough; the exit code still has to be right
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def complain(message: str, severity: str = "error") -> None:
    lead = painter(sys.stderr)(f"{severity}:", severity)
    say((f"{lead} {printable(line)}" for line in message.split("\n")), sys.stderr)


def utf8(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # which spells a lone surrogate as JSON does


def json_text(value: Json, indent: int | None = 2) -> str:
    try:
        text = json.dumps(value, indent=indent, ensure_ascii=False, allow_nan=False)
    except (ValueError, TypeError):
        raise InvalidInput("The input holds a value that JSON cannot carry, such as NaN.") from None
    if text.isascii():
        return text + "\n"
    import re

    return re.sub("[\x7f-\x9f]", lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def deliver(text: str, path: str | None, inputs: Sequence[str]) -> None:
    """To standard output, or to a file that is not one of the inputs."""
    if path is None or path == "-":
        return write(utf8(text))
    refuse_own_input(path, inputs)
    try:
        return write_atomically(path, utf8(text))
    except OSError as error:
        raise InvalidInput(f"{path}: {error.strerror}") from None


def refuse_own_input(path: str, inputs: Sequence[str]) -> None:
    if os.path.isfile(path):
        written = os.stat(path)
        is_stdin = "<stdin>" in inputs and hasattr(sys.stdin, "buffer") and _is_stdin(written)
        if is_stdin or any(os.path.exists(name) and os.path.samestat(os.stat(name), written) for name in inputs):
            raise InvalidInput(f"{path} is an input, and the output may lose things. Write to another file.")


def _is_stdin(status: os.stat_result) -> bool:
    try:
        return os.path.samestat(os.fstat(sys.stdin.fileno()), status)
    except OSError:
        return False


def progress(items: Sequence[Item], noun: str) -> Iterator[Item]:
    """Count along on a terminal, once a run has taken more than a moment."""
    if not sys.stderr.isatty():
        yield from items
        return
    due, was_shown = time.monotonic() + 0.5, False
    for index, item in enumerate(items):
        if time.monotonic() > due:
            due, was_shown = time.monotonic() + 0.1, True
            write(f"\r{index:,} of {len(items):,} {noun}".encode(), sys.stderr)
        yield item
    if was_shown:
        write(b"\r\x1b[K", sys.stderr)


def show_diff(name: str, before: str, after: str) -> None:
    from schemalint.reports import diff

    say(diff.render(name, before, after))
