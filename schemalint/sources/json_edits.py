"""Changes values in JSON text, and leaves every other character where it is."""

import json
import re
from collections.abc import Iterator, Sequence

from schemalint.findings import Path
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, Object, to_text
from schemalint.sources.json_text import COMMENT, STRING, JsonSource, Span

Edit = tuple[int, int, str]


def edited(source: JsonSource, replacements: Sequence[tuple[int, Path, Json]]) -> str:
    """The text with the value at each (document, path) replaced. No comment is lost."""
    splicer = _Splicer(source)
    edits = [
        edit
        for document, path, new in replacements
        for edit in splicer.edits(source.span(document, path), reach(source.documents[document], path)[1], new)
    ]
    pieces, offset = [], 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [source.text[offset:start], splicer.comments_in(start, end), text]
        offset = max(offset, end)
    return "".join([*pieces, source.text[offset:]])


class _Splicer:
    def __init__(self, source: JsonSource) -> None:
        self._source = source
        self._text = source.text
        line_end = re.search(r"\r\n|\r|\n", source.text)
        self._newline = line_end[0] if line_end else "\n"
        indent = re.search(r'[{\[] *[\r\n]+([ \t]+)["{]', source.plain)
        self._unit = indent[1] if indent else "  "

    def edits(self, span: Span, old: Json, new: Json, is_spread: bool = False) -> Iterator[Edit]:
        if to_text(old) == to_text(new):
            return
        members = self._source.members(span)
        if isinstance(old, dict) and isinstance(new, dict) and old and new:
            yield from self._object_edits(span, old, new)
        elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
            for index, member in enumerate(members.values()):
                yield from self.edits(member, old[index], new[index], self._starts_line(member))
        elif to_text([old]) == to_text(new):
            yield from [(span.start, span.start, "["), (span.end, span.end, "]")]
        else:
            yield span.start, span.end, self._rendered(new, span, is_spread)

    def _object_edits(self, span: Span, old: Object, new: Object) -> Iterator[Edit]:
        members = self._source.members(span)
        added = [key for key in new if key not in old]
        kept: list[Span] = []
        for key, member in members.items():
            successor = str(key) if key in new else added.pop(0) if added else None
            if successor is None:
                yield from self._removal(member)
                continue
            if successor != key:
                yield member.key, self._end_of_key(member), to_text(successor)
            kept.append(member)
            yield from self.edits(member, old[str(key)], new[successor], self._starts_line(member))
        last, final = kept[-1], list(members.values())[-1]
        is_spread = self._starts_line(last)
        gap = self._newline + self._indent(last) if is_spread else " "
        for key in added:
            yield last.end, last.end, f",{gap}{to_text(key)}: {self._rendered(new[key], last, is_spread)}"
        if last is not final and self._comma_after(final) is None and (comma := self._comma_after(last)):
            yield comma, comma + 1, ""

    def _removal(self, member: Span) -> Iterator[Edit]:
        start = member.key
        while self._text[start - 1] in " \t":
            start -= 1
        comma = self._comma_after(member)
        rest_of_line = re.compile(r"[ \t,]*[\r\n]").match(self._text, member.end)
        if self._starts_line(member) and rest_of_line and not self.comments_in(start, member.end):
            start -= len(self._newline) if self._text.endswith(self._newline, 0, start) else 0
        yield start, member.end, ""
        if comma:
            yield comma, comma + 1, ""

    def comments_in(self, start: int, end: int) -> str:
        if self._text[start:end] == self._source.plain[start:end]:
            return ""
        found = re.findall(rf"{STRING}|({COMMENT})", self._text[start:end])
        indent = self._indent(Span(start, start, end))
        return "".join(f"{comment}{self._newline}{indent}" for comment in found if comment)

    def _comma_after(self, member: Span) -> int | None:
        found = re.compile(rf"(?:[ \t\r\n]|{COMMENT})*+,").match(self._text, member.end)
        return found.end() - 1 if found else None

    def _end_of_key(self, member: Span) -> int:
        return self._source.plain.rindex('"', member.key, member.start) + 1

    def _before(self, span: Span) -> str:
        line, column = self._source.position_of(span.key)
        return self._source.excerpt(line, 0, min(column - 1, 1000))

    def _starts_line(self, span: Span) -> bool:
        return not self._before(span).strip()

    def _indent(self, span: Span) -> str:
        before = self._before(span)
        return before[: len(before) - len(before.lstrip())]

    def _rendered(self, value: Json, place: Span, is_spread: bool) -> str:
        is_flat = not isinstance(value, dict) and not (isinstance(value, list) and dict in map(type, value))
        text = json.dumps(value, ensure_ascii=False, indent=self._unit if is_spread and not is_flat else None)
        return text.replace("\n", self._newline + self._indent(place))
