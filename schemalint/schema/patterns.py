"""Regular expressions, read as ECMA-262 and matched under a time limit."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

MATCH_SECONDS = 0.25
MAX_LENGTH = 100_000
MAX_REPEATS = 100_000
"""The matcher writes counted repeats out, so `(a{9999}){9999}` would fill the memory."""

FEATURES = {
    "lookahead": "lookahead",
    "lookbehind": "lookbehind",
    "backreference": "a backreference",
    "word-boundary": r"\b or \B",
    "unicode-property": r"\p{...}",
    "named-group": "a named group",
    "inline-flags": "inline flags",
    "null-escape": r"\0",
    "anchor": "^ or $",
    "inner-anchor": "^ or $ in mid-pattern",
    "unanchored": "an end that is not anchored",
    "bracket-in-class": "an unescaped [ or an empty class",
}

_TOKEN = r"""(?sx)
    \\[pP]\{[^}]*\} | \\u\{[0-9a-fA-F]+\} | \\k<\w+> | \\c[A-Za-z] | \\.
  | \[ \^? (?: \\. | [^\]\\] )* \]
  | \(\? (?: <[=!] | P?<\w+> | [a-zA-Z-]+[:)] | [:=!>] )
  | \{ \d+ (?:,\d*)? \}
  | .
"""
_SPACE = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_CLASSES = {"d": "0-9", "w": "0-9A-Za-z_", "s": _SPACE}
_OUTSIDE_CLASSES = {
    "$": r"\Z",
    ".": r"[^\n\r\u2028\u2029]",
    "[]": "(?!)",
    "[^]": r"[\s\S]",
    "{": r"\{",
    r"\b": r"(?a:\b)",
    r"\B": r"(?a:\B)",
    r"\A": r"\A",
    r"\Z": r"\Z",
    r"\z": r"\Z",
}


def _tokens(pattern: str) -> list[str]:
    return re.findall(_TOKEN, pattern)


@lru_cache(maxsize=4096)
def fault_in(pattern: str) -> str | None:
    """Why a pattern cannot be used, or None. Python's own spellings pass, since pydantic emits them."""
    import regress

    if len(pattern) > MAX_LENGTH:
        return f"it is longer than {MAX_LENGTH:,} characters"
    if "{" in pattern and _repeats(pattern) > MAX_REPEATS:
        return f"it demands more than {MAX_REPEATS:,} repeats"
    # regress is quick to load and to parse with, but it recurses on alternatives until the process crashes.
    if pattern.count("|") + pattern.count("(") < 300:
        with suppress(regress.RegressError, UnicodeError):
            regress.Regex(pattern)
            return None
    try:
        _compiled(pattern)
    except ValueError as error:
        return str(error)
    return None


def _repeats(pattern: str) -> int:
    """How many atoms the pattern has once its least counts are written out."""
    totals, last = [0], 0
    for token in _tokens(pattern):
        if token[0] == "(" and token[-1] != ")":
            totals.append(0)
            continue
        if token[0] == "{" and len(token) > 1:
            last *= max(int(token[1:-1].partition(",")[0][:12]) - 1, 0)
        else:
            last = totals.pop() if token == ")" and len(totals) > 1 else 1
        totals[-1] += last
    return sum(totals)


@lru_cache(maxsize=4096)
def features_of(pattern: str) -> frozenset[str]:
    """The keys of `FEATURES` that a pattern uses."""
    tokens = _tokens(pattern)
    found = {feature for token in tokens if (feature := _feature_of(token))}
    if "[" in pattern and r"\0" in _tokens(pattern.replace("[", "")):
        found.add("null-escape")
    if anchors := [index for index, token in enumerate(tokens) if token in ("^", "$")]:
        found.add("anchor")
        if len(anchors) > 200 or not all(_is_at_edge(tokens, index) for index in anchors):
            found.add("inner-anchor")
    if not all(branch[:1] == ["^"] and branch[-1:] == ["$"] for branch in _alternatives(tokens)):
        found.add("unanchored")
    return frozenset(found)


