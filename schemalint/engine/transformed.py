"""`transform`, and what it returns."""

from collections.abc import Mapping
from functools import cached_property
from typing import Unpack

from schemalint.apis.discovery import is_tool
from schemalint.checks.walk import INEXACT, REJECTED, RESHAPED, STUCK, WIDER
from schemalint.codecs.base import Notes
from schemalint.engine.fitting import fit
from schemalint.engine.log import changes_in
from schemalint.engine.restoring import Restored, restored
from schemalint.errors import InvalidSchema, LimitExceeded
from schemalint.findings import Finding, Path
from schemalint.options import DEFAULTS, Given, Options, options_from
from schemalint.schema.document import Document, parse
from schemalint.schema.values import Json, Object, to_plain, too_deep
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
        return not self._pass.effects & (WIDER | INEXACT)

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
        return self._pass.codec.decode(arguments, (), Notes()) if self._pass.codec else arguments

    def locate(self, arguments: Json, path: Path) -> Path:
        """A path into restored arguments, as a path into what the model sent."""
        return self._pass.codec.locate(arguments, path) if self._pass.codec else path

    def restore(self, arguments: Mapping[str, Json] | str | Json) -> Json:
        """The model's arguments, or their JSON text, in the original shape and validated."""
        return self.read(arguments).accepted()

    def read(self, arguments: Mapping[str, Json] | str | Json) -> Restored:
        """What `restore` makes of arguments, with its repairs and faults. Never raises."""
        return restored(arguments, self._pass, self._takes_object)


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
