"""The references that lead into a file from its project's other files, which an edit must not break."""

import json
import os
import re
from contextlib import suppress
from urllib.parse import unquote

from schemalint.findings import Path
from schemalint.schema.pointers import reach, to_steps
from schemalint.schema.values import Json
from schemalint.sources import files
from schemalint.sources.base import Unreadable
from schemalint.sources.folders import files_in
from schemalint.sources.sifting import starts_as_json

_REFERENCE = re.compile(r"""\$ref\\?["']?\s*:\s*["']?([^"'\s#,}]+)#(/[^"'\r\n,}]*)""")


class InboundReferences:
    def __init__(self) -> None:
        self._in_project: dict[str, set[tuple[str, str]]] = {}
        self._projects: dict[str, str] = {}

    def into(self, file: str, document: Json, schema_path: Path) -> list[Path]:
        """The places in a schema that are referred to by its file's name or by its `$id`."""
        schema = reach(document, schema_path)[1]
        names = {os.path.basename(file): (document, schema_path)}
        names |= {str(schema["$id"]).rstrip("#").rpartition("/")[2]: (schema, ())} if "$id" in schema else {}
        places = []
        for name, pointer in self._references(file):
            for root, start in [names[name]] if name in names else ():
                taken = reach(root, steps := to_steps(pointer))[0]
                places += [taken[len(start) :]] if len(taken) == len(steps) and taken[: len(start)] == start else []
        return places

    def _references(self, file: str) -> set[tuple[str, str]]:
        """The whole project is read, since a hook is given only the files that have changed."""
        project = self._projects[file] = self._projects.get(file) or files.project_of(file)
        if project not in self._in_project:
            found = self._in_project[project] = set()
            for path in files_in(project, lambda path: not os.access(path, os.R_OK)):
                with suppress(Unreadable):
                    found.update(_references_in(path) if _may_be_data(path) else ())
        return self._in_project[project]


def _may_be_data(path: str) -> bool:
    return path.lower().endswith(files.SUFFIXES) or starts_as_json(path)


def _references_in(path: str) -> list[tuple[str, str]]:
    data = files.read_bytes(path)
    text = data.decode(json.detect_encoding(data), errors="replace").replace("\\/", "/")
    return [
        (unquote(address).rpartition("/")[2], unquote(pointer).strip()) for address, pointer in _REFERENCE.findall(text)
    ]
