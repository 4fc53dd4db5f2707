"""What all the requests of one wrapped client share."""

import json
import logging
import re
from typing import cast
from urllib.parse import unquote
from weakref import WeakSet

from schemalint.apis.formats import APIS, TOOL_LISTS, Envelope, types_in
from schemalint.apis.outputs import outputs_in
from schemalint.apis.toolset import declared_in_conversation
from schemalint.errors import InvalidInput, UnknownModel
from schemalint.findings import Finding
from schemalint.live.exchange import Exchange, Policy
from schemalint.live.memory import Memory
from schemalint.options import Given
from schemalint.requests.outgoing import Outgoing
from schemalint.requests.prepare import prepare
from schemalint.requests.prepared import Prepared
from schemalint.requests.store import Store
from schemalint.schema.values import Object
from schemalint.targets.catalog import BUILT_IN
from schemalint.targets.target import Target

_LOG = logging.getLogger("schemalint")
_ROUTES = [(re.compile(f"(?:{api.url_path})/?$"), api) for api in APIS.values() if api.url_path]


class Wrapper:
    def __init__(self, target: Target | None, strict: bool | None, retries: int, passes: bool, options: Given) -> None:
        self._target = target
        self._strict = strict
        self._options = options
        self._policy = Policy(retries, passes, Memory())
        self.host: str | None = None
        """Who serves the models, where the kind of client says so."""
        self._reported: WeakSet[Outgoing] = WeakSet()
        self._logged: Store[bool] = Store(2**22)

    def watches(self, path: str) -> bool:
        return any(route.search(path) for route, _ in _ROUTES)

    def exchange(self, address: str, path: str, body: bytes) -> Exchange | None:
        """None for a request that has no schema, which passes as it is."""
        api, match = next((api, match) for route, api in _ROUTES if (match := route.search(path)))
        try:
            request = json.loads(body)
        except ValueError:
            return None
        if not isinstance(request, dict):
            return None
        inherited = {
            key: value for key, value in self._policy.memory.resume(api, request).items() if key not in request
        }
        request |= inherited
        if not _has_schema(request):
            return None
        target = self._target or self._target_for(request.get("model") or match.groupdict().get("model"), address)
        prepared = prepare(request, target, strict=self._strict, endpoint=cast(Envelope, api.name), **self._options)
        outgoing = prepared.outgoing
        if not (outgoing.ready or outgoing.outputs):
            return None
        if api.is_deferred(request) and outgoing.needs_restoring:
            raise InvalidInput("`wrap` cannot restore a reply that is fetched later. Stream it, or use `prepare`.")
        self._log_losses(prepared)
        for key in inherited:
            prepared.payload.pop(key, None)
        return Exchange(api, request, body, prepared, self._policy)

    def _target_for(self, model: object, address: str) -> Target:
        fix = 'Name the rules that apply, as in wrap(client, model="HOST/MODEL").'
        if not isinstance(model, str):
            raise UnknownModel(f"The request names no model. {fix}")
        host = BUILT_IN.host_at(address) or self.host
        try:
            return BUILT_IN.resolve(f"{host}/{unquote(model)}" if host else unquote(model))
        except UnknownModel as error:
            raise UnknownModel(f"{error} {fix}") from None

    def _log_losses(self, prepared: Prepared) -> None:
        if prepared.outgoing in self._reported:
            return
        self._reported.add(prepared.outgoing)
        losses: dict[tuple[str | None, str], list[Finding]] = {}
        for change in prepared.changes:
            if change.severity != "note":
                losses.setdefault((change.tool, change.target), []).append(change)
        for (tool, target), changes in losses.items():
            text = "\n".join(f"  {change._replace(tool=None)}" for change in changes)
            if not self._logged.get((tool, target, text)):
                self._logged.put((tool, target, text), True, len(text) + 300)
                _LOG.warning("%s on %s:\n%s", tool or "The request", target, text)


def _has_schema(request: Object) -> bool:
    lists = (request.get(place[0]) for place in TOOL_LISTS if len(place) == 1)
    return bool(any(lists) or outputs_in(request, ()) or declared_in_conversation(request, types_in(request)))
