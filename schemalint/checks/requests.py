"""A request's list of tools, its tool choice and its options."""

from collections.abc import Iterable

from schemalint.apis.python_objects import Unread
from schemalint.checks.rule import FactKeys
from schemalint.checks.sending import Draft, Remedy, RequestCheck
from schemalint.checks.tools import InvalidTool
from schemalint.findings import Fault
from schemalint.schema.values import compact_size, show


class InvalidRequest(RequestCheck):
    """A request's `tools` is not an array."""

    name = "invalid-request"
    fact_keys = None
    is_universal = True

    def faults(self) -> Iterable[Fault]:
        for path, entries in self.tools.lists:
            if not isinstance(entries, list | tuple):
                yield self.malformed(str(path[-1]), f"`{path[-1]}` must be an array.", path)

    def fix(self, fault: Fault, draft: Draft) -> None:
        draft.fail(fault)


class NotATool(RequestCheck):
    """The part of `InvalidTool` that has no tool to look at."""

    name = InvalidTool.name
    fact_keys = None
    is_universal = True

    def faults(self) -> Iterable[Fault]:
        for path, entry in self.tools.others:
            if not isinstance(entry, dict):
                reason = entry.reason if isinstance(entry, Unread) else f"{show(entry)} is not a tool."
                yield self.malformed(None, reason, path)

    def fix(self, fault: Fault, draft: Draft) -> None:
        draft.set_aside(fault)


class UnsupportedToolType(RequestCheck):
    """The target has function tools only."""

    name = "unsupported-tool-type"

    def faults(self) -> Iterable[Fault]:
        for path, entry in self.tools.others:
            if isinstance(entry, dict) and "type" in entry:
                problem = f'A tool\'s type must be "function", not {show(entry["type"])}.'
                yield self.by(self.facts[0], "type", problem, (*path, "type"))


class TooManyTools(RequestCheck):
    """There are more tools than one request can hold."""

    name = "too-many-tools"
    fact_keys = FactKeys("limit", "envelopes")

    def faults(self) -> Iterable[Fault]:
        tools = self.tools.tools
        for fact in self.facts_for(tools[0]) if tools else ():
            if len(tools) > (limit := fact.options["limit"]):
                problem = f"There are {len(tools):,} tools; one request can hold {limit}."
                fault = self.by(fact, "tools", problem, tools[limit].path)
                # A mere list may well be sent a part at a time.
                return [fault if self.tools.request else fault._replace(severity="warning")]
        return ()

    def fix(self, fault: Fault, draft: Draft) -> None:
        if fault.severity == "error":
            draft.keep_first([tool.path for tool in self.tools.tools].index(fault.steps), fault)
        else:
            super().fix(fault, draft)


class IgnoredToolChoice(RequestCheck):
    """The model ignores or refuses this kind of tool choice.

    Where it ignores `"none"`, `prepare` leaves the tools out of the request.
    """

    name = "ignored-tool-choice"
    fact_keys = FactKeys("choices")

    def faults(self) -> Iterable[Fault]:
        for path, kind, _ in self.tools.choices:
            if fact := next((fact for fact in self.facts if kind in fact.options["choices"]), None):
                effect = (
                    "is not accepted" if fact.outcome == "rejected" else "has no effect: the model decides for itself"
                )
                problem = f"The {kind} choice {effect}."
                yield self.by(fact, str(path[-1]), problem, self.tools.path + path, is_told=True)

    def fix(self, fault: Fault, draft: Draft) -> None:
        if any(kind == "none" and self.tools.path + path == fault.steps for path, kind, _ in self.tools.choices):
            draft.leave_tools_out()
            draft.note(fault, Remedy("The tools are left out of the request."))
        else:
            super().fix(fault, draft)


class UnknownToolChoice(RequestCheck):
    """The tool choice names a tool that is not in the request."""

    name = "unknown-tool-choice"
    is_universal = True

    def faults(self) -> Iterable[Fault]:
        for choice in self.tools.choices:
            known = [*(tool.name for tool in self.tools.tools), *self.tools.other_names]
            for path, name in choice.names:
                if name not in known:
                    fault = self.malformed(
                        str(choice.path[-1]), f"No tool is named {show(name)}.", self.tools.path + path
                    )
                    yield fault if self.facts else fault._replace(severity="warning")

    def fix(self, fault: Fault, draft: Draft) -> None:
        is_ignored = any("named" in fact.options["choices"] for fact in self.target.all(IgnoredToolChoice.name))
        if fault.severity == "error" and not is_ignored:
            draft.fail(fault)
        else:
            super().fix(fault, draft)


class IgnoredOption(RequestCheck):
    """The target accepts a request option and does nothing with it."""

    name = "ignored-option"
    fact_keys = FactKeys("keywords")

    def faults(self) -> Iterable[Fault]:
        for fact in self.facts:
            for option in fact.options["keywords"]:
                if option in (self.tools.request or ()):
                    yield self.by(fact, option, f"`{option}` has no effect.", (*self.tools.path, option), is_told=True)


class RequestSize(RequestCheck):
    """The request's body is larger than the target takes. Only `check` measures it."""

    name = "request-size"
    fact_keys = FactKeys("limit")
    reads_conversation = True

    def faults(self) -> Iterable[Fault]:
        fact = self.facts[0]
        if self.tools.request and (size := compact_size(self.tools.request)) > fact.options["limit"]:
            problem = f"The body has {size:,} bytes; the limit is {fact.options['limit']:,}."
            yield self.by(fact, None, problem, self.tools.path)
