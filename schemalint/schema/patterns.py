"""What is wrong with a regular expression, and which features it uses."""

from collections.abc import Container
from contextlib import suppress
from functools import lru_cache

from schemalint.schema.matching import CLASSES, compiled, members_of, tokens_of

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
    "branch-anchor": "^ or $ other than at its two ends",
    "shorthand-class": r"\d, \w or \s",
    "code-point-escape": r"\u{...}",
    "rare-escape": r"an escape that is needless or rare, such as \- or \f",
    "lone-bracket": "an unescaped {, } or ] that stands for itself",
    "large-repeat": "a count of 2,000 or more",
}
SYNTAX = frozenset(r"^$\.*+?()[]{}|")
_LARGE_COUNT = 2000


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
        compiled(pattern)
    except ValueError as error:
        return str(error)
    return None


def _repeats(pattern: str) -> int:
    """How many atoms the pattern has once its least counts are written out."""
    totals, last = [0], 0
    for token in tokens_of(pattern):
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
    tokens = tokens_of(pattern)
    found = {feature for token in tokens for feature in features_in(token)}
    if anchors := [index for index, token in enumerate(tokens) if token in ("^", "$")]:
        found.add("anchor")
        if any(index != (0 if tokens[index] == "^" else len(tokens) - 1) for index in anchors):
            found.add("branch-anchor")
        if len(anchors) > 200 or not all(_is_at_edge(tokens, index) for index in anchors):
            found.add("inner-anchor")
    if not all(branch[:1] == ["^"] and branch[-1:] == ["$"] for branch in alternatives(tokens)):
        found.add("unanchored")
    return frozenset(found)


def features_in(token: str) -> set[str]:
    if token[0] == "[" and len(token) > 1:
        members = members_of(token[1:-1])
        found = {feature for member in members if (feature := _feature_of_escape(member, "\\[]ntrxu"))}
        return found | {"bracket-in-class"} if "[" in members or token in ("[]", "[^]") else found
    return {feature} if (feature := _feature_outside_classes(token)) else set()


def _feature_outside_classes(token: str) -> str | None:
    if len(token) == 1 or token in ("(?:", "(?>"):
        return "lone-bracket" if token in "{}]" else None
    if token[0] == "{":
        return "large-repeat" if any(int(n[:12] or 0) >= _LARGE_COUNT for n in token[1:-1].split(",")) else None
    if token[0] == "(":
        if token in ("(?=", "(?!"):
            return "lookahead"
        if token in ("(?<=", "(?<!"):
            return "lookbehind"
        return None if token.startswith("(?P") else "named-group" if token[2] == "<" else "inline-flags"
    if token[1] in "123456789" or token[1:3] == "k<":
        return "backreference"
    return "word-boundary" if token[1] in "bB" else _feature_of_escape(token, SYNTAX | set("ntr"))


def _feature_of_escape(text: str, common: Container[str]) -> str | None:
    """`common` has what may follow the backslash without being a feature."""
    if len(text) == 1:
        return None
    if text[1:3] in ("p{", "P{", "u{"):
        return "code-point-escape" if text[1] == "u" else "unicode-property"
    if text[1:].lower() in CLASSES:
        return "shorthand-class"
    if text[1] == "0":
        return "null-escape"
    return None if text[1] in common and text not in (r"\x", r"\u") else "rare-escape"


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


def alternatives(tokens: list[str]) -> list[list[str]]:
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
        for branch in alternatives(tokens_of(pattern))
    ]
    return "^" + "|^".join(branches)
