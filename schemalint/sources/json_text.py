"""JSON, JSON with comments and trailing commas, and JSON Lines."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from schemalint.findings import Path
from schemalint.schema.values import Json, Object, show, to_text
from schemalint.sources.base import Source, Unreadable

STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
COMMENT = r"//[^\r\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_SPACE = re.compile(r"[ \t\r\n]*").match
_BEFORE_MEMBER = re.compile(rf"[ \t\r\n,]*(?:({STRING})[ \t\r\n]*:[ \t\r\n]*)?").match
_BEFORE_ITEM = re.compile(r"[ \t\r\n,]*").match
_skip = json.JSONDecoder().raw_decode


class Span(NamedTuple):
    """The offsets of a member. For an array's item, `key` is `start`."""

    key: int
    start: int
    end: int


class _Refused(ValueError):
    pass


class JsonSource(Source):
    """`plain` is the text with comments and trailing commas blanked out, so offsets hold for both."""

    def __init__(self, name: str, text: str) -> None:
        super().__init__(name, [], text)
        self.plain = text
        self.spans: list[Span] = []
        self._has_repeats = False
        self._indexes: dict[int, tuple[dict[str, tuple[int, int]], Iterator[tuple[str | int, int, int]]]] = {}
        try:
            try:
                self._parse()
            except json.JSONDecodeError:
                self.plain = _without_extensions(text)
                self._parse()
            if self._has_repeats:
                self.repeated_keys = [
                    (key, *self.position_of(at)) for key, at in _oddities(self.plain) if key[0] == '"'
                ]
        except json.JSONDecodeError as error:
            cause = f"invalid JSON: {error.msg.removesuffix(' at').lower()}"
            raise Unreadable(name, cause, *self.position_of(error.pos)) from None
        except _Refused as refusal:
            culprit, offset = next(each for each in _oddities(self.plain) if each[0] == refusal.args[0])
            cause = f"duplicate key {culprit}" if culprit[0] == '"' else f"invalid JSON: {culprit} is not a JSON number"
            raise Unreadable(name, cause, *self.position_of(offset)) from None
        except ValueError:
            raise Unreadable(name, "a number has too many digits") from None

    def _parse(self) -> None:
        decode = json.JSONDecoder(object_pairs_hook=self._object, parse_constant=_constant).raw_decode
        self.documents, self.spans, offset = [], [], 0
        while (offset := _SPACE(self.plain, offset).end()) < len(self.plain):  # type: ignore[union-attr]
            document, end = decode(self.plain, offset)
            if self.documents and not isinstance(document, dict | list):
                raise json.JSONDecodeError("Unexpected text after the end of the document", self.plain, offset)
            self.documents.append(document)
            self.spans.append(Span(offset, offset, end))
            offset = end

    def members(self, container: Span) -> dict[str | int, Span]:
        found = {step: (key, start) for step, key, start in self._scan(container.start)}
        return {step: Span(key, start, _skip(self.plain, start)[1]) for step, (key, start) in found.items()}

    def span(self, document: int, path: Path) -> Span:
        key, start = self._find(document, path)
        return Span(key, start, _skip(self.plain, start)[1])

    def has_comment(self, document: int, path: Path) -> bool:
        """Whether a comment stands in a member, or before it, or after it on its line."""
        if self.plain is self.text:
            return False
        key, _, end = self.span(document, path)
        start = len(self.plain[:key].rstrip())
        stop = re.compile(r"[ \t,]*").match(self.plain, end).end()  # type: ignore[union-attr]
        return self.text[start:stop].replace(",", " ") != self.plain[start:stop].replace(",", " ")

    def locate(self, document: int, path: Path) -> tuple[int, int]:
        return self.position_of(self._find(document, path)[0])

    def _find(self, document: int, path: Path) -> tuple[int, int]:
        """Only the containers on the way are indexed, and each only as far as need be."""
        place = self.spans[document][:2]
        for step in map(str, path):
            if place[1] not in self._indexes:
                self._indexes[place[1]] = {}, self._scan(place[1])
            known, rest = self._indexes[place[1]]
            while step not in known:
                if (member := next(rest, None)) is None:
                    return place
                known[str(member[0])] = member[1:]
            place = known[step]
        return place

    def _scan(self, container: int) -> Iterator[tuple[str | int, int, int]]:
        """Each member's step, and the offsets of its key and its value."""
        text, offset, opener = self.plain, container + 1, self.plain[container]
        for index in count() if opener in "{[" else ():
            before = (_BEFORE_MEMBER if opener == "{" else _BEFORE_ITEM)(text, offset)
            assert before is not None
            start = before.end()
            if text[start] in "}]":
                return
            if opener == "{":
                yield json.loads(before[1]) if "\\" in before[1] else before[1][1:-1], before.start(1), start
            else:
                yield index, start, start
            offset = _skip(text, start)[1]

    def _object(self, pairs: list[tuple[str, Json]]) -> Object:
        result = dict(pairs)
        if len(result) < len(pairs):
            self._has_repeats = True
            for key, value in pairs:
                if to_text(value) != to_text(result[key]):
                    raise _Refused(show(key))
        return result


def _constant(word: str) -> None:
    raise _Refused(word)


def _without_extensions(text: str) -> str:
    def blank(match: re.Match[str]) -> str:
        return match[0] if match[0][0] in '"[{' else re.sub(r"[^\r\n]", " ", match[0])

    uncommented = re.sub(rf'{STRING}|"[^\n]*|{COMMENT}', blank, text)
    return re.sub(rf'{STRING}|"[^\n]*|[\[{{][ \t\r\n]*,|,(?=[ \t\r\n]*[}}\]])', blank, uncommented)


def _oddities(text: str) -> Iterator[tuple[str, int]]:
    """Each repeated key, NaN and Infinity, with its offset. The decoder meets them but does not say where."""
    open_objects: list[set[str]] = []
    for match in re.finditer(rf"({STRING})([ \t\r\n]*:)?|[{{}}]|NaN|-?Infinity", text):
        if match[2]:
            key = json.loads(match[1])
            if key in open_objects[-1]:
                yield show(key), match.start()
            open_objects[-1].add(key)
        elif match[0] == "{":
            open_objects.append(set())
        elif match[0] == "}":
            open_objects.pop()
        elif not match[1]:
            yield match[0], match.start()
