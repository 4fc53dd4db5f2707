"""Rules on a tool apart from its schema, and on a request as a whole. `check` and `prepare` share them."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple, Protocol

from schemalint.apis.base import Tool
from schemalint.apis.toolset import ToolSet
from schemalint.checks.rule import FactKeys, Rule, Stage
from schemalint.findings import Fault, Severity
from schemalint.targets.facts import Fact
from schemalint.targets.target import Target


class Remedy(NamedTuple):
    text: str | None
    severity: Severity = "note"
    """Of what is still wrong."""


class Draft(Protocol):
    """What a fix can do to the request that `prepare` is making."""

    reshapes: bool
    needs_reshaping: bool

    def note(self, fault: Fault, remedy: Remedy) -> None: ...

    def fail(self, fault: Fault) -> None: ...

    def set_aside(self, fault: Fault) -> None:
        """Drop the entry at the fault, or fail if nothing may be dropped."""

    def keep_first(self, count: int, fault: Fault) -> None: ...

    def leave_tools_out(self) -> None: ...


class SendingCheck(Rule):
    """One rule, bound to a target and a set of tools."""

    fact_keys: ClassVar[FactKeys | None] = FactKeys()

    def __init__(self, target: Target, tools: ToolSet, endpoints: Sequence[str]) -> None:
        self.target = target
        self.tools = tools
        self.endpoints = endpoints
        self.facts = target.all(self.name)

    def facts_for(self, tool: Tool) -> list[Fact]:
        return [fact for fact in self.facts if tool.api.name in fact.get("envelopes", (tool.api.name,))]


class ToolCheck(SendingCheck):
    runs: ClassVar[Stage] = "tool"

    def faults(self, tool: Tool) -> Iterable[Fault]:
        raise NotImplementedError

    def is_fatal(self, fault: Fault) -> bool:
        """Whether `prepare` cannot send the tool."""
        return False

    def fix(self, fault: Fault, tool: Tool, draft: Draft) -> Remedy | None:
        """Mend a tool that `prepare` owns. None if there is nothing to report."""
        return Remedy(None, fault.severity)


class RequestCheck(SendingCheck):
    runs: ClassVar[Stage] = "request"
    reads_conversation: ClassVar[bool] = False
    """`prepare` leaves these out, so that its cost does not grow with every turn."""

    def faults(self) -> Iterable[Fault]:
        raise NotImplementedError

    def fix(self, fault: Fault, draft: Draft) -> None:
        draft.note(fault, Remedy(None, fault.severity))
