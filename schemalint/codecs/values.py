"""Values that travel as another type."""

from schemalint.codecs.base import Codec, Mistakes
from schemalint.findings import Path
from schemalint.schema import prose
from schemalint.schema.values import Json, copy, from_text, has_type, identity, is_json, show, to_text

FURTHER_ITEMS = "further_items"


class Labels(Codec):
    """Each allowed value travels as a string."""

    def __init__(self, values: dict[str, Json]) -> None:
        self.values = values
        self.labels = {identity(value): label for label, value in values.items()}

    def encode(self, value: Json) -> Json:
        return self.labels.get(identity(value), value)

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        if isinstance(value, str) and value in self.values:
            return copy(self.values[value])
        if value is not None and identity(value) not in self.labels:
            mistakes.append((path, f"expected one of {prose.listed(list(self.values))}, got {show(value)}"))
        return value


class JsonText(Codec):
    def __init__(self, types: list[str]) -> None:
        self.types = types

    def encode(self, value: Json) -> Json:
        if self.types and not has_type(value, self.types):
            return value
        return to_text(value).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")  # `.` matches neither

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        if not isinstance(value, str):
            return value
        try:
            if not is_json(parsed := from_text(value), len(path)):
                raise ValueError("it has NaN or a number that is too large")
        except ValueError as error:
            mistakes.append((path, f"must be a string that holds valid JSON text: {error}"))
            return value
        return parsed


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

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        if not isinstance(value, dict):
            return value
        rest = value.get(FURTHER_ITEMS, [])
        items = [value[name] for name in self.names if name in value]
        needed = self.names if rest else self.names[: len(items)]
        mistakes += [
            ((*path, name), "is required, since a later item is given") for name in needed if name not in value
        ]
        mistakes += [
            ((*path, name), "is not a known key") for name in value if name not in (*self.names, FURTHER_ITEMS)
        ]
        if not isinstance(rest, list):
            mistakes.append(((*path, FURTHER_ITEMS), "must be an array"))
            return items
        return items + rest

    def locate(self, value: Json, path: Path) -> Path:
        if not path or not isinstance(path[0], int):
            return path
        beyond = path[0] - len(self.names)
        return (self.names[path[0]], *path[1:]) if beyond < 0 else (FURTHER_ITEMS, beyond, *path[1:])
