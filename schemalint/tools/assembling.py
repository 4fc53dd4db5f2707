"""Puts prepared tools back into their request or document."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from schemalint.errors import InvalidSchema
from schemalint.findings import Finding, Path
from schemalint.schema.values import Json
from schemalint.tools import rules
from schemalint.tools.editing import Editor
from schemalint.tools.envelopes import DECLARATIONS, read_tool
from schemalint.tools.preparing import Preparation

_SET_ASIDE = "Set aside."
_GONE = object()


def apply_request_rules(preparation: Preparation) -> list[Finding]:
    """Returns what makes the request unusable, whichever tools are set aside."""
    found, target, settings = preparation.found, preparation.target, preparation.settings
    endpoints = rules.endpoints_of(found, settings.endpoint)
    if endpoints and not preparation.envelopes.issubset(endpoints):
        _refuse_other_spellings(preparation, endpoints)
    fatal = []
    for fault in rules.request_faults(found, target):
        if fault.rule == "too-many-tools" and fault.severity == "error":
            room = [tool.path for tool in found.tools].index(fault.steps)
            for ready in preparation.ready[room:]:
                preparation.refuse(ready.tool, fault)
            del preparation.ready[room:]
        elif fault.outcome == "malformed" and fault.severity == "error":
            if fault.rule == "invalid-tool" and settings.skips:
                preparation.note(fault, None, _SET_ASIDE, "error")
            elif fault.rule == "unknown-tool-choice" and _ignores(preparation, "named"):
                preparation.note(fault, None, None, "error")
            else:
                fatal.append(fault.found(target.name, None, ""))
        elif fault.rule == "ignored-tool-choice" and _is_off(preparation):
            preparation.note(fault, None, "The tools are left out of the request.")
        else:
            preparation.note(fault, None, None, fault.severity)
    if preparation.unusable:
        lost = [
            tool.name for tool, _ in preparation.unusable if all(r.tool.name != tool.name for r in preparation.ready)
        ]
        for path, name in (each for choice in found.choices for each in choice.names):
            if name in lost:
                fault = rules.malformed("tool_choice", f"{name} is chosen but unusable.", path, "unknown-tool-choice")
                fatal.append(fault.found(target.name, None, ""))
    return fatal


def _refuse_other_spellings(preparation: Preparation, endpoints: Sequence[str]) -> None:
    for ready in [r for r in preparation.ready if preparation.envelope_of(r.tool) not in endpoints]:
        for fault in rules.envelope_faults(ready.tool, ready.target, endpoints):
            if fault.rule == "wrong-endpoint":
                preparation.ready.remove(ready)
                preparation.refuse(ready.tool, fault)


def raise_if_unusable(preparation: Preparation, fatal: list[Finding]) -> None:
    refused = [] if preparation.settings.skips else [f for _, findings in preparation.unusable for f in findings]
    if refused or fatal:
        raise InvalidSchema.of(refused + fatal)


def _is_off(preparation: Preparation) -> bool:
    """Whether the request asks for no calls, of a target that would make them anyway."""
    choices = preparation.found.choices
    return any(choice.kind == "none" for choice in choices) and _ignores(preparation, "none")


def _ignores(preparation: Preparation, kind: str) -> bool:
    return any(kind in fact.options["choices"] for fact in preparation.target.all("ignored-tool-choice"))


def assemble(preparation: Preparation, editor: Editor) -> list[Any]:
    """Write the tools and the tool choice through the editor. Returns the first list of tools."""
    found = preparation.found
    holder: Any = None
    path = None
    for ready in preparation.ready:
        tool = ready.tool
        if tool.parent is not path:
            holder, path = editor.at(tool.parent), tool.parent
        holder[tool.step] = ready.entry
    if preparation.settings.skips:
        gone = [tool.path for tool, _ in preparation.unusable]
        _remove(editor, gone + [path for finding, path in preparation.notes if finding.remedy == _SET_ASIDE])
    lists = [editor.at(path) for path, entries in found.lists if isinstance(entries, list | tuple)]
    if preparation.converts or preparation.settings.to:
        for entries in lists:
            entries[:] = _regrouped(entries, preparation.settings.to or preparation.settings.unsendable_to, preparation)
    if found.request is not None:
        _update_request(preparation, editor)
    return lists[0] if lists else []


def _remove(editor: Editor, paths: list[Path]) -> None:
    holders = [editor.at(path[:-1]) for path in paths]
    for holder, path in zip(holders, paths, strict=True):
        holder[path[-1]] = _GONE
    for holder in holders:
        if isinstance(holder, list):
            holder[:] = [entry for entry in holder if entry is not _GONE]


def _regrouped(entries: list[Json], envelope: str | None, preparation: Preparation) -> list[Json]:
    """Gemini gathers its functions in one entry, and only Responses has namespaces."""
    flat: list[Json] = []
    for entry in entries:
        groups = [
            key for key in (*DECLARATIONS, "tools") if type(entry) is dict and key in entry and not read_tool(entry)
        ]
        is_native = groups and envelope == ("responses" if groups[0] == "tools" else "gemini")
        flat += entry[groups[0]] if groups and not is_native and preparation.settings.to else [entry]
    if envelope != "gemini":
        return flat
    functions = {id(ready.entry) for ready in preparation.ready}
    declarations = [entry for entry in flat if id(entry) in functions]
    return [{DECLARATIONS[0]: declarations}] * bool(declarations) + [e for e in flat if id(e) not in functions]


def _update_request(preparation: Preparation, editor: Editor) -> None:
    found = preparation.found
    request = editor.at(found.path)
    if preparation.renamed:
        for path, name in (each for choice in found.choices for each in choice.names):
            if name in preparation.renamed:
                editor.at(found.path + path[:-1])[path[-1]] = preparation.renamed[name]
    for fact in preparation.target.all("request-strict-flag"):
        if any(ready.target.is_strict for ready in preparation.ready):
            request[fact.options["keywords"][0]] = True
    if _is_off(preparation):
        for key in ("tools", "functions", "tool_choice", "function_call"):
            request.pop(key, None)
