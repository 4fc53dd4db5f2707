"""The documentation of every rule. A check's is its docstring; the rest is here."""

from __future__ import annotations

import inspect

from schemalint.checks.base import Check
from schemalint.checks.order import CHECKS
from schemalint.checks.types import BooleanSchema

_OTHERS = {
    "invalid-value": """A keyword has a value of the wrong kind, or something that is no schema stands for one.

        `transform` repairs what has one evident meaning, such as `"minLength": "3"`, and raises
        `InvalidSchema` for the rest.""",
    "invalid-type": """`type` is not one of JSON Schema's seven names.

        `transform` reads `dict`, `str`, `OBJECT` and the like as what they stand for. Upper case is
        right only in Gemini's `parameters`.""",
    "invalid-pattern": """A regular expression does not compile, or is too large to match safely.

        Patterns are ECMA-262. Python's own spellings, such as `(?P<name>...)`, pass too.""",
    "required-flag": """`required` is `true` or `false` on a property, as in draft 3.

        `transform` moves the name into the parent's `required` list.""",
    "misspelt-keyword": """An unknown keyword, such as `item` or `maxlength`, is one slip away from a real one.

        As written it has no effect. `transform` reads it as the real one when its value fits.""",
    "misplaced-properties": """The parameters are not directly under `properties`.

        Either they stand at the top level, or `properties` holds a whole schema. `transform` moves them.""",
    "unresolved-reference": """A `$ref` points to nothing, or to something that would have to be fetched.

        Where exactly one definition has the name, `transform` uses that. Otherwise it raises `InvalidSchema`.""",
    "external-reference": """A `$ref` points into another file, which no provider can read.

        `schemalint transform` bundles it.""",
    "reference-loop": """References lead back to where they began without stepping into a value.

        No validator can finish on such a schema, so `transform` raises `InvalidSchema`.""",
    "size-limit": """The schema is past one of the target's limits, or inlining is past `max_nodes`.

        `transform` first gives up the longest enums, then leaves the deepest objects free. Shallow
        parameters stay whole, and `restore` still checks everything.""",
    "respelt": """A change only: something from an older draft or from OpenAPI was respelt for 2020-12.""",
    "dependent-keyword": """A change only: a keyword was removed because what it counts on had to be loosened.

        A wider schema under `not`, `if` or `oneOf` would otherwise refuse valid calls.""",
    "lookalike-branch": """A change only: a union's branch is boxed so that `restore` can tell it from another.""",
    "invalid-tool": """A tool lacks a name, a schema that its envelope needs, or the type `function`.""",
    "invalid-request": """A request's `tools` is not an array.""",
    "duplicate-tool": """Two tools in one list have the same name, so a call cannot be routed.""",
    "tool-name": """The target refuses a tool's name, for its characters or its length.

        `prepare` renames the tool, and `restore` renames the call back.""",
    "tool-description": """A tool's description is too long for the target, or empty.""",
    "unsupported-tool-type": """The target has function tools only.""",
    "too-many-tools": """There are more tools than one request can hold.""",
    "wrong-endpoint": """A tool is spelt for another endpoint than the one that the request is for.""",
    "request-size": """The request's body is larger than the target takes. Only `check` measures it.""",
    "unknown-tool-choice": """The tool choice names a tool that is not in the request.""",
    "ignored-tool-choice": """The model ignores this kind of tool choice.

        Where it ignores `"none"`, `prepare` leaves the tools out of the request.""",
    "ignored-option": """The target accepts a request option and does nothing with it.""",
    "strict-omitted": """A Responses tool leaves `strict` out.

        The server then tries to make it strict, which turns optional arguments into mandatory ones.
        `prepare` always writes the field.""",
    "strict-budget": """The request's strict tools together are past a limit, such as on optional parameters.

        Tools are admitted in order. `prepare` sends those that do not fit without strict mode.""",
    "strict-unavailable": """The model refuses the `strict` field. `prepare` removes it.""",
    "mixed-strict": """The target does not take strict and non-strict tools in one request.

        If one tool is strict, `prepare` makes them all so.""",
    "not-strict": """A change only: a tool could not be strict without reshaping, and is sent without it.""",
    "duplicate-key": """A file has one key twice, with the same value.

        With two different values there is no telling which was meant, and the file is not read.""",
    "not-checked": """Part of a tool in Python code is computed, so it cannot be checked without running it.

        `--import package.module:name` checks the finished object.""",
}

_CHECKS: list[type[Check]] = [*reversed(CHECKS), BooleanSchema]

RULES: dict[str, str] = dict(
    sorted(
        {
            **{name: inspect.cleandoc(text) for name, text in _OTHERS.items()},
            **{check.name: inspect.cleandoc(check.__doc__ or "") for check in _CHECKS},
        }.items()
    )
)


def summary(rule: str) -> str:
    return " ".join(RULES[rule].partition("\n\n")[0].split())
