"""`transform`, and what it returns."""

from __future__ import annotations

from functools import cached_property
from marshal import dumps, loads
from typing import TYPE_CHECKING, Unpack

from schemalint.checks import limits
from schemalint.checks.base import REJECTED, RESHAPED, WIDER
from schemalint.engine.codecs import Mistakes
from schemalint.engine.fitting import Fitted, changes_of, drop_older_draft, fit
from schemalint.engine.options import DEFAULTS, Given, Options, options_from
from schemalint.engine.plans import Plans, plans_for
from schemalint.engine.rewrite import Rewrite
from schemalint.engine.walk import Overflow, Unread
from schemalint.errors import InvalidArguments, InvalidSchema, LimitExceeded
from schemalint.findings import Finding, Path
from schemalint.schema.document import Document
from schemalint.schema.pointers import to_accessor
from schemalint.schema.values import (
    MAX_DEPTH,
    Json,
    Object,
    from_text,
    is_json,
    to_plain,
    too_deep,
)
from schemalint.targets.catalog import BUILT_IN, Model
from schemalint.targets.target import Target

if TYPE_CHECKING:
    from collections.abc import Mapping

_TOOL_KEYS = frozenset({"inputSchema", "input_schema", "toolSpec", "functionDeclarations"})


class Transformed:
    """A schema rewritten for a target, and the way back from the model's arguments."""

    schema: Object
    """Plain JSON data, ready to send."""
    _inputs: tuple[bytes, Target, Options]
    _effects: int

    def __repr__(self) -> str:
        return f"<Transformed for {self._inputs[1].name}>"

    @cached_property
    def _analysis(self) -> tuple[Document, Fitted]:
        """The same rewrite once more, with its reasons. Most tools of a request are never asked for them."""
        snapshot, target, options = self._inputs
        return _read_and_fit(loads(snapshot), target, options, explains=True)

    @cached_property
    def changes(self) -> list[Finding]:
        """What was rewritten and what was lost. The severity is that of what is still wrong."""
        document, fitted = self._analysis
        return changes_of(fitted, document, self._inputs[1], None)

    @property
    def exact(self) -> bool:
        """Whether everything that `schema` accepts restores to a valid call."""
        return not self._effects & WIDER

    @property
    def accepted(self) -> bool:
        """False if the target would still reject or misread `schema`, which can happen without reshaping."""
        return not self._effects & REJECTED

    @property
    def reshaped(self) -> bool:
        """Whether the model's arguments differ in shape or names from the tool's."""
        return bool(self._effects & RESHAPED)

    @property
    def reshaped_parameters(self) -> list[str]:
        """The parameters whose values, or whose absence, the model spells differently."""
        codec = self._analysis[1].codec
        return list(dict.fromkeys(codec.touches())) if codec else []

    def encode(self, arguments: Json) -> Json:
        """Arguments as the model would send them. Maps what fits; never validates or raises."""
        from schemalint.schema.validation import remembering

        codec = self._analysis[1].codec
        try:
            with remembering():
                return codec.encode(to_plain(arguments)) if codec else to_plain(arguments)
        except (LimitExceeded, RecursionError, TimeoutError, TypeError, ValueError, OverflowError):
            return arguments

    def decode(self, arguments: Json) -> Json:
        """The model's arguments in the original shape, as far as they fit; not validated."""
        codec = self._analysis[1].codec
        return codec.decode(arguments, (), []) if codec else arguments

    def locate(self, arguments: Json, path: Path) -> Path:
        """A path into restored arguments, as a path into what the model sent."""
        codec = self._analysis[1].codec
        return codec.locate(arguments, path) if codec else path

    def restore(self, arguments: Mapping[str, Json] | str | Json) -> Json:
        """The model's arguments, or their JSON text, in the original shape and validated."""
        from schemalint.schema.validation import remembering

        try:
            with remembering():
                value, mistakes = self._restored(arguments)
        except (LimitExceeded, RecursionError):
            raise InvalidArguments([f"the arguments are nested too deeply; the limit is {MAX_DEPTH} levels"]) from None
        except TimeoutError:
            raise InvalidArguments(
                ["a string took too long to match against its pattern; send a simpler one"]
            ) from None
        if mistakes:
            raise InvalidArguments([f"{to_accessor(path) or 'arguments'}: {text}" for path, text in mistakes])
        return value

    def _restored(self, arguments: Json) -> tuple[Json, Mistakes]:
        from schemalint.schema.validation import problems

        document, fitted = self._analysis
        takes_object = fitted.schema.get("type") == "object"
        try:
            value = (
                from_text(arguments.strip() or "{}") if takes_object and type(arguments) is str else to_plain(arguments)
            )
        except ValueError as error:
            return None, [((), f"not valid JSON: {error}")]
        except TypeError:
            return None, [((), "not JSON data")]
        if takes_object and not isinstance(value, dict):
            return None, [((), "must be a JSON object")]
        mistakes: Mistakes = []
        codec = fitted.codec
        value = codec.decode(value, (), mistakes) if codec and is_json(value) else value
        if not is_json(value):
            return None, [((), "holds something that is not JSON data, such as NaN or a number too large")]
        undecoded = [path for path, _ in mistakes]
        for problem in problems(value, document.root, document.definitions, self._inputs[2].formats):
            path = self.locate(value, problem.path)
            if not any(path[: len(known)] == known or known[: len(path)] == path for known in undecoded):
                mistakes.append((path, problem.message))
        return value, mistakes


