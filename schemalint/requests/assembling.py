"""Puts prepared tools back into their request or document."""

from typing import Any

from schemalint.apis.formats import GROUPS, read_tool
from schemalint.checks.strictness import RequestStrictFlag
from schemalint.requests.editing import Editor, put_output
from schemalint.requests.outgoing import Outgoing
from schemalint.schema.values import Json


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
