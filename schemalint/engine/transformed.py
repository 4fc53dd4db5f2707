"""`transform`, and what it returns."""

from collections.abc import Mapping
from functools import cached_property
from typing import Unpack

from schemalint.apis.discovery import is_tool
from schemalint.checks.walk import REJECTED, RESHAPED, STUCK, WIDER
from schemalint.codecs.base import Mistakes
from schemalint.engine.fitting import fit
from schemalint.engine.log import changes_in
from schemalint.errors import InvalidArguments, InvalidSchema, LimitExceeded
from schemalint.findings import Finding, Path
from schemalint.options import DEFAULTS, Given, Options, options_from
from schemalint.schema.document import Document, parse
from schemalint.schema.pointers import to_accessor
from schemalint.schema.validation import problems
from schemalint.schema.values import MAX_DEPTH, Json, Object, from_text, is_json, to_plain, too_deep
from schemalint.targets.catalog import BUILT_IN, Model
from schemalint.targets.target import Target


class Transformed:
    """A schema rewritten for a target, and the way back from the model's arguments."""

    def __init__(self, document: Document, target: Target, options: Options) -> None:
        try:
            self._pass = fit(document, target, options)
        except RecursionError:
            raise too_deep() from None
        self.schema: Object = self._pass.schema
        """Plain JSON data, ready to send."""
        self._takes_object = self.schema.get("type") == "object"

    def __repr__(self) -> str:
        return f"<Transformed for {self._pass.target.name}>"

    @cached_property
    def changes(self) -> list[Finding]:
        """What was rewritten and what was lost. The severity is that of what is still wrong."""
        return self.changes_for(None)

    def changes_for(self, tool: str | None) -> list[Finding]:
        return (
            changes_in(self._pass.log, self._pass.document, self._pass.target.name, tool) if self._pass.effects else []
        )

    @property
    def exact(self) -> bool:
        """Whether everything that `schema` accepts restores to a valid call."""
        return not self._pass.effects & WIDER

    @property
    def accepted(self) -> bool:
        """False if the target would still reject or misread `schema`, which can happen without reshaping."""
        return not self._pass.effects & REJECTED

    @property
    def needs_reshaping(self) -> bool:
        """Whether a fault was left in because `reshape` is off."""
        return bool(self._pass.effects & STUCK)

    @property
    def reshaped(self) -> bool:
        """Whether the model's arguments differ in shape or names from the tool's."""
        return bool(self._pass.effects & RESHAPED)

    @property
    def reshaped_parameters(self) -> list[str]:
        """The parameters whose values, or whose absence, the model spells differently."""
        return list(dict.fromkeys(self._pass.codec.touches())) if self._pass.codec else []

    def encode(self, arguments: Json) -> Json:
        """Arguments as the model would send them. Maps what fits; never validates or raises."""
        codec = self._pass.codec
        try:
            return codec.encode(to_plain(arguments)) if codec else to_plain(arguments)
        except (LimitExceeded, RecursionError, TimeoutError, TypeError, ValueError, OverflowError):
            return arguments

    def decode(self, arguments: Json) -> Json:
        """The model's arguments in the original shape, as far as they fit; not validated."""
        return self._pass.codec.decode(arguments, (), []) if self._pass.codec else arguments

    def locate(self, arguments: Json, path: Path) -> Path:
        """A path into restored arguments, as a path into what the model sent."""
        return self._pass.codec.locate(arguments, path) if self._pass.codec else path

    def restore(self, arguments: Mapping[str, Json] | str | Json) -> Json:
        """The model's arguments, or their JSON text, in the original shape and validated."""
        try:
            value, mistakes = self._restored(arguments)
        except (LimitExceeded, RecursionError):
            raise InvalidArguments([f"the arguments are nested too deeply; the limit is {MAX_DEPTH} levels"]) from None
        except TimeoutError:
            raise InvalidArguments(["a string took too long to match its pattern; send a simpler one"]) from None
        if mistakes:
            raise InvalidArguments([f"{to_accessor(path) or 'arguments'}: {text}" for path, text in mistakes])
        return value

    def _restored(self, arguments: Json) -> tuple[Json, Mistakes]:
        document, codec = self._pass.document, self._pass.codec
        try:
            is_text = self._takes_object and type(arguments) is str
            value = from_text(arguments.strip() or "{}") if is_text else to_plain(arguments)
        except ValueError as error:
            return None, [((), f"not valid JSON: {error}")]
        except TypeError:
            return None, [((), "not JSON data")]
        if self._takes_object and not isinstance(value, dict):
            return None, [((), "must be a JSON object")]
        if not is_json(value):
            return None, [((), "holds something that is not JSON data, such as NaN or a number too large")]
        undecoded: Mistakes = []
        value = codec.decode(value, (), undecoded) if codec else value
        mistakes = list(undecoded)
        for problem in problems(value, document.root, document.definitions, self._pass.options.formats):
            path = self.locate(value, problem.path)
            if not any(path[: len(known)] == known or known[: len(path)] == path for known, _ in undecoded):
                mistakes.append((path, problem.message))
        return value, mistakes


def transform(schema: Json, model: Model, **options: Unpack[Given]) -> Transformed:
    """Rewrite a schema so that the model takes all of it, and every valid call stays possible.

    Raises `InvalidSchema` for a fault with no evident repair, and `UnknownModel`.
    """
    target = BUILT_IN.resolve(model)
    return Transformed(
        parse(one_schema(schema), target.is_protobuf), target, options_from(options) if options else DEFAULTS
    )


def one_schema(value: Json) -> Json:
    """A pydantic class's schema, or else the value, unless that is a tool or several."""
    if type(value) is dict and "properties" in value:
        return value
    if isinstance(value, list) or is_tool(value):
        raise InvalidSchema("`transform` takes one schema. For a tool, a list of tools or a request, use `prepare`.")
    return value.model_json_schema() if hasattr(value, "model_json_schema") else value
