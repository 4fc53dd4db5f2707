"""What a codec is, and the ones that put others together. Each of the rest handles one level of a value."""

from collections.abc import Mapping
from typing import Any

from schemalint.findings import Path
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json


class Notes:
    """What decoding noticed, each with its place in what the model sent."""

    def __init__(self) -> None:
        self.mistakes: list[tuple[Path, str]] = []
        self.respellings: list[tuple[Path, str]] = []
        """Where the model used the tool's own spelling: what the schema that it saw has instead."""


class Codec:
    """No method changes its argument, and each passes on a value that it does not recognise."""

    def encode(self, value: Json) -> Json:
        raise NotImplementedError

    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        raise NotImplementedError

    def locate(self, value: Json, path: Path) -> Path:
        """A path into the tool's `value`, as a path into what the model sent."""
        return path

    def touches(self) -> list[str]:
        """For the root's codec: the parameters that it changes."""
        return ["all arguments"]


class Chain(Codec):
    def __init__(self, first: Codec, second: Codec) -> None:
        self.first = first
        self.second = second

    def encode(self, value: Json) -> Json:
        return self.second.encode(self.first.encode(value))

    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        return self.first.decode(self.second.decode(value, path, notes), path, notes)

    def locate(self, value: Json, path: Path) -> Path:
        return self.second.locate(self.first.encode(value), self.first.locate(value, path))

    def touches(self) -> list[str]:
        first = self.first.touches()
        return first if isinstance(self.first, Boxed) else first + self.second.touches()


def chain(first: Codec | None, second: Codec | None) -> Codec | None:
    return Chain(first, second) if first and second else first or second


class Boxed(Codec):
    """A value travels as the only property of an object."""

    def __init__(self, name: str) -> None:
        self.name = name

    def encode(self, value: Json) -> Json:
        return {self.name: value}

    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        if isinstance(value, dict) and self.name in value:
            notes.mistakes += [((*path, name), "is not a known key") for name in value if name != self.name]
            return value[self.name]
        notes.mistakes.append(((*path, self.name), "is required"))
        return value

    def locate(self, value: Json, path: Path) -> Path:
        return (self.name, *path)


class Members(Codec):
    """Applies codecs to an object's properties, or to an array's items."""

    def __init__(self, container: Any, named: Mapping[str, Codec | None], rest: Codec | None = None) -> None:
        self.container = container
        self.named = named
        self.rest = rest

    def encode(self, value: Json) -> Json:
        return self._mapped(value, lambda codec, item, _: codec.encode(item))

    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        return self._mapped(value, lambda codec, item, step: codec.decode(item, (*path, step), notes))

    def locate(self, value: Json, path: Path) -> Path:
        codec = self.named.get(str(path[0]), self.rest) if path and type(value) is self.container else None
        if codec is None or not reach(value, path[:1])[0]:
            return path
        return (path[0], *codec.locate(value[path[0]], path[1:]))

    def touches(self) -> list[str]:
        names = [name for name, codec in self.named.items() if codec]
        return [*names, "undeclared keys"] if self.rest else names

    def _mapped(self, value: Json, apply: Json) -> Json:
        if type(value) is not self.container:
            return value
        if isinstance(value, list):
            return [apply(self.rest, item, index) for index, item in enumerate(value)]
        return {
            name: apply(codec, item, name) if (codec := self.named.get(name, self.rest)) else item
            for name, item in value.items()
        }


class Referenced(Codec):
    """The codec of a definition, looked up late because it may be recursive."""

    def __init__(self, codecs: Mapping[str, Codec | None], reference: str) -> None:
        self.codecs = codecs
        self.reference = reference

    def encode(self, value: Json) -> Json:
        codec = self.codecs[self.reference]
        return codec.encode(value) if codec else value

    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        codec = self.codecs[self.reference]
        return codec.decode(value, path, notes) if codec else value

    def locate(self, value: Json, path: Path) -> Path:
        codec = self.codecs[self.reference]
        return codec.locate(value, path) if codec else path
