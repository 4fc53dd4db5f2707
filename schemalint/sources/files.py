"""Reads and writes files."""

import codecs
import io
import json
import os
import re
import stat
from functools import cache

from schemalint.schema.references import Files
from schemalint.schema.values import Json, too_deep
from schemalint.sources.base import MAX_FILE_BYTES, Source, Unreadable
from schemalint.sources.json_text import JsonSource

YAML_SUFFIXES = (".yaml", ".yml")
JSON_SUFFIXES = (".json", ".jsonc", ".jsonl", ".ndjson")
OTHER_CODE_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".go")
CODE_SUFFIXES = (".py", ".ipynb", *OTHER_CODE_SUFFIXES)
SUFFIXES = (*JSON_SUFFIXES, *YAML_SUFFIXES, ".snap", *CODE_SUFFIXES)
_PROJECT_MARKS = (".git", "schemalint.toml", "pyproject.toml")


def read_bytes(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            is_too_large = status.st_size > MAX_FILE_BYTES
            # A pipe or a device has no size, and may have no end.
            stream = file if stat.S_ISREG(status.st_mode) else io.BufferedReader(file)
            data = b"" if is_too_large else stream.read(-1 if stream is file else MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Unreadable(path, (error.strerror or "cannot be read").lower()) from None
    if is_too_large or len(data) > MAX_FILE_BYTES:
        raise Unreadable(path, f"the file is larger than {MAX_FILE_BYTES >> 20} MiB")
    return data


def parse(name: str, data: bytes) -> Source:
    """The suffix decides the format. Without a known one, text that starts as JSON does is JSON."""
    suffix = os.path.splitext(name)[1].lower()
    try:
        if suffix == ".py":
            from schemalint.sources.python_text import PythonSource

            return PythonSource(name, data)
        if suffix in OTHER_CODE_SUFFIXES:
            from schemalint.sources.other_code import OtherCode

            return OtherCode(name, data.decode(json.detect_encoding(data), errors="replace"))
        text = data.decode(json.detect_encoding(data))
        if suffix == ".ipynb":
            from schemalint.sources.notebooks import Notebook

            return Notebook(name, text)
        if suffix in JSON_SUFFIXES or (suffix not in YAML_SUFFIXES and re.match(r"\s*[{\[/]", text)):
            return JsonSource(name, text)
        from schemalint.sources.yaml_text import YamlSource

        return YamlSource(name, text)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(name, f"not valid {error.encoding.upper()}; save the file as UTF-8", line) from None
    except RecursionError:
        raise Unreadable(name, str(too_deep())) from None


def encoded_like(original: bytes, text: str) -> bytes:
    """Text in the encoding of the bytes that it came from, with the same byte-order mark."""
    encoding: str = json.detect_encoding(original)
    if encoding in ("utf-16", "utf-32"):
        text = "\ufeff" + text
        encoding += "-le" if original.startswith(codecs.BOM_UTF16_LE) else "-be"
    return text.encode(encoding, errors="backslashreplace")


def write_atomically(path: str, data: bytes) -> None:
    """Replace a file in one step, keeping its mode. A link stays a link."""
    if os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb") as stream:  # a device or a pipe must not be replaced
            stream.write(data)
        return
    path = os.path.realpath(path)
    temporary = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(path):
                os.chmod(temporary, os.stat(path).st_mode)
            file.write(data)
        os.replace(temporary, path)
    finally:
        if os.path.exists(temporary):
            os.remove(temporary)


def project_of(path: str) -> str:
    """The nearest folder above a file that marks a project; else the working folder, or the file's own."""
    start = folder = os.path.dirname(os.path.realpath(path))
    while not any(os.path.exists(os.path.join(folder, mark)) for mark in _PROJECT_MARKS):
        if folder == os.path.dirname(folder):
            here = os.path.realpath(".")
            return here if _is_inside(start, here) else start
        folder = os.path.dirname(folder)
    return folder


def is_project(folder: str) -> bool:
    """Whether a folder is a project, or inside one."""
    root = project_of(os.path.join(folder, "file"))
    return any(os.path.exists(os.path.join(root, mark)) for mark in (*_PROJECT_MARKS, "package.json", "go.mod"))


def neighbours_of(path: str) -> Files:
    """Lets a schema in this file refer to others, inside its project only."""

    @cache
    def load(address: str) -> Json:
        from urllib.parse import unquote, urlsplit

        parts = urlsplit(address)
        wanted = unquote(parts.path)
        wanted = os.path.realpath(wanted[1:] if os.name == "nt" else wanted)
        if parts.netloc or not _is_inside(wanted, project_of(path)):
            raise LookupError("is outside the project's folder")
        try:
            documents = parse(wanted, read_bytes(wanted)).documents
        except Unreadable as error:
            raise LookupError(f"cannot be read: {error.cause}") from None
        if len(documents) != 1 or not isinstance(documents[0], dict | bool):
            raise LookupError("does not hold a schema")
        return documents[0]

    return Files(path, load)


def _is_inside(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))
