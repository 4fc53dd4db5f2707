"""Tools that exist only when code runs. Only a command-line option leads here, never a configuration."""

import asyncio
import contextlib
import os
import sys
from importlib import import_module
from typing import Any

from schemalint.apis.formats import read_tool
from schemalint.apis.python_objects import Unread, read_object
from schemalint.schema.values import Json, to_plain
from schemalint.sources.base import Source, Unreadable
from schemalint.sources.running.child import served_by


def imported(reference: str) -> Source:
    """`package.module:name`, where the name is a function, a class, a tool, a list of tools or an MCP server."""
    module, _, name = reference.partition(":")
    if not module or not name:
        raise Unreadable(reference, "--import takes package.module:name")
    sys.path.insert(0, os.getcwd())
    try:
        with contextlib.redirect_stdout(sys.stderr):
            value: Any = import_module(module)
            for attribute in name.split("."):
                value = getattr(value, attribute)
            return Source(reference, [to_plain(_document(value))])
    except (Exception, SystemExit) as error:
        raise Unreadable(reference, f"cannot be imported: {type(error).__name__}: {error}") from None
    finally:
        sys.path.remove(os.getcwd())


def _document(value: Any) -> Json:
    if (served := asyncio.run(served_by(value))) is not None:
        value = served
    if isinstance(value, list | tuple):
        return {"tools": [_entry(each) for each in value]}
    return _entry(value)


def _entry(value: Any) -> Json:
    tool = None if isinstance(value, dict) else read_tool(value)
    entry = tool.entry if tool else read_object(value)
    if isinstance(entry, Unread):
        raise TypeError(entry.reason)
    return entry
