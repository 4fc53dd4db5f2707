"""Reads target files."""

import json
import os
import tomllib
import warnings
from functools import cached_property

from schemalint.errors import InvalidTarget, suggestion
from schemalint.schema.document import parse
from schemalint.schema.pointers import to_accessor
from schemalint.schema.validation import problems
from schemalint.schema.values import Object
from schemalint.targets.facts import Fact


def built_in_folder() -> str:
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    shipped = os.path.join(package, "_rules")
    return shipped if os.path.isdir(shipped) else os.path.join(os.path.dirname(package), "rules")


class TargetFile:
    def __init__(self, path: str, is_built_in: bool = False) -> None:
        self.path = path
        self.name = os.path.basename(path).removesuffix(".toml").lower()
        self.is_built_in = is_built_in

    @cached_property
    def header(self) -> Object:
        """The keys before the first table. Finding a model reads every file's, so the rest waits."""
        if self.is_built_in and "content" not in self.__dict__:
            lines = (line.partition(" = ") for line in self._text.partition("\n[")[0].splitlines())
            return {key: json.loads(value) for key, _, value in lines if value}  # these lines are JSON too
        return {key: value for key, value in self.content.items() if key not in ("facts", "sources")}

    @cached_property
    def content(self) -> Object:
        try:
            content = tomllib.loads(self._text)
        except (OSError, ValueError) as error:
            raise InvalidTarget(f"{self.path}: {getattr(error, 'strerror', None) or error}") from None
        if not self.is_built_in and (faults := faults_in(content)):
            raise InvalidTarget("\n".join(f"{self.path}: {fault}" for fault in faults))
        for fault in faults_in(content | {"format": 2}) if content.get("format") != 2 else ():
            warnings.warn(f"{self.path}: {fault}", stacklevel=1)
        return content

    @cached_property
    def facts(self) -> dict[str, Fact]:
        sources = self.content.get("sources", {})
        return {
            id: Fact(id, self.name, options, sources.get(options.get("source")))
            for id, options in self.content.get("facts", {}).items()
        }

    @cached_property
    def _text(self) -> str:
        with open(self.path, encoding="utf-8-sig") as file:
            return file.read()


def faults_in(content: Object) -> list[str]:
    """What is wrong with a parsed target file, by rules/target.schema.json."""

    with open(os.path.join(built_in_folder(), "target.schema.json"), encoding="utf-8") as file:
        document = parse(json.load(file))
    faults = []
    for problem in problems(
        json.loads(json.dumps(content, default=str)), document.root, document.definitions, formats=True
    ):
        hint = ""
        if problem.keyword == "additionalProperties" and isinstance(problem.node, dict):
            hint = suggestion(str(problem.path[-1]), problem.node.get("properties", ()))
        message = problem.message
        if problem.keyword == "propertyNames":
            message = f"{content['facts'][problem.path[1]]['check']} does not read this key, so it has no effect"
        faults.append(f"{to_accessor(problem.path)}: {message}.{hint}")
    return faults or [
        f"facts.{id}.source: no source is named {fact['source']!r}."
        for id, fact in content.get("facts", {}).items()
        if "source" in fact and fact["source"] not in content.get("sources", {})
    ]