def _feature_of(token: str) -> str | None:
    if len(token) == 1 or token in ("(?:", "(?>"):
        return None
    if token[0] == "(":
        if token in ("(?=", "(?!"):
            return "lookahead"
        if token in ("(?<=", "(?<!"):
            return "lookbehind"
        return None if token.startswith("(?P") else "named-group" if token[2] == "<" else "inline-flags"
    if token[0] == "[":
        inner = _tokens(token[1:-1].replace("[", "\0"))
        if any(part[:3] in (r"\p{", r"\P{") for part in inner):
            return "unicode-property"
        return "bracket-in-class" if "\0" in inner or token in ("[]", "[^]") else None
    if token[0] == "\\":
        if token[1] in "123456789" or token[1:3] == "k<":
            return "backreference"
        if token[1:3] in ("p{", "P{"):
            return "unicode-property"
        return {"b": "word-boundary", "B": "word-boundary", "0": "null-escape"}.get(token[1])
    return None


def _is_at_edge(tokens: list[str], index: int) -> bool:
    """Whether only group marks and other alternatives lie between an anchor and its end of the pattern."""
    is_start = tokens[index] == "^"
    depth, skipping = 0, False
    for token in reversed(tokens[:index]) if is_start else tokens[index + 1 :]:
        inward = (token == ")") - (token[0] == "(" and token[-1] != ")")
        depth += inward if is_start else -inward
        if depth < 0:
            depth, skipping = 0, False
        elif token == "|" and depth == 0:
            skipping = True
        elif not skipping:
            return False
    return True


def _alternatives(tokens: list[str]) -> list[list[str]]:
    branches: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token[0] == "(" and token[-1] != ")") - (token == ")")
        if token == "|" and depth == 0:
            branches.append([])
        else:
            branches[-1].append(token)
    return branches


def anchored(pattern: str) -> str:
    """A pattern that matches, as a whole, exactly the strings in which `pattern` finds a match."""
    branches = [
        "".join(
            [
                *(branch[1:] if branch[:1] == ["^"] else [r"[\s\S]*", *branch]),
                "" if branch[-1:] == ["$"] else r"[\s\S]*$",
            ]
        )
        for branch in _alternatives(_tokens(pattern))
    ]
    return "^" + "|^".join(branches)


def search(pattern: str, text: str) -> bool:
    """Whether the pattern finds a match. Raises TimeoutError when it backtracks for too long."""
    try:
        return _compiled(pattern).search(text, timeout=MATCH_SECONDS) is not None
    except ValueError:  # valid ECMA-262 that the matcher cannot express: nothing can be vouched for
        return False


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> regex.Pattern[str]:
    import regex

    try:
        return regex.compile("".join(map(_translated, _tokens(pattern))))
    except (regex.error, RecursionError, OverflowError, KeyError) as error:
        raise ValueError(getattr(error, "msg", "it is too complex")) from None


def _translated(token: str) -> str:
    if token in _OUTSIDE_CLASSES:
        return _OUTSIDE_CLASSES[token]
    if token[0] == "[" and len(token) > 1:
        return _translated_class(token)
    if token[0] != "\\" or len(token) == 1:
        return token
    if token[1:].lower() in _CLASSES:
        return f"[{'^' if token[1].isupper() else ''}{_CLASSES[token[1].lower()]}]"
    return f"(?P={token[3:-1]})" if token[1:3] == "k<" else _translated_escape(token)


def _translated_class(token: str) -> str:
    negated = token[1] == "^"
    members, complements = [], []
    parts = re.findall(r"(?s)\\[pPu]\{[^}]*\}|\\c[A-Za-z]|\\.|.", token[1 + negated : -1])
    for index, part in enumerate(parts):
        beside = (parts[index - 1] if index else "", *parts[index + 1 : index + 2])
        if part[1:] in _CLASSES:
            members.append(_CLASSES[part[1]])
        elif part[1:].lower() in _CLASSES:
            complements.append(_translated(part))
        elif part in "[^" or (part == "-" and any(other[1:].lower() in _CLASSES for other in beside)):
            members.append("\\" + part)
        else:
            members.append(_translated_escape(part) if len(part) > 1 and part != r"\b" else part)
    if not complements:
        return f"[{'^' if negated else ''}{''.join(members)}]"
    either = "|".join([*complements, *([f"[{''.join(members)}]"] if members else [])])
    return rf"(?:(?!{either})[\s\S])" if negated else f"(?:{either})"


def _translated_escape(token: str) -> str:
    if token[1:3] == "u{":
        return rf"\U{int(token[3:-1], 16):08x}"
    if token[1] == "c" and len(token) == 3:
        return rf"\x{ord(token[2]) % 32:02x}"
    is_literal_letter = len(token) == 2 and token[1].isalpha() and token[1] not in "fnrtvxu"
    return token[1] if is_literal_letter else token
