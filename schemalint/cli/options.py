"""The options that several commands have."""

import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from schemalint.errors import InvalidInput

Command = TypeVar("Command", bound=Callable[..., Any])


def _models(context: object, option: object, given: tuple[str, ...]) -> list[str]:
    return [name.strip() for names in given for name in names.split(",") if name.strip()]


def _headers(context: object, option: object, given: tuple[str, ...]) -> dict[str, str]:
    headers = {}
    for name, colon, value in (each.partition(":") for each in given):
        from schemalint.sources.mcp.configuration import expanded

        if not (colon and name.strip()) or " " in name.strip():
            raise InvalidInput('--header takes a name and a value, as in "Authorization: Bearer ${TOKEN}".')
        headers[name.strip()] = expanded(value.strip(), os.environ)
    return headers


def _variables(context: object, option: object, given: tuple[str, ...]) -> dict[str, str]:
    variables = {}
    for name, has_value, value in (each.partition("=") for each in given):
        if not (has_value or name in os.environ):
            raise InvalidInput(f"--env {name}: that variable is not set.")
        variables[name] = value if has_value else os.environ[name]
    return variables


config_option = click.option("--config", "config_path", metavar="FILE", help="Use this configuration file.")
model_option = click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    callback=_models,
    help="A model id, host/model or target. Repeatable, or with commas.",
)
header_option = click.option(
    "--header",
    "headers",
    multiple=True,
    callback=_headers,
    metavar="NAME:VALUE",
    help="For --mcp-url. ${NAME} is read from the environment.",
)
_INPUT_OPTIONS = (
    click.argument("paths", nargs=-1, type=click.Path(allow_dash=True, readable=False), metavar="PATH..."),
    model_option,
    click.option(
        "--import", "imports", multiple=True, metavar="MODULE:NAME", help="Import tools. This runs the module."
    ),
    click.option("--mcp", "commands", multiple=True, metavar="COMMAND", help="Start an MCP server and list its tools."),
    click.option("--mcp-url", "urls", multiple=True, metavar="URL", help="List the tools of a running MCP server."),
    click.option(
        "--mcp-config",
        "client_configs",
        multiple=True,
        metavar="FILE",
        help="Start every server in an MCP client's configuration.",
    ),
    click.option(
        "--env",
        "variables",
        multiple=True,
        callback=_variables,
        metavar="NAME[=VALUE]",
        help="Give a variable to the servers.",
    ),
    header_option,
    click.option("--timeout", default=30.0, metavar="SECONDS", help="For each server or module.  [default: 30]"),
    config_option,
)


_CHECKING_OPTIONS = (
    click.option("--run", "runs", is_flag=True, help="Import the Python modules that define tools, and check those."),
    click.option("--python", metavar="PROGRAM", help="For --run.  [default: that of .venv, or the active environment]"),
    click.option("--strict", is_flag=True, help="Take every tool as sent in the model's strict mode."),
)


def input_options(command: Command) -> Command:
    return _with(_INPUT_OPTIONS, command)


def checking_options(command: Command) -> Command:
    return _with(_CHECKING_OPTIONS, command)


def _with(options: Sequence[Callable[[Command], Command]], command: Command) -> Command:
    for option in reversed(options):
        command = option(command)
    return command
