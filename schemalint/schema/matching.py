"""Matches ECMA-262 regular expressions with `regex`, the engine that can be stopped."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from time import thread_time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

_SECONDS = 0.25
_SECONDS_PER_CHARACTER = 5e-6

_ESCAPE = r"""
    \\[pP]\{[^}]*\} | \\u\{[0-9a-fA-F]+\} | \\c[A-Za-z] | \\x[0-9a-fA-F]{2}
  | \\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2} | \\u[0-9a-fA-F]{4}
"""
_TOKEN = rf"""(?sx)
    {_ESCAPE} | \\k<[\w$]+> | \\[0-9]+ | \\.
  | \[ \^? (?: \\. | [^\]\\] )* \]
  | \(\? (?: <[=!] | P?<[\w$]+> | [a-zA-Z-]+[:)] | [:=!>] )
  | \{{ [0-9]+ (?:,[0-9]*)? \}}
  | .
"""
_OCTAL = "[0-3][0-7]{0,2}|[4-7][0-7]?"
_MEMBER = rf"(?sx) {_ESCAPE} | \\(?:{_OCTAL}) | \\. | ."
_CONTROLS = {"f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "b": "\b"}
_SPACE = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
CLASSES = {"d": "0-9", "w": "0-9A-Za-z_", "s": _SPACE}
_OUTSIDE_CLASSES = {
    "$": r"\Z",
    ".": r"[^\n\r\u2028\u2029]",
    "[]": "(?!)",
    "[^]": r"[\s\S]",
    "{": r"\{",
    r"\b": r"(?a:\b)",
    r"\B": r"(?a:\B)",
    r"\c": r"\\c",
    r"\A": r"\A",
    r"\Z": r"\Z",
    r"\z": r"\Z",
}


def tokens_of(pattern: str) -> list[str]:
    return re.findall(_TOKEN, pattern)


def search(pattern: str, text: str) -> bool:
    """Whether the pattern finds a match. Raises TimeoutError when it backtracks for too long."""
    try:
        matcher = compiled(pattern)
    except ValueError:  # valid ECMA-262 that the matcher cannot express: nothing can be vouched for
        return False
    if _finds(matcher, text):
        return True
    # A pattern that names half of a surrogate pair was written for UTF-16 code units.
    return not text.isascii() and bool(re.search(r"\\U0000d[89a-f]", matcher.pattern)) and _finds(matcher, _units(text))


def _finds(matcher: regex.Pattern[str], text: str) -> bool:
    """`regex` counts the processor time of every thread, so only this thread's own may decide."""
    allowed = timeout = _SECONDS + len(text) * _SECONDS_PER_CHARACTER
    while True:
        start = thread_time()
        try:
            return matcher.search(text, timeout=timeout, concurrent=False) is not None
        except TimeoutError:
            if thread_time() - start > 0.9 * allowed:
                raise
            timeout *= 2


def _units(text: str) -> str:
    return "".join(map(chr, memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:]))


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> regex.Pattern[str]:
    """Raises ValueError."""
    import regex

    try:
        return regex.compile("".join(_translated(tokens_of(pattern))))
    except (regex.error, RecursionError, OverflowError, KeyError) as error:
        raise ValueError(getattr(error, "msg", "it is too complex")) from None


def _translated(tokens: list[str]) -> Iterator[str]:
    groups = [token.removeprefix("(?").removeprefix("P") for token in tokens if _captures(token)]
    opened, still_open = 0, []
    for token in tokens:
        if token[0] == "(" and token[-1] != ")":
            opened += _captures(token)
            still_open.append(opened if _captures(token) else 0)
        elif token == ")":
            del still_open[-1:]
        if numbers := _groups_meant(token, groups):  # one that has not matched matches the empty string
            yield "(?:" + "".join(rf"(?({n})\g<{n}>)" for n in numbers if n not in still_open) + ")"
        else:
            yield "(" if token.startswith("(?<") and _captures(token) else _translated_token(token)


def _captures(token: str) -> bool:
    return token == "(" or (token.startswith(("(?<", "(?P<")) and token[-1] == ">")


def _groups_meant(token: str, groups: list[str]) -> list[int]:
    if token.startswith(r"\k<"):
        return [number for number, name in enumerate(groups, 1) if name == token[2:]]
    is_number = re.fullmatch(r"\\[1-9][0-9]{0,5}", token)
    return [int(token[1:])] if is_number and int(token[1:]) <= len(groups) else []


def _translated_token(token: str) -> str:
    if token in _OUTSIDE_CLASSES:
        return _OUTSIDE_CLASSES[token]
    if token[0] == "[" and len(token) > 1:
        return _translated_class(token)
    if token[0] != "\\" or len(token) == 1:
        return token
    if token[1:].lower() in CLASSES:
        return class_of(token)
    return "".join(map(_literal, members_of(token)))


def class_of(shorthand: str) -> str:
    r"""`[0-9]` for `\d`, and `[^0-9]` for `\D`."""
    return f"[{'^' if shorthand[1].isupper() else ''}{CLASSES[shorthand[1].lower()]}]"


def members_of(text: str) -> list[str]:
    """The characters and escapes in a class's text."""
    return re.findall(_MEMBER, text)


def class_spans(token: str) -> tuple[bool, list[list[str]]]:
    """Whether a class is negated, and its members. A range has its two ends."""
    negated = token[1] == "^"
    parts = members_of(token[1 + negated : -1])[::-1]
    spans = []
    while parts:
        span = [parts.pop()]
        if len(parts) > 1 and parts[-1] == "-":
            span += [parts.pop(), parts.pop()]
        if len(span) == 3 and not any(part[1:].lower() in CLASSES or part[1:3].lower() == "p{" for part in span):
            spans.append([span[0], span[2]])
        else:
            spans += [[part] for part in span]
    return negated, spans


def _translated_class(token: str) -> str:
    negated, spans = class_spans(token)
    members, complements = [], []
    for span in spans:
        if span[0][1:] in ("D", "W", "S"):
            complements.append(class_of(span[0]))
        else:
            members.append(CLASSES.get(span[0][1:]) or "-".join(map(_literal, span)))
    if not complements:
        return f"[{'^' if negated else ''}{''.join(members)}]"
    either = "|".join([*complements, *([f"[{''.join(members)}]"] if members else [])])
    return rf"(?:(?!{either})[\s\S])" if negated else f"(?:{either})"


def _literal(part: str) -> str:
    """One character or escape, in a spelling that means the same inside a class and outside."""
    return part if part[1:3].lower() == "p{" else rf"\U{code_of(part):08x}"


def code_of(member: str) -> int:
    """The code point that a character or an escape stands for."""
    kind, rest = member[1:2], member[2:]
    if re.fullmatch(_OCTAL, member[1:]):
        return int(member[1:], 8)
    if kind == "c" and rest:
        return ord(rest) % 32
    if kind == "u" and "\\" in rest:
        return ord(bytes.fromhex(member.replace(r"\u", "")).decode("utf-16-be"))
    return int(rest.strip("{}"), 16) if rest else ord(_CONTROLS.get(kind, member[-1]))
