"""TypeScript, JavaScript and Go. Their tools are only spotted: a schema is never guessed from source."""

import json
import os
import re
import shlex

from schemalint.sources.base import Source, Spot

_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`"""
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?\*/", re.DOTALL)
_SCRIPT_REGISTRATION = r"""
    \.(?:registerTool|registerToolTask|addTool|tool)(?:<[^()]*>)?\((?=\s*[\w"'`{])
  | (?<![\w.])(?<!function\s)
    (?:tool|dynamicTool|createTool|defineTool|betaTool|betaZodTool|zodFunction|zodResponsesFunction)
    \((?=\s*(?:["'{(]|async\b))
  | \bnew\s+Dynamic(?:Structured)?Tool\(
"""
_SCRIPT_LITERAL = r"""
    \b(?:inputSchema|input_schema|parametersJsonSchema)\s*:(?=\s*(?:\{(?!\s*\w+\??:[^,}]*;)|[\w.]+\())
  | \bfunction\s*:\s*\{(?=\s*name\b)
"""
_SCRIPT_LISTING = r"setRequestHandler\(\s*ListToolsRequestSchema"
_GO_REGISTRATION = r"""
    \bmcp\.NewTool(?:WithRawSchema)?\(
  | (?<![\]*])\b(?:mcp\.Tool|anthropic\.ToolParam|FunctionDefinition(?:Param)?|genai\.FunctionDeclaration)\{(?!\s*\})
"""
_NAME_MEMBER = r"""\b[nN]ame\s*:\s*(?:(?:\w+\.String\()?["'`]([\w./:-]+)["'`])"""


class OtherCode(Source):
    is_code = True

    def __init__(self, name: str, text: str) -> None:
        super().__init__(name, [], text)
        # Of the same length as the text, without what strings and comments say.
        code = _STRING_OR_COMMENT.sub(lambda m: m[0][0] * (m[0][0] != "/") + " " * (len(m[0]) - (m[0][0] != "/")), text)
        kinds = [_GO_REGISTRATION] if name.endswith(".go") else [_SCRIPT_REGISTRATION, _SCRIPT_LITERAL, _SCRIPT_LISTING]
        matches = next(filter(None, (list(re.finditer(kind, code, re.VERBOSE)) for kind in kinds)), [])
        self.spots = [Spot(*self.position_of(match.start()), self._name_at(match)) for match in matches]

    def _name_at(self, match: re.Match[str]) -> str | None:
        after = self.text[match.end() : match.end() + 300]
        if match[0].endswith(":"):  # the schema of a literal, whose name comes before it
            return next(
                reversed(re.findall(_NAME_MEMBER, self.text[max(match.start() - 2000, 0) : match.start()])), None
            )
        if given := re.match(r"""\s*["'`]([\w./:-]+)["'`]\s*[,)]""", after) or re.match(
            rf"\s*\{{?\s*{_NAME_MEMBER}", after
        ):
            return given[1]
        variable = re.match(r"\s*(\w+)\s*,", after)
        values = re.findall(rf"""\bconst\s+{variable[1]}\s*=\s*["'`]([\w./:-]+)["'`]""", self.text) if variable else []
        return values[0] if len(values) == 1 else None

    def how_to_check(self) -> str:
        if not re.search("(?i)mcp|modelcontextprotocol|registerTool", self.text):
            return "write them to a JSON file, and run schemalint check FILE (or --mcp COMMAND, for an MCP server)"
        return f"schemalint check --mcp {shlex.quote(_start_of_package(self.name) or 'COMMAND THAT STARTS THE SERVER')}"


def _start_of_package(path: str) -> str | None:
    """The command that the nearest package.json names as its program."""
    folder = os.path.dirname(path)
    while not os.path.isfile(manifest := os.path.join(folder, "package.json")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    try:
        with open(manifest, "rb") as file:
            programs = json.load(file)["bin"]
        [program] = programs.values() if isinstance(programs, dict) else [programs]
        return None if path.endswith(".go") else shlex.join(["node", os.path.normpath(os.path.join(folder, program))])
    except (OSError, ValueError, LookupError, TypeError):
        return None