def transform(schema: Json, model: Model, **options: Unpack[Given]) -> Transformed:
    """Rewrite a schema so that the model takes all of it, and every valid call stays possible.

    Raises `InvalidSchema` for a fault with no evident repair, and `UnknownModel`.
    """
    try:
        compiled = _BY_NAME[model]  # type: ignore[index]
    except (KeyError, TypeError):
        compiled = compile_target(BUILT_IN.resolve(model))
        if isinstance(model, str) and len(_BY_NAME) < 1000:
            _BY_NAME[model] = compiled
    return transform_for(compiled, schema, options_from(options) if options else DEFAULTS)


Compiled = tuple[Target, Plans, limits.Headroom | None]
"""A target, the plans for its root, and its headroom if it has limits."""
_BY_NAME: dict[str, Compiled] = {}


def compile_target(target: Target) -> Compiled:
    if "compiled" not in target.plans:
        target.plans["compiled"] = (
            target,
            plans_for(target, "root", True),
            limits.headroom(target) if target.limits else None,
        )
    compiled: Compiled = target.plans["compiled"]
    return compiled


def transform_for(compiled: Compiled, schema: Json, options: Options) -> Transformed:
    target, plans, headroom = compiled
    try:
        snapshot = dumps(schema)  # the caller may change its schema before a call comes back
    except ValueError:
        schema, snapshot = _plain_snapshot(schema)
    walk = Rewrite(target, options)
    try:
        out, effects = walk.visit(schema, plans)[0], walk.effects
        if type(out) is not dict or (headroom and walk.is_beyond(headroom, snapshot) and limits.excesses(out, target)):
            raise Unread
        if effects and "$schema" in out:
            drop_older_draft(out)
    except (Unread, Overflow, RecursionError, TypeError):  # a check may trip on a name that is not a string
        out, _, effects, _ = _read_and_fit(schema, target, options, explains=False)[1]
    result = Transformed()
    result.schema = out
    result._effects = effects
    result._inputs = (snapshot, target, options)
    return result


def _read_and_fit(schema: Json, target: Target, options: Options, explains: bool) -> tuple[Document, Fitted]:
    is_tool = isinstance(schema, dict) and "properties" not in schema and _is_tool(schema)
    if is_tool or isinstance(schema, list):
        raise InvalidSchema("`transform` takes one schema. For a tool, a list of tools or a request, use `prepare`.")
    try:
        document = Document(schema, options.protobuf or target.is_protobuf, options.files, keeps_places=explains)
        return document, fit(document, target, options, logs=explains)
    except RecursionError:
        raise too_deep() from None


def _is_tool(value: Object) -> bool:
    has_name = isinstance(value.get("name"), str)
    return value.get("type") == "function" or (has_name and "parameters" in value) or not _TOOL_KEYS.isdisjoint(value)


def _plain_snapshot(schema: Json) -> tuple[Json, bytes]:
    try:
        plain = to_plain(schema.model_json_schema() if hasattr(schema, "model_json_schema") else schema)
        return plain, dumps(plain)
    except (ValueError, TypeError):
        raise InvalidSchema("The schema holds a Python object that is not JSON data.") from None
