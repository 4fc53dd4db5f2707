import pytest
import regress

from schemalint.schema import patterns

TEXTS = ["", "a", "a\n", "é", "٣", "3", "a b", "\u00a0", "a-.", "[", "{", "aa", "\r", "A_", "\x01", "x/y"]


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
    ],
)
def test_matching_agrees_with_an_ecma_engine(pattern):
    assert patterns.fault_in(pattern) is None
    assert [patterns.search(pattern, text) for text in TEXTS] == [bool(regress.Regex(pattern).find(t)) for t in TEXTS]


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
    assert [patterns.search(whole, text) for text in TEXTS] == [patterns.search(pattern, text) for text in TEXTS]
