r"""Spells a regular expression without the conveniences that a simple engine lacks: `\d` becomes `[0-9]`."""

from collections.abc import Set

from schemalint.schema.matching import CLASSES, class_of, class_spans, code_of, members_of, tokens_of
from schemalint.schema.patterns import SYNTAX, alternatives, features_in, features_of

_RESPELT = frozenset({"shorthand-class", "rare-escape", "code-point-escape", "null-escape", "lone-bracket"})
_ANY_CHARACTER = r"(?:.|[\n\r\u2028\u2029])"
_ESCAPED = {"\t": r"\t", "\n": r"\n", "\r": r"\r", "\\": r"\\", "]": r"\]", "[": r"\["}


def without(features: Set[str], pattern: str) -> str:
    """A pattern that matches the same strings, and has as few of the features as it can."""
    if not features_of(pattern).isdisjoint({"backreference", "inline-flags", "unicode-property"}):
        return pattern  # each changes what the other tokens mean
    tokens = [_respelt(token, features & features_in(token)) for token in tokens_of(pattern)]
    branches = alternatives(tokens)
    if "branch-anchor" in features and len(branches) > 1 and "unanchored" not in features_of(pattern):
        return f"^(?:{'|'.join(''.join(branch[1:-1]) for branch in branches)})$"
    return "".join(tokens)


def _respelt(token: str, refused: Set[str]) -> str:
    if "named-group" in refused:
        return "("
    if _RESPELT.isdisjoint(refused) or token in (r"\c", r"\Z", r"\z", r"\A"):
        return token
    if token[0] == "[":
        return _plain_class(token)
    if token[1:].lower() in CLASSES:
        return class_of(token)
    return "".join(_outside_a_class(chr(code_of(member))) for member in members_of(token))


def _outside_a_class(character: str) -> str:
    """A quantifier after an escape or a letter of several bytes may bind to its end alone, so those get a class."""
    if character in SYNTAX:
        return "\\" + character
    return character if " " <= character <= "~" else f"[{_inside_a_class(character)}]"


def _inside_a_class(character: str) -> str:
    code = ord(character)
    if character in _ESCAPED:
        return _ESCAPED[character]
    if code > 0xFFFF or (character.isprintable() and character not in "^-"):
        return character
    return rf"\x{code:02x}" if code < 0x100 else rf"\u{code:04x}"


def _plain_class(token: str) -> str:
    is_negated, spans = class_spans(token)
    complements = [span[0] for span in spans if span[0][1:] in ("D", "W", "S")]
    if any([complement.lower()] in spans for complement in complements) and not is_negated:
        return _ANY_CHARACTER
    if complements and is_negated:
        return token  # it would take a lookahead
    members = [_member(span) for span in spans if span[0] not in complements]
    if r"\x2d" in members:  # at the end it needs no escape, and a model reads it more easily
        members = [*(member for member in members if member != r"\x2d"), "-"]
    members[1:] = ["^" if member == r"\x5e" else member for member in members[1:]]
    plain = [f"[{'^' if is_negated else ''}{''.join(members)}]"] if members else []
    return f"(?:{'|'.join([*plain, *map(class_of, complements)])})" if complements else plain[0]


def _member(span: list[str]) -> str:
    return CLASSES.get(span[0][1:]) or "-".join(_inside_a_class(chr(code_of(end))) for end in span)
