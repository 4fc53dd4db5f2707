"""Where a project's code registers the tools that a live server has listed."""

import re
from collections.abc import Iterable

from schemalint.cli.found import Found
from schemalint.sources.base import Source, Spot

Place = tuple[Source, tuple[int, int]]


class Registrations:
    def __init__(self, sources: Iterable[Source], sets: Iterable[Found]) -> None:
        self._sources = {source.name: source for source in sources if source.is_code and source.spots}
        self._named: dict[str, list[Place]] = {}
        for source in self._sources.values():
            for spot in source.spots:
                self._named.setdefault(spot.name or "", []).append((source, spot[:2]))
        for found in (each for each in sets if each.source.is_code):
            self._sources[found.source.name] = found.source
            for tool in found.tools.tools:
                position = found.source.locate(found.document, (*tool.body_path, "name")) or (1, 1)
                self._named.setdefault(str(tool.name), []).append((found.source, position))
        self._known: dict[str, Place | None] = {}

    def of(self, name: str) -> Place | None:
        """None unless there is just one such place."""
        if name not in self._known:
            # A server that mounts another puts a prefix before its names.
            unprefixed = re.split(r"[_./-]", name, maxsplit=1)[-1]
            places = self._named.get(name) or self._quoted(name) or self._named.get(unprefixed or name, [])
            self._known[name] = places[0] if len(places) == 1 else None
        return self._known[name]

    def uncovered(self, source: Source, spots: list[Spot], names: Iterable[str]) -> list[Spot]:
        """The spots of a source that none of these tools accounts for."""
        positions = [place[1] for place in map(self.of, names) if place and place[0].name == source.name]
        rest = [spot for spot in spots if spot[:2] not in positions]
        unexplained = len(positions) - (len(spots) - len(rest))
        return [] if positions and unexplained >= len(rest) and not any(spot.name for spot in rest) else rest

    def _quoted(self, name: str) -> list[Place]:
        quoted = re.compile(rf"""(["'`]){re.escape(name)}\1""")
        return [
            (each, each.position_of(m.start())) for each in self._sources.values() for m in quoted.finditer(each.text)
        ]
