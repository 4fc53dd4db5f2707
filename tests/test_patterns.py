from contextlib import suppress
from random import Random

import pytest
import regress

from schemalint import check, transform
from schemalint.schema import matching, patterns
from schemalint.schema.plain_patterns import without

from support import STRING, TARGETS, obj, one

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
        (r"^[(?=\b]\(?=$", {"rare-escape"}),
        (r"^[\p{L}](?<n>.)\1$", {"unicode-property", "named-group", "backreference"}),
        (r"^a|b$", {"unanchored"}),
        (r"^a$|^b$", {"branch-anchor"}),
        (r"^(a|b$)c$", {"inner-anchor", "branch-anchor"}),
        (r"^[\d]\u{41}a{2000}}$", {"shorthand-class", "code-point-escape", "large-repeat", "lone-bracket"}),
        (r"^[\x41\]]\.\n{1,1999}$", set()),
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


def generated(pieces, seed, tries, longest):
    """The valid ones among some random patterns, each as an ECMA engine reads it."""
    random = Random(seed)
    for _ in range(tries):
        pattern = "".join(random.choices(pieces, k=random.randint(1, longest)))
        with suppress(regress.RegressError):
            yield pattern, regress.Regex(pattern)


def test_generated_patterns_match_as_in_an_ecma_engine():
    pieces = r"a b 1 - ( ) ) (?: (?= (?! (?<n> \k<n> \1 \2 \12 \0 [ ] ] [^ * + ? {2} { | ^ $ . \d \W \b \x61 \-".split()
    compared = 0
    for pattern, engine in generated(pieces, seed=7, tries=4000, longest=6):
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


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        (r"^\w\-\d{2}$", "^[0-9A-Za-z_]-[0-9]{2}$"),
        (r"^[a\-z\.\d]\/\D$", "^[az.0-9-]/[^0-9]$"),
        (r"^[\^a]\f\u{e9}+}$", r"^[\x5ea][\x0c][é]+\}$"),
        (r"^a$|^(?<n>b)$", "^(?:a|(b))$"),
        (r"^[^\W_]$", None),
        (r"^(\d)\1$", None),
    ],
)
def test_a_pattern_is_spelt_so_that_a_simple_engine_reads_it(written, sent):
    assert transform(one(STRING | {"pattern": written}), "llama.cpp").schema["properties"]["a"].get("pattern") == sent


def test_respelling_keeps_the_meaning():
    pieces = r"a 3 - ^ $ | ( ) (?<n> [ [ ] ] [^ + {2} { } \d \D \w \W \s \S \- \. \^ \] \x61 \0 \f \/ \cJ".split()
    texts, respelt = [*TEXTS, *"-^]./{}\f\0"], 0
    for pattern, engine in generated(pieces, seed=3, tries=6000, longest=7):
        plain = without(patterns.FEATURES.keys(), pattern)
        assert [matching.search(plain, t) for t in texts] == [bool(engine.find(t)) for t in texts], pattern
        respelt += plain != pattern
    assert respelt > 1000


@pytest.mark.parametrize("target", TARGETS)
def test_no_rewrite_brings_in_a_pattern_that_the_target_cannot_read(target):
    properties = {
        "full": STRING | {"minLength": 1, "format": "date"},
        "part": STRING | {"pattern": r"\d"},
        "free": {"type": "object"},
        "keyed": {"type": "object", "patternProperties": {r"^\p{L}": STRING}, "additionalProperties": False},
    }
    sent = transform(obj(properties), target).schema
    assert [finding for finding in check(sent, target) if finding.rule == "unsupported-pattern"] == []
