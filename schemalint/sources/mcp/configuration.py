"""The servers in an MCP client's configuration, such as .mcp.json or .vscode/mcp.json."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from schemalint.errors import InvalidInput
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, Object
from schemalint.sources import files
from schemalint.sources.base import Unreadable
from schemalint.sources.mcp.servers import Server
from schemalint.sources.mcp.stdio import basic_environment

_HIDDEN = "..."


class Entry(NamedTuple):
    """One server, as it is written."""

    name: str
    written: Json
    path: str
    """Of the configuration."""

    def server(self, added: Mapping[str, str]) -> Server:
        """`added` are the variables of --env."""
        entry, name = self._checked(), f"mcp:{self.name}"
        folder = os.path.dirname(os.path.abspath(self.path))
        root = os.path.dirname(folder) if os.path.basename(folder) in (".vscode", ".cursor") else folder
        variables = {"workspaceFolder": root, "userHome": os.path.expanduser("~"), **os.environ, **added}

        def each(table: str) -> dict[str, str]:
            return {key: expanded(str(value), variables) for key, value in (entry.get(table) or {}).items()}

        if "command" not in entry:
            return Server(name, url=expanded(entry["url"], variables), headers=each("headers"))
        command = [expanded(str(word), variables) for word in (entry["command"], *(entry.get("args") or ()))]
        from_file = (
            _variables_in(os.path.join(root, expanded(entry["envFile"], variables))) if entry.get("envFile") else {}
        )
        environment = {**basic_environment(), **from_file, **each("env"), **added}
        return Server(name, command, environment, os.path.join(root, expanded(entry.get("cwd") or "", variables)))

    def behind_proxy(self, models: Sequence[str]) -> Object:
        """The entry to write in place of this one. It has no value of a variable or a header."""
        entry, options = self._checked(), ["proxy", *(word for model in models for word in ("-m", model))]
        if "command" in entry:
            secrets = [value for value in map(str, (entry.get("env") or {}).values()) if len(value) > 3]
            words = [entry["command"], *(entry.get("args") or ())]
            options += ["--", *(_without(str(word), secrets) for word in words)]
        else:
            options += ["--mcp-url", re.sub(r"(?<=//)[^/]*(?=@)|(?<==)[^&]*", _HIDDEN, entry["url"])]
            options += [word for name in entry.get("headers") or () for word in ("--header", f"{name}: {_HIDDEN}")]
        kind = {"type": "stdio"} if "type" in entry else {}
        kept: Object = {key: entry[key] for key in ("cwd", "envFile") if key in entry}
        kept |= {"env": dict.fromkeys(entry["env"], _HIDDEN)} if entry.get("env") else {}
        return kind | {"command": "schemalint", "args": options} | kept

    def _checked(self) -> Object:
        entry = self.written
        if not (isinstance(entry, dict) and isinstance(entry.get("command", entry.get("url")), str)):
            raise InvalidInput("the entry has neither a `command` nor a `url`")
        if entry.get("type") in ("sse", "ws"):
            raise InvalidInput(f"the transport {entry['type']} is not supported, only stdio and streamable HTTP")
        for key, kind in {"args": list, "env": dict, "headers": dict, "cwd": str, "envFile": str}.items():
            if not isinstance(entry.get(key) or kind(), kind):
                raise InvalidInput(
                    f"`{key}` must be {'a list' if kind is list else 'a string' if kind is str else 'an object'}"
                )
        return entry


def entries_in(path: str) -> list[Entry]:
    servers: Object = {}
    for document in files.parse(path, files.read_bytes(path)).documents:
        for place in (("mcpServers",), ("servers",), ("mcp", "servers"), ("projects", os.getcwd(), "mcpServers")):
            taken, found = reach(document, place)
            servers |= found if taken == place and isinstance(found, dict) else {}
    if not servers:
        raise Unreadable(path, "it has no server under `mcpServers` or `servers`")
    entries = [Entry(name, written, path) for name, written in servers.items()]
    return [entry for entry in entries if reach(entry.written, ("disabled",))[1] is not True]


def expanded(text: str, variables: Mapping[str, str]) -> str:
    """With `${NAME}`, `${env:NAME}`, `${input:NAME}` and `${NAME:-default}` filled in."""

    def value_of(match: re.Match[str]) -> str:
        name, default = match.groups()
        if (value := variables.get(name) if default is None else variables.get(name) or default) is None:
            raise InvalidInput(f"the variable {name} is not set")
        return value

    return re.sub(r"\$\{(?:env:|input:)?([\w.-]+?)(?::-(.*?))?\}", value_of, text)


def _without(text: str, secrets: list[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, _HIDDEN)
    return text


def _variables_in(path: str) -> dict[str, str]:
    text = files.read_bytes(path).decode("utf-8-sig", errors="replace")
    lines = re.findall(r"""(?m)^\s*(?:export\s+)?([\w.]+)\s*=[ \t]*(?:"(.*)"|'(.*)'|(.*?))\s*(?:\s#.*)?$""", text)
    return {name: "".join(spellings) for name, *spellings in lines}
