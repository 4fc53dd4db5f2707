"""The rules on what no target can read. `parse` and the file readers find these as they go."""

from schemalint.checks.rule import Rule


class InvalidValue(Rule):
    """A keyword has a value of the wrong kind, or something that is no schema stands for one.

    `transform` repairs what has one evident meaning, such as `"minLength": "3"`, and raises
    `InvalidSchema` for the rest.
    """

    name = "invalid-value"
    runs = "parse"


class InvalidType(Rule):
    """`type` is not one of JSON Schema's seven names.

    `transform` reads `dict`, `str`, `OBJECT` and the like as what they stand for. Upper case is
    right only in Gemini's `parameters`.
    """

    name = "invalid-type"
    runs = "parse"


class InvalidPattern(Rule):
    """A regular expression does not compile, or is too large to match safely.

    Patterns are ECMA-262. Python's own spellings, such as `(?P<name>...)`, pass too.
    """

    name = "invalid-pattern"
    runs = "parse"


class RequiredFlag(Rule):
    """`required` is `true` or `false` on a property, as in draft 3.

    `transform` moves the name into the parent's `required` list.
    """

    name = "required-flag"
    runs = "parse"


class MisspeltKeyword(Rule):
    """An unknown keyword, such as `item` or `maxlength`, is one slip away from a real one.

    As written it has no effect, and `transform` gives it none: `_uniqueItems` may be switched off on
    purpose. Only an annotation, such as `descripton`, is read as the real one.
    """

    name = "misspelt-keyword"
    runs = "parse"


class MisplacedProperties(Rule):
    """The parameters are not directly under `properties`.

    Either they stand at the top level, or `properties` holds a whole schema. `transform` moves them.
    """

    name = "misplaced-properties"
    runs = "parse"


class UnresolvedReference(Rule):
    """A `$ref` points to nothing, or to something that would have to be fetched.

    Where exactly one definition has the name, `transform` uses that. Otherwise it raises `InvalidSchema`.
    """

    name = "unresolved-reference"
    runs = "parse"


class ExternalReference(Rule):
    """A `$ref` points into another file, which no provider can read.

    `schemalint transform` bundles it.
    """

    name = "external-reference"
    runs = "parse"


class ReferenceLoop(Rule):
    """References lead back to where they began without stepping into a value.

    No validator can finish on such a schema, so `transform` raises `InvalidSchema`.
    """

    name = "reference-loop"
    runs = "parse"


class DuplicateKey(Rule):
    """A file has one key twice, with the same value.

    With two different values there is no telling which was meant, and the file is not read.
    """

    name = "duplicate-key"
    runs = "file"


class NotChecked(Rule):
    """A tool in code is made at run time, in whole or in part, so it cannot be checked by reading.

    For Python, `--run` imports the module and checks the finished tools. For an MCP server in any
    language, `--mcp COMMAND` starts it and checks what it lists.
    """

    name = "not-checked"
    runs = "file"


RULES = (
    InvalidValue,
    InvalidType,
    InvalidPattern,
    RequiredFlag,
    MisspeltKeyword,
    MisplacedProperties,
    UnresolvedReference,
    ExternalReference,
    ReferenceLoop,
    DuplicateKey,
    NotChecked,
)
