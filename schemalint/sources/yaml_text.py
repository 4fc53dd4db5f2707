"""YAML 1.2, read as nodes so that each value has a position."""

import warnings
from contextlib import suppress
from typing import Any

from ruamel.yaml import YAML, MappingNode, ScalarNode, SequenceNode
from ruamel.yaml.error import YAMLError

from schemalint.findings import Path
from schemalint.schema.values import Json, show
from schemalint.sources.base import MAX_VALUES, Source, Unreadable

_TAG = "tag:yaml.org,2002:"
_NOT_STRINGS = {_TAG + name for name in ("null", "bool", "int", "float")}


class YamlSource(Source):
    def __init__(self, name: str, text: str) -> None:
        super().__init__(name, [], text)
        self._built: dict[int, tuple[Json, int] | None] = {}
        self._members: dict[int, dict[str, tuple[Any, Any]]] = {}
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # such as for an anchor that is defined twice, which is legal
                self._roots = self._composed(text)
                self.documents = [self._build(root)[0] for root in self._roots]
        except (YAMLError, ValueError, LookupError, AssertionError) as error:
            mark = getattr(error, "problem_mark", None)
            cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
            raise Unreadable(name, f"invalid YAML: {cause}", *(_position(mark) if mark else ())) from None

    def _composed(self, text: str) -> list[Any]:
        """libyaml is many times faster, but refuses some of YAML 1.2, and reads a few characters as 1.1 does."""
        if not any(sign in text for sign in ("%YAML", "\x85", "\u2028", "\u2029")):
            self._yaml = YAML(typ="safe")
            with suppress(YAMLError):
                return list(self._yaml.compose_all(text))
        self._yaml = YAML(typ="safe", pure=True)
        return list(self._yaml.compose_all(text))

    def locate(self, document: int, path: Path) -> tuple[int, int]:
        key = node = self._roots[document]
        for step in path:
            if isinstance(node, SequenceNode) and str(step).isdecimal() and int(step) < len(node.value):
                key = node = node.value[int(step)]
            elif step in self._members.get(id(node), ()):
                key, node = self._members[id(node)][str(step)]
            else:
                break
        return _position(key.start_mark)

    def _build(self, node: Any) -> tuple[Json, int]:
        """A node's value, and how many values that is once its aliases are written out."""
        if isinstance(node, ScalarNode):  # dates and custom tags stay strings
            is_string = str(node.tag) not in _NOT_STRINGS
            return node.value if is_string else self._yaml.constructor.construct_object(node), 1
        if id(node) not in self._built:
            self._built[id(node)] = None
            is_mapping = isinstance(node, MappingNode)
            members = self._members_of(node) if is_mapping else {}
            built = [self._build(child) for child in ([v for _, v in members.values()] if is_mapping else node.value)]
            values, size = [value for value, _ in built], 1 + sum(size for _, size in built)
            if size > MAX_VALUES:
                raise self._refusal(f"its aliases expand to more than {MAX_VALUES:,} values", node)
            self._built[id(node)] = dict(zip(members, values, strict=True)) if is_mapping else values, size
        result = self._built[id(node)]
        if result is None:
            raise self._refusal("an alias refers to the value that contains it", node)
        return result

    def _members_of(self, node: Any) -> dict[str, tuple[Any, Any]]:
        own: dict[str, tuple[Any, Any]] = {}
        merged: dict[str, tuple[Any, Any]] = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise self._refusal("a key must be a plain value", key)
            if str(key.tag) == _TAG + "merge":
                for base in value.value if isinstance(value, SequenceNode) else [value]:
                    if not isinstance(self._build(base)[0], dict):
                        raise self._refusal("only a mapping can be merged", key)
                    merged = self._members[id(base)] | merged
            elif key.value in own:
                if self._build(value)[0] != self._build(own[key.value][1])[0]:
                    raise self._refusal(f"duplicate key {show(key.value)}", key)
                self.repeated_keys.append((show(key.value), *_position(key.start_mark)))
            else:
                own[key.value] = key, value
        members = self._members[id(node)] = merged | own
        return members

    def _refusal(self, cause: str, node: Any) -> Unreadable:
        return Unreadable(self.name, cause, *_position(node.start_mark))


def _position(mark: Any) -> tuple[int, int]:
    return mark.line + 1, mark.column + 1
