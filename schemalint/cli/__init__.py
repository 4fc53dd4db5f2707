"""The command line: the only code that prints or exits."""

import os
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from schemalint.cli.output import complain
from schemalint.errors import SchemalintError
from schemalint.version import __version__

_COMMANDS = ("check", "transform", "preview", "report", "verify", "proxy", "probe", "models", "explain")


class _Commands(click.Group):
    """Loads only the command that runs, and turns every failure to do the job into exit code 2."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name) if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: complain(str(message), "warning")
                return super().invoke(ctx)
        except SchemalintError as error:
            complain(str(error))
        except OSError as error:
            complain(f"{os.fspath(error.filename or 'output')}: {error.strerror}")
        sys.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="schemalint")
def main() -> None:
    """Find out what each model really sees of your tool schemas, and rewrite them so that it sees more.

    Exit code 0: clean. 1: findings. 2: could not do the job.
    """
