"""Values that travel as another type."""

from schemalint.codecs.base import Codec, Notes
from schemalint.findings import Path
from schemalint.schema.values import Json, copy, from_text, identity, is_json, show, to_text
from schemalint.schema.wording import listed

FURTHER_ITEMS = "further_items"


class Labels(Codec):
    """Each allowed value travels as a string."""

    def __init__(self, values: dict[str, Json]) -> None:
        self.values = values
        self.labels = {identity(value): label for label, value in values.items()}

    def encode(self, value: Json) -> Json:
        return self.labels.get(identity(value), value)

    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        if isinstance(value, str) and value in self.values:
            return copy(self.values[value])
        if identity(value) in self.labels:
            notes.respellings.append((path, show(self.labels[identity(value)])))
        elif value is not None:
            notes.mistakes.append((path, f"expected one of {listed(list(self.values))}, got {show(value)}"))
        return value


class JsonText(Codec):
    """An object travels as a string."""

    def encode(self, value: Json) -> Json:
        return _as_text(value) if isinstance(value, dict) else value

    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        return _parsed(value, path, notes) if isinstance(value, str) else value


class BoxedText(Codec):
    """A value of any type travels as `{"json": text}`, so that a plain string is never taken for JSON text."""

    KEY = "json"

    def __init__(self, spares_scalars: bool) -> None:
        self.spares_scalars = spares_scalars

    def encode(self, value: Json) -> Json:
        return value if self.spares_scalars and isinstance(value, str | int | float) else {self.KEY: _as_text(value)}

    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        is_box = isinstance(value, dict) and value.keys() == {self.KEY} and isinstance(value[self.KEY], str)
        return _parsed(value[self.KEY], (*path, self.KEY), notes) if is_box else value


def _as_text(value: Json) -> str:
    return to_text(value).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")  # `.` matches neither


def _parsed(text: str, path: Path, notes: Notes) -> Json:
    try:
        if not is_json(value := from_text(text), len(path)):
            raise ValueError("it has NaN or a number that is too large")
    except ValueError as error:
        notes.mistakes.append((path, f"must be a string that holds valid JSON text: {error}"))
        return text
    return value


class NamedItems(Codec):
    """A tuple travels as an object with one property for each position."""

    def __init__(self, names: list[str], has_rest: bool) -> None:
        self.names = names
        self.has_rest = has_rest

    def encode(self, value: Json) -> Json:
        if not isinstance(value, list):
            return value
        named, rest = dict(zip(self.names, value, strict=False)), value[len(self.names) :]
        return named if not rest else named | {FURTHER_ITEMS: rest} if self.has_rest else value

    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        if not isinstance(value, dict):
            return value
        rest = value.get(FURTHER_ITEMS, [])
        items = [value[name] for name in self.names if name in value]
        needed = self.names if rest else self.names[: len(items)]
        notes.mistakes += [
            ((*path, name), "is required, since a later item is given") for name in needed if name not in value
        ]
        notes.mistakes += [
            ((*path, name), "is not a known key") for name in value if name not in (*self.names, FURTHER_ITEMS)
        ]
        if not isinstance(rest, list):
            notes.mistakes.append(((*path, FURTHER_ITEMS), "must be an array"))
            return items
        return items + rest

    def locate(self, value: Json, path: Path) -> Path:
        if not path or not isinstance(path[0], int):
            return path
        beyond = path[0] - len(self.names)
        return (self.names[path[0]], *path[1:]) if beyond < 0 else (FURTHER_ITEMS, beyond, *path[1:])
