from contextlib import suppress
from random import Random

import pytest
import regress

from schemalint.schema import matching, patterns

TEXTS = [
    "",
    "a",
    "a\n",
    "é",
    "٣",
    "3",
    "a b",
    "\u00a0",
    "a-.",
    "[",
    "{",
    "aa",
    "\r",
    "A_",
    "\x01",
    "x/y",
    "b",
    "8",
    "u",
]


@pytest.mark.parametrize(
    "pattern",
    [
        *[
            r"^a$",
            r"^\d$",
            r"^\w+$",
            r"^\s$",
            r"^\S$",
            r"^.$",
            r"\bb",
            r"^[^\W\d]$",
            r"^[\s\S]$",
            r"^[\w-.]+$",
        ],
        *[
            r"^[[]$",
            "^[^]$",
            "[]",
            "^{$",
            r"^(?<x>a)\k<x>$",
            r"^(a)\1$",
            r"\cA",
            r"\_",
            r"x\/y",
            "^a{,2}$",
            r"(?<=a) ",
        ],
        *[
            r"^(?:(a)|b)\1$",
            r"^\1(a)$",
            r"^(a\1)$",
            r"^(?<$x>a)\k<$x>$",
            r"\8",
            r"\01",
            r"\u",
            r"\x",
            r"[\d-a]",
            r"[a&&b]",
        ],
    ],
)
def test_matching_agrees_with_an_ecma_engine(pattern):
    assert patterns.fault_in(pattern) is None
    assert [matching.search(pattern, text) for text in TEXTS] == [bool(regress.Regex(pattern).find(t)) for t in TEXTS]


@pytest.mark.parametrize(
    ("pattern", "features"),
    [
        (r"^(?!a)\b$", {"lookahead", "word-boundary"}),
        (r"^[(?=\b]\(?=$", set()),
        (r"^[\p{L}](?<n>.)\1$", {"unicode-property", "named-group", "backreference"}),
        (r"^a|b$", {"unanchored"}),
        (r"^a$|^b$", set()),
        (r"^(a|b$)c$", {"inner-anchor"}),
    ],
)
def test_features(pattern, features):
    assert patterns.features_of(pattern) - {"anchor"} == features


@pytest.mark.parametrize("pattern", ["a", "^a", "b$", "^a|3$", "(a|3) "])
def test_anchoring_keeps_the_meaning(pattern):
    whole = f"^(?:{patterns.anchored(pattern)})$"
    assert [matching.search(whole, text) for text in TEXTS] == [matching.search(pattern, text) for text in TEXTS]


@pytest.mark.parametrize(
    ("pattern", "good", "bad"),
    [
        (r"^\ud83d\ude00$", "😀", "😁"),
        (r"^[\ud83d\ude00-\ud83d\ude4f]$", "😁", "🚀"),
        (r"^(?:[\uD800-\uDBFF][\uDC00-\uDFFF])+$", "😀🚀", "😀x"),
        (r"^.$", "😀", "😀😀"),
    ],
)
def test_characters_beyond_the_basic_plane(pattern, good, bad):
    assert matching.search(pattern, good)
    assert not matching.search(pattern, bad)


def test_generated_patterns_match_as_in_an_ecma_engine():
    pieces = r"a b 1 - ( ) ) (?: (?= (?! (?<n> \k<n> \1 \2 \12 \0 [ ] ] [^ * + ? {2} { | ^ $ . \d \W \b \x61 \-".split()
    random, compared = Random(7), 0
    for _ in range(4000):
        pattern = "".join(random.choices(pieces, k=random.randint(1, 6)))
        with suppress(regress.RegressError):
            engine = regress.Regex(pattern)
            assert [matching.search(pattern, t) for t in TEXTS] == [bool(engine.find(t)) for t in TEXTS], pattern
            compared += 1
    assert compared > 1000


def test_the_time_of_other_threads_is_not_held_against_a_match(monkeypatch):
    """Native threads run beside a match and speed up the clock that `regex` reads."""
    real = matching.compiled("^a+$")

    class Hurried:
        def search(self, text, timeout, concurrent):
            if timeout < 2:
                raise TimeoutError
            return real.search(text)

    monkeypatch.setattr(matching, "compiled", lambda _: Hurried())
    assert matching.search("^a+$", "aaa")
