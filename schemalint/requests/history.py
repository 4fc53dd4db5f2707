"""Brings the names and calls in a request's conversation into line with its prepared tools."""

from collections.abc import Callable, Mapping
from typing import Any

from schemalint.apis.formats import APIS
from schemalint.apis.places import Places, find
from schemalint.requests.editing import Editor
from schemalint.schema.values import Json, Object


def with_references_renamed(request: Object, stand_ins: Mapping[str, str]) -> Object:
    places = _in_conversation(request, "reference_places")
    places += [each for api in APIS.values() for each in find(request, api.setting_reference_places)]
    return _renamed(request, places, stand_ins)


def with_history_encoded(request: Object, stand_ins: Mapping[str, str], encode: Callable[[Any], Json]) -> Object:
    editor = Editor(request)
    for path, call in _in_conversation(request, "call_places"):
        editor.put(path, encode(call))
    return _renamed(editor.result, _in_conversation(editor.result, "result_name_places"), stand_ins)


def _in_conversation(request: Object, kind: str) -> Places:
    return [each for api in APIS.values() for each in find(request, getattr(api, kind), f"{api.conversation_key} *")]


def _renamed(request: Object, places: Places, stand_ins: Mapping[str, str]) -> Object:
    editor = Editor(request)
    for path, name in places:
        if isinstance(name, str) and name in stand_ins:
            editor.put(path, stand_ins[name])
    renamed: Object = editor.result
    return renamed
