"""A tool's name, description and envelope."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from schemalint.apis.base import STRAY, Tool
from schemalint.checks.names import is_legal, legal_spelling, trace_of
from schemalint.checks.rule import FactKeys, Rule
from schemalint.checks.sending import Draft, Remedy, ToolCheck
from schemalint.checks.walk import stuck
from schemalint.findings import Fault
from schemalint.schema.prose import add_hint
from schemalint.schema.values import show
from schemalint.targets.target import Target

_LONGEST = 64


class InvalidTool(ToolCheck):
    """A tool lacks a name, a schema that its envelope needs, or the type `function`; or it is no tool at all.

    A schema under a misspelt or misplaced key is reported too, since the model would get a tool without arguments.
    """

    name = "invalid-tool"
    fact_keys = None
    is_universal = True

    def faults(self, tool: Tool) -> Iterable[Fault]:
        if not (tool.name and isinstance(tool.name, str)):
            yield self.malformed("name", "A tool needs a name.", tool.body_path)
        if not isinstance(description := tool.body.get("description"), str | None):
            message = f"The description must be a string, not {show(description)}."
            yield self.malformed("description", message, (*tool.body_path, "description"))
        for key, message, path in tool.api.misspellings(tool):
            if not (key == "type" and key not in tool.entry and DefaultToolType.holds_for(self.target)):
                yield self.malformed(key, message, path)

    def is_fatal(self, fault: Fault) -> bool:
        return fault.keyword in ("name", STRAY)

    def fix(self, fault: Fault, tool: Tool, draft: Draft) -> Remedy | None:
        if fault.keyword == "description":
            return super().fix(fault, tool, draft)
        remedy = tool.api.respell(tool)
        return Remedy(remedy, "warning") if remedy else None


class DefaultToolType(Rule):
    """The target takes a tool without a `type` to be a function."""

    name = "default-tool-type"
    runs = "tool"
    fact_keys = FactKeys()

    @classmethod
    def holds_for(cls, target: Target) -> bool:
        return all(member.all(cls.name) for member in target.members or [target])


class MissingParameters(ToolCheck):
    """The target needs a schema even for a tool without arguments. `prepare` adds an empty one."""

    name = "missing-parameters"

    def faults(self, tool: Tool) -> Iterable[Fault]:
        if tool.schema is None and not tool.api.needs_schema:
            yield self.by(self.facts[0], tool.api.schema_field, "The tool has no schema.", tool.body_path)

    def fix(self, fault: Fault, tool: Tool, draft: Draft) -> Remedy | None:
        return Remedy("Added an object without properties.")


class DuplicateTool(ToolCheck):
    """Two tools in one list have the same name, so a call cannot be routed.

    Between two servers of an MCP client's configuration it is a warning, since many clients add a prefix.
    """

    name = "duplicate-tool"
    fact_keys = None
    is_universal = True

    @cached_property
    def _first(self) -> dict[object, Tool]:
        return {(str(t.namespace), t.name): t for t in reversed(self.tools.tools) if isinstance(t.name, str)}

    def faults(self, tool: Tool) -> Iterable[Fault]:
        if isinstance(tool.name, str) and (rival := self.tools.rivals.get(tool.name)):
            message = f"{rival} has a tool of this name too. A client that adds no prefix cannot tell them apart."
            yield self.malformed("name", message, (*tool.body_path, "name"))._replace(severity="warning")
        if tool.is_in_conversation:  # a search may load a tool again
            return
        if isinstance(tool.name, str) and self._first[str(tool.namespace), tool.name] is not tool:
            yield self.malformed("name", "Another tool has this name.", (*tool.body_path, "name"))

    def is_fatal(self, fault: Fault) -> bool:
        return True


class WrongEndpoint(ToolCheck):
    """A tool is spelt for another endpoint than the one that the request is for."""

    name = "wrong-endpoint"

    def faults(self, tool: Tool) -> Iterable[Fault]:
        if self.endpoints and tool.api.endpoint_of(tool) not in self.endpoints:
            problem = f"The tool is spelt for {tool.api.name}, but the endpoint is {' or '.join(self.endpoints)}."
            yield self.by(self.facts[0], None, problem, tool.path)

    def is_fatal(self, fault: Fault) -> bool:
        return True


class ToolName(ToolCheck):
    """The target refuses a tool's name, for its characters, its length or a reserved word.

    `prepare` renames the tool, and `restore` renames the call back.
    """

    name = "tool-name"
    fact_keys = FactKeys(optional="pattern reserved envelopes")

    def faults(self, tool: Tool) -> Iterable[Fault]:
        for fact in self.facts_for(tool) if tool.name and isinstance(tool.name, str) else ():
            if not is_legal(tool.name, fact):
                pattern = fact.get("pattern", "").removeprefix("(?s)")
                is_reserved = tool.name in fact.get("reserved", ())
                problem = "The name is reserved." if is_reserved else f"The name does not match {pattern}."
                return [self.by(fact, "name", problem, (*tool.body_path, "name"))]
        return ()

    def fix(self, fault: Fault, tool: Tool, draft: Draft) -> Remedy | None:
        if not draft.reshapes:
            draft.needs_reshaping = True
            return Remedy(stuck(is_certain=True).remedy, fault.severity)
        tool.body["name"] = self._stand_ins[tool.name]
        if trace := trace_of(tool.name, tool.body["name"]):
            tool.body["description"] = tool.body.get("description") or ""
            add_hint(tool.body, trace)
        return Remedy(f"Renamed to {tool.body['name']}; `restore` renames it back.")

    @cached_property
    def _stand_ins(self) -> dict[str, str]:
        """A distinct legal name for each refused one, whatever the order of the tools."""
        tools = self.tools.tools
        plain = {tool.name: legal_spelling(tool.name, self.facts_for(tool)) for tool in tools if self.faults(tool)}
        uses = Counter([*plain.values(), *({str(tool.name) for tool in tools} - plain.keys())])
        chosen = {}
        for name, spelling in sorted(plain.items()):
            attempt, is_free = 0, uses[spelling] == 1 and len(spelling) < _LONGEST
            while not is_free:
                attempt += 1
                spelling = marked(plain[name], name, attempt)
                is_free = not uses[spelling]
                uses[spelling] += 1
            chosen[name] = spelling
        return chosen


def marked(spelling: str, name: str, attempt: int) -> str:
    """A legal spelling with a mark that depends on the name alone."""
    from hashlib import sha256

    digest = sha256(f"{attempt}{name}".encode(errors="surrogatepass")).hexdigest()
    return f"{spelling[: _LONGEST - 9]}_{digest[:8]}"


class ToolDescription(ToolCheck):
    """A tool's description is too long for the target, or empty."""

    name = "tool-description"
    fact_keys = FactKeys(optional="limit least")

    def faults(self, tool: Tool) -> Iterable[Fault]:
        description, path = tool.body.get("description"), (*tool.body_path, "description")
        for fact in self.facts if isinstance(description, str) else ():
            length = len(tool.body["description"])
            if length > fact.get("limit", length):
                problem = f"The description has {length:,} characters; the limit is {fact.get('limit'):,}."
                yield self.by(fact, "description", problem, path)
            elif length < fact.get("least", 0):
                yield self.by(fact, "description", "The description is empty.", path)

    def fix(self, fault: Fault, tool: Tool, draft: Draft) -> Remedy | None:
        if tool.body.get("description"):
            return Remedy("Left as it is: only its author can shorten it.", fault.severity)
        tool.body.pop("description", None)
        return Remedy("Removed.")
