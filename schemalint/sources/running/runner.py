"""Imports one module in a child process."""

import ast
import atexit
import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress

from schemalint.schema.values import Object
from schemalint.sources.base import Unreadable
from schemalint.sources.files import project_of
from schemalint.sources.processes import end_with_children
from schemalint.sources.python_text import PythonSource

_CHILD = os.path.join(os.path.dirname(__file__), "child.py")
_PROGRAMS = ("bin/python", "Scripts/python.exe", "python.exe")


def run(source: PythonSource, wanted: Object, python: str | None, seconds: float) -> Object:
    """What the child found. `wanted` says what the code calls the tools."""
    file = os.path.abspath(source.name)
    folders = _folders_above(file)
    python = python or _interpreter_in(folders)
    with tempfile.TemporaryDirectory() as scratch:
        result = os.path.join(scratch, "result.json")
        job = wanted | _import_plan(file, source.module, folders) | {"file": file, "result": result}
        try:
            ending = _ended([python, "-B", _CHILD], json.dumps(job).encode(), seconds)
        except OSError as error:
            ending = f"{python} cannot be started: {error.strerror}"
        found: Object = {"error": ending}
        with suppress(OSError, ValueError), open(result, "rb") as written:
            found = json.load(written)
    if "error" in found:
        hint = f" (with {python}; --python names another)" if found["error"].startswith("ModuleNotFound") else ""
        raise Unreadable(source.name, f"cannot be imported: {found['error']}{hint}", found.get("line"))
    return found


def _ended(command: list[str], job: bytes, seconds: float) -> str:
    """How the child ended, for when it has left no result."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)
    end = atexit.register(lambda: end_with_children(process))  # in its own session, it does not get the user's Ctrl-C
    try:
        process.communicate(job, seconds)
        return f"Python exited with code {process.returncode}"
    except subprocess.TimeoutExpired:
        return f"it took more than {seconds:g} seconds; see --timeout"
    finally:
        end()
        atexit.unregister(end)


def _folders_above(file: str) -> list[str]:
    """From the file's own up to its project's, and the working folder."""
    root, folders = project_of(file), [os.path.dirname(file)]
    while os.path.realpath(folders[-1]) != root and os.path.dirname(folders[-1]) != folders[-1]:
        folders.append(os.path.dirname(folders[-1]))
    return [*(folders if os.path.realpath(folders[-1]) == root else folders[:1]), os.getcwd()]


def _interpreter_in(folders: list[str]) -> str:
    homes = [os.path.join(folder, name) for folder in folders for name in (".venv", "venv")]
    homes += filter(None, map(os.environ.get, ("VIRTUAL_ENV", "CONDA_PREFIX")))
    programs = (os.path.join(home, program) for home in homes for program in _PROGRAMS)
    return next(filter(os.path.isfile, programs), sys.executable)


def _import_plan(file: str, module: ast.Module, folders: list[str]) -> Object:
    """The module's dotted name, and where to look for it and for what it imports."""
    levels = max((node.level for node in ast.walk(module) if isinstance(node, ast.ImportFrom)), default=0)
    base, name = os.path.split(file.removesuffix(".py"))
    parts = [] if name == "__init__" else [name]
    while base != os.path.dirname(base) and (levels > 0 or os.path.isfile(os.path.join(base, "__init__.py"))):
        base, package = os.path.split(base)
        parts.insert(0, package)
        levels -= 1
    outer = [folder for folder in folders if not folder.startswith(base + os.sep)]
    return {"module": ".".join(parts), "path": [base, *outer]}
