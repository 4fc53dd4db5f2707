"""Changes a request or a document without touching the one that was given."""

from typing import Any

from schemalint.apis.outputs import Output
from schemalint.apis.python_objects import as_dict
from schemalint.findings import Path
from schemalint.schema.values import Json, to_compact_text

_GONE = object()


class Editor:
    """Changes a document by copying only the containers on the way to each change."""

    def __init__(self, document: Json) -> None:
        self.result: Any = _shallow_copy(document)
        self._copies: dict[Path, Any] = {(): self.result}

    def at(self, path: Path) -> Any:
        """The container at a path, safe to change."""
        if path not in self._copies:
            parent = self.at(path[:-1])
            self._copies[path] = parent[path[-1]] = _shallow_copy(parent[path[-1]])
        return self._copies[path]

    def put(self, path: Path, value: Json) -> None:
        self.at(path[:-1])[path[-1]] = value

    def remove(self, paths: list[Path]) -> None:
        """Take items out of their lists."""
        paths = [path for path in paths if type(path[-1]) is int]
        for path in paths:
            self.put(path, _GONE)
        for holder in (self.at(path[:-1]) for path in paths):
            holder[:] = [entry for entry in holder if entry is not _GONE]


def _shallow_copy(container: Json) -> Any:
    return list(container) if isinstance(container, list | tuple) else dict(as_dict(container))


def put_output(editor: Editor, output: Output, schema: Json) -> None:
    if output.is_for_sdk:
        output.api.put_class_output(editor.at(output.path), output.steps[0], output.name or "answer", schema)
    else:
        editor.put(output.schema_path, to_compact_text(schema) if output.api.output_is_text else schema)
