"""Objects that travel with other keys, or as lists."""

from collections.abc import Collection

from schemalint.codecs.base import Codec, Notes
from schemalint.findings import Path
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, Object, show


class NullForAbsent(Codec):
    """An absent property travels as null. Where null is itself a value, a given one is boxed."""

    def __init__(self, names: list[str], boxed: list[str]) -> None:
        self.names = names
        self.boxed = boxed

    def encode(self, value: Json) -> Json:
        if not isinstance(value, dict):
            return value
        given = {name: {"value": item} if name in self.boxed else item for name, item in value.items()}
        return given | {name: None for name in self.names if name not in value}

    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        if not isinstance(value, dict):
            return value
        optional = set(self.names)
        given = {name: item for name, item in value.items() if item is not None or name not in optional}
        for name in self.boxed:
            if isinstance(given.get(name), dict) and given[name].keys() == {"value"}:
                given[name] = given[name]["value"]
        return given

    def locate(self, value: Json, path: Path) -> Path:
        return (path[0], "value", *path[1:]) if path and path[0] in self.boxed else path

    def touches(self) -> list[str]:
        return self.names


class Filler(Codec):
    """A property that exists only because the target needs one."""

    def encode(self, value: Json) -> Json:
        return {"confirm": True} | value if isinstance(value, dict) else value

    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        return {k: v for k, v in value.items() if k != "confirm" or v is not True} if isinstance(value, dict) else value


class Renamed(Codec):
    """Some properties travel under stand-ins. An undeclared key that is spelt like one gains a mark."""

    _MARK = "~"

    def __init__(self, stand_ins: dict[str, str], declared: Collection[str]) -> None:
        self.stand_ins = stand_ins
        self.originals = {new: old for old, new in stand_ins.items()}
        self.declared = frozenset(declared)

    def sent_name(self, name: str) -> str:
        return self.stand_ins.get(name) or (name + self._MARK if self._is_lookalike(name) else name)

    def _is_lookalike(self, name: str) -> bool:
        return name.rstrip(self._MARK) in self.originals and name not in self.declared

    def encode(self, value: Json) -> Json:
        return {self.sent_name(key): item for key, item in value.items()} if isinstance(value, dict) else value

    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        if not isinstance(value, dict):
            return value
        decoded: Object = {}
        for key, item in value.items():
            name = self.originals.get(key, key[:-1] if self._is_lookalike(key) else key)
            if name in decoded:
                notes.mistakes.append(((*path, key), f"is given twice; give only {self.sent_name(name)}"))
            elif key in self.stand_ins:
                notes.respellings.append(((*path, key), f"the key {show(self.stand_ins[key])}"))
            decoded[name] = item
        return decoded

    def locate(self, value: Json, path: Path) -> Path:
        return (self.sent_name(path[0]), *path[1:]) if path and isinstance(path[0], str) else path

    def touches(self) -> list[str]:
        return list(self.stand_ins)


class Pairs(Codec):
    """A map travels as a list of its entries."""

    def encode(self, value: Json) -> Json:
        return [{"key": key, "value": item} for key, item in value.items()] if isinstance(value, dict) else value

    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        if not isinstance(value, list):
            return value
        entries: Object = {}
        for index, pair in enumerate(value):
            if not (isinstance(pair, dict) and isinstance(pair.get("key"), str) and pair.keys() == {"key", "value"}):
                notes.mistakes.append(((*path, index), "must be an object with just a string `key` and a `value`"))
            elif pair["key"] in entries:
                notes.mistakes.append(((*path, index, "key"), f"the key {show(pair['key'])} appears twice"))
            else:
                entries[pair["key"]] = pair["value"]
        return entries

    def locate(self, value: Json, path: Path) -> Path:
        if path and isinstance(value, dict) and path[0] in value:
            return (list(value).index(path[0]), "value", *path[1:])
        return path


class OtherKeys(Codec):
    """The keys that an object does not declare travel together in one property."""

    def __init__(self, name: str, declared: frozenset[str]) -> None:
        self.name = name
        self.declared = declared

    def encode(self, value: Json) -> Json:
        if not isinstance(value, dict):
            return value
        others = {key: item for key, item in value.items() if key not in self.declared}
        own = {key: item for key, item in value.items() if key in self.declared}
        return own | {self.name: others} if others else own

    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        if not isinstance(value, dict) or self.name not in value:
            return value
        own = dict(value)
        others = own.pop(self.name)
        if not isinstance(others, dict):
            notes.mistakes.append(((*path, self.name), "must hold keys and their values"))
            return own
        for key in others:
            if key in self.declared or key in own:
                notes.mistakes.append(
                    ((*path, self.name), f"{show(key)} has a place of its own and cannot be given here")
                )
        return own | others

    def locate(self, value: Json, path: Path) -> Path:
        return (self.name, *path) if path and path[0] not in self.declared and reach(value, path[:1])[0] else path

    def touches(self) -> list[str]:
        return [self.name]
