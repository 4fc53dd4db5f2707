"""Puts prepared tools back into their request or document."""

from typing import Any

from schemalint.apis.formats import GROUPS, read_tool
from schemalint.apis.outputs import Output
from schemalint.apis.python_objects import as_dict
from schemalint.checks.strictness import RequestStrictFlag
from schemalint.findings import Path
from schemalint.requests.outgoing import Outgoing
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


def assembled(outgoing: Outgoing, document: Json) -> tuple[Json, list[Any]]:
    """The document with its schemas and tool choice replaced, and its first list of tools."""
    editor, given = Editor(document), outgoing.given
    for ready in outgoing.ready:
        editor.put(ready.tool.path, ready.entry)
    for output, _, result, left in outgoing.outputs:
        if result and (left is None or (output.model and not output.is_for_sdk)):
            put_output(editor, output, result.schema)
    editor.remove([tool.path for tool, _ in outgoing.unusable] + outgoing.dropped)
    lists = [editor.at(path) for path, entries in given.lists if isinstance(entries, list | tuple)]
    if outgoing.settings.to or any(ready.api is not ready.tool.api for ready in outgoing.ready):
        functions = {id(ready.entry) for ready in outgoing.ready}
        for entries in lists:
            flat = _ungrouped(entries, outgoing) if outgoing.settings.to else entries
            entries[:] = outgoing.api.gathered(flat, lambda entry: id(entry) in functions)
    if given.request is not None:
        _update_request(outgoing, editor)
    return editor.result, lists[0] if lists else []


def _ungrouped(entries: list[Json], outgoing: Outgoing) -> list[Json]:
    """Without the groups that the new envelope lacks."""
    foreign = [key for key in GROUPS if key not in outgoing.api.groups]
    flat: list[Json] = []
    for entry in entries:
        is_group = type(entry) is dict and not read_tool(entry)
        flat += next((entry[key] for key in foreign if is_group and isinstance(entry.get(key), list)), [entry])
    return flat


def _update_request(outgoing: Outgoing, editor: Editor) -> None:
    given = outgoing.given
    request = editor.at(given.path)
    for path, name in (each for choice in given.choices for each in choice.names):
        editor.put(given.path + path, outgoing.stand_ins.get(name, name))
    if any(ready.target.is_strict for ready in outgoing.ready):
        request |= dict.fromkeys(RequestStrictFlag.fields(outgoing.target), True)
    if outgoing.is_without_tools:
        for path in [*(path for path, _ in given.lists), *(given.path + choice.path for choice in given.choices)]:
            del editor.at(path[:-1])[path[-1]]
