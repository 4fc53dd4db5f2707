"""Changes a document by copying only the containers on the way to each change."""

from __future__ import annotations

from typing import Any

from schemalint.findings import Path
from schemalint.schema.values import Json
from schemalint.tools.envelopes import as_dict


class Editor:
    def __init__(self, document: Json) -> None:
        self.result: Any = _shallow_copy(document)
        self._copies: dict[Path, Any] = {(): self.result}

    def at(self, path: Path) -> Any:
        """The container at a path, safe to change."""
        if path not in self._copies:
            parent = self.at(path[:-1])
            self._copies[path] = parent[path[-1]] = _shallow_copy(parent[path[-1]])
        return self._copies[path]


def _shallow_copy(container: Json) -> Any:
    if type(container) is dict or type(container) is list:
        return container.copy()
    return list(container) if isinstance(container, list | tuple) else dict(as_dict(container))
