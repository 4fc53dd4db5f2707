"""`schemalint proxy`."""

import gc
import os
import signal
import sys

import click

from schemalint.cli import config, output
from schemalint.cli.options import config_option, header_option, model_option
from schemalint.errors import InvalidInput
from schemalint.live.catalogue import Catalogue
from schemalint.live.proxy import Proxy
from schemalint.reports.run import printable
from schemalint.requests.outgoing import Settings
from schemalint.sources.mcp.base import lines_of
from schemalint.sources.mcp.servers import Server


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, metavar="[-- COMMAND...]")
@model_option
@click.option("--mcp-url", "url", metavar="URL", help="The address of a running server, in place of a command.")
@header_option
@click.option("--strict", is_flag=True, help="For a client that sends tools in the model's strict mode.")
@config_option
def proxy(
    command: tuple[str, ...],
    models: list[str],
    url: str | None,
    headers: dict[str, str],
    strict: bool,
    config_path: str | None,
) -> None:
    """Stand in front of an MCP server, so that its tools work with the models.

    An MCP client starts this in place of the server, as in:

    schemalint proxy -m gemini-2.5-pro -- npx -y some-server
    """
    if bool(command) == bool(url):
        raise InvalidInput("Give either the server's command after --, or its address with --mcp-url.")
    settings = config.load(config_path) if config_path or not models else config.Config()
    if not (models or settings.models):
        raise InvalidInput("Name the client's model with -m, as in -m gemini-2.5-pro.")
    target = settings.catalog.resolve(models or settings.models)
    target = target.variant("strict") if strict else target
    gc.set_threshold(10_000)  # unlike the other commands, this one runs for days
    for name in ("SIGTERM", "SIGINT", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), _leave)
    server = Server("", command, os.environ, url=url or "", headers=headers).connect()
    catalogue = Catalogue(target, Settings(skips=True, is_sent=True), _warn)
    # Not sys.stdin, whose lock a thread that is still reading would hold while Python exits.
    client = lines_of(open(sys.stdin.fileno(), "rb", closefd=False))  # noqa: SIM115
    sys.exit(0 if Proxy(server, catalogue, output.write, _warn).run(client) else 1)


def _warn(text: str) -> None:
    output.say([f"schemalint: {printable(text)}"], sys.stderr)


def _leave(number: int, _: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # a second one must not cut short the ending of the server
    sys.exit(128 + number)
