"""What a misspelt keyword or type name evidently means."""

from functools import lru_cache

from schemalint.schema.keywords import BY_TYPE, DEFINITIONS, SHAPES, TYPE_SPECIFIC, declared_types
from schemalint.schema.values import Object

_TYPE_ALIASES = {
    "string": "string str text char varchar",
    "integer": "integer int long short bigint int32 int64",
    "number": "number float double decimal",
    "boolean": "boolean bool",
    "array": "array list tuple arraylist set",
    "object": "object dict map hashmap mapping",
    "null": "null none nonetype nil",
}
TYPE_MEANT = {alias: name for name, aliases in _TYPE_ALIASES.items() for alias in aliases.split()}
ANY_TYPE = ("any", "", "type_unspecified")

_MISSPELLABLE = {
    keyword.lower(): keyword
    for keyword in SHAPES
    if keyword[0] != "$" and keyword not in {"examples", "if", "then", "else", "not", *DEFINITIONS}
}
_OTHER_NUMBER = {"item": "items", "property": "properties", "enums": "enum", "types": "type"}


def keyword_meant(word: str, node: Object) -> str | None:
    """The keyword that an unknown one stands for, when its value and its neighbours bear that out."""
    keyword = nearest_keyword(word)
    if keyword is None or keyword in node or not SHAPES[keyword].fits(node[word]):
        return None
    types = declared_types(node) if SHAPES["type"].fits(node.get("type")) else []
    if keyword in TYPE_SPECIFIC and types and not any(keyword in BY_TYPE[name] for name in types):
        return None
    return keyword


@lru_cache(maxsize=1024)
def nearest_keyword(word: str) -> str | None:
    if word in SHAPES or word.startswith("x-") or len(word) > 30:
        return None
    plain = word.lower().replace("_", "").replace("-", "").strip()
    if exact := _MISSPELLABLE.get(plain) or _OTHER_NUMBER.get(plain):
        return exact
    near = [keyword for known, keyword in _MISSPELLABLE.items() if len(known) > 6 and one_slip(plain, known)]
    return near[0] if len(near) == 1 else None


def one_slip(typed: str, known: str) -> bool:
    """Whether one wrong, missing, extra or swapped letter separates two words."""
    if abs(len(typed) - len(known)) > 1:
        return False
    same = next((i for i, (a, b) in enumerate(zip(typed, known, strict=False)) if a != b), len(known))
    a, b = typed[same:], known[same:]
    return a[1:] in (b[1:], b) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:]) or known[:-1] == typed
