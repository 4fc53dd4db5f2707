"""Decides which of a project's files are worth parsing, and finds the tools in them."""

import json
import os
import re
from collections.abc import Callable
from functools import cache

from schemalint.apis.discovery import is_schema, schema_set, search
from schemalint.apis.formats import TELLTALES
from schemalint.apis.toolset import ToolSet
from schemalint.errors import LimitExceeded
from schemalint.schema.repair import is_parameter_map
from schemalint.sources import files
from schemalint.sources.base import Source, Spot, Unreadable

Sets = list[tuple[int, ToolSet]]
"""Each with the number of its document."""

# What a file with tools has, in lower case. Each starts with plain text, for which a search is quickest.
_VALUE = rb"""\\?["']?\s*[:=]"""
_SIGNS_IN_DATA = (
    rb"schema",
    rb"toolspec",
    rb"param[a-z]{2,5}" + _VALUE,
    rb"function(?:s?%b|_?de)" % _VALUE,
    rb"format%b\s*[{\n]" % _VALUE,
)
_SIGNS_IN_CODE = (rb"tool", rb"_format\b", rb"zodfunction", *_SIGNS_IN_DATA)
_TEST_CODE = r"(^|/)(tests?|__tests__|__mocks__|testdata)/|(^|/)(test_[^/]*|conftest)\.py$|[._](test|spec)\.\w+$"


def may_hold_tools(name: str, data: bytes) -> bool:
    encoding = json.detect_encoding(data)
    lower = (data if encoding.startswith("utf-8") else data.decode(encoding, errors="replace").encode()).lower()
    signs = _searches(_SIGNS_IN_CODE if name.lower().endswith(files.CODE_SUFFIXES) else _SIGNS_IN_DATA)
    return any(word in lower and search(lower) for word, search in signs)


@cache
def _searches(signs: tuple[bytes, ...]) -> list[tuple[bytes, Callable[[bytes], object]]]:
    return [(sign[:4], re.compile(sign).search) for sign in signs]


def is_test_code(path: str) -> bool:
    """Its tools are stand-ins that no model gets. Data in a test folder, such as a snapshot, may well be real."""
    may_be = any(word in path for word in ("test", "spec", "mocks")) and path.lower().endswith(files.CODE_SUFFIXES)
    return may_be and bool(re.search(_TEST_CODE, path.replace(os.sep, "/")))


def starts_as_json(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            start = file.read(200)
    except OSError:
        return False
    return start.decode(json.detect_encoding(start), errors="ignore").lstrip().startswith(("{", "["))


def read_if_any(name: str, data: bytes) -> tuple[Source, Sets] | None:
    """A file that may hold anything. If it cannot be parsed, that matters only where its text has a tool's keys."""
    if not may_hold_tools(name, data):
        return None
    try:
        source = files.parse(name, data)
        return source, sets_in(source, takes_schemas=False)
    except Unreadable:
        text = data.decode(json.detect_encoding(data), errors="replace")
        telltale = re.search(TELLTALES, text) or (name.endswith(".py") and re.search(r"(?m)^\s*@[\w.]*tool\b", text))
        if telltale and name.endswith(".snap") and not text.lstrip().startswith(("{", "[")):
            return _ForeignSnapshot(name, text, telltale.start()), []
        if telltale:
            raise
        return None


def sets_in(source: Source, takes_schemas: bool) -> Sets:
    try:
        sets = [(index, each) for index, document in enumerate(source.documents) for each in search(document)]
    except LimitExceeded as error:
        raise Unreadable(source.name, str(error)) from None
    if takes_schemas and not (source.is_code and (sets or source.spots)):
        holders = {index for index, _ in sets}
        others = [(index, document) for index, document in enumerate(source.documents) if index not in holders]
        sets += [(index, schema_set(each)) for index, each in others if is_schema(each) or is_parameter_map(each)]
    return sets


class _ForeignSnapshot(Source):
    """One in a test runner's own notation, such as Jest's."""

    def __init__(self, name: str, text: str, offset: int) -> None:
        super().__init__(name, [], text)
        self.spots = [Spot(*self.position_of(offset), None)]

    def how_to_check(self) -> str:
        return "save the snapshot as JSON, or use --mcp COMMAND"
