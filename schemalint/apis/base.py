"""The interface that each wire format implements, and the tools and choices that it reads."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, NamedTuple

from schemalint.findings import Path
from schemalint.schema.values import Json, Object


class Tool:
    """One function, wherever it was found."""

    __slots__ = ("api", "body", "entry", "model", "name", "namespace", "path", "schema", "steps")

    def __init__(self, api: "Api", entry: Object, steps: tuple[str, ...] = ()) -> None:
        self.api = api
        self.entry = entry
        self.body: Object = entry[api.wrapper] if api.wrapper else entry
        """The part of the entry that has the name."""
        self.steps = steps or (api.schema_field,)
        """From the body to the schema."""
        self.name: Json = self.body.get("name")
        self.schema: Json = self.body.get(self.steps[0])
        self.path: Path = ()
        self.namespace: str | None = None
        self.model: Any = None
        """The pydantic class that the tool was made from."""

    def copy_as(self, api: "Api") -> "Tool":
        """A tool whose entry and body can be changed. In another spelling it keeps only its wording and schema."""
        if api is self.api:
            entry = {**self.entry, api.wrapper: dict(self.body)} if api.wrapper else dict(self.entry)
        else:
            wording = {"description": self.body["description"]} if self.body.get("description") else {}
            entry = api.new_entry({"name": self.name, **wording})
        tool = Tool(api, entry, self.steps if api is self.api else ())
        tool.name, tool.schema, tool.path = self.name, self.schema, self.path
        return tool

    @property
    def label(self) -> str | None:
        if isinstance(self.name, str) and self.name:
            return self.name
        return None if self.api is BARE else f"(unnamed, at {self.path[-1]})" if self.path else "(unnamed)"

    @property
    def body_path(self) -> Path:
        return (*self.path, self.api.wrapper) if self.api.wrapper else self.path

    @property
    def schema_path(self) -> Path:
        return self.path if self.api is BARE else self.body_path + self.steps

    @property
    def is_protobuf(self) -> bool:
        return self.steps[0] == self.api.protobuf_field


class Choice(NamedTuple):
    """What a request says about which tool to call."""

    path: Path
    kind: str
    """`auto`, `none`, `required` or `named`."""
    names: list[tuple[Path, str]]


class Api:
    """A wire format. The attributes say where things sit, and the methods cover what is irregular."""

    name: ClassVar[str]

    # A tool
    wrapper: ClassVar[str | None] = None
    schema_field: ClassVar[str] = "parameters"
    protobuf_field: ClassVar[str | None] = None
    """A field whose schema is parsed as a protocol buffer."""
    other_schema_fields: ClassVar[tuple[str, ...]] = ()
    examples_field: ClassVar[str | None] = None
    needs_schema: ClassVar[bool] = False
    takes_strict: ClassVar[bool] = True
    guesses_strict: ClassVar[bool] = False
    """Whether the server decides for a tool that leaves `strict` out."""
    telltale: ClassVar[str]
    """A regular expression for text that holds such a tool, even if it does not parse."""

    # A request
    is_sendable: ClassVar[bool] = True
    """Whether any model takes tools in this spelling."""
    request_keys: ClassVar[tuple[str, ...]] = ()
    """Any of these makes a document a request."""
    sign: ClassVar[str | None] = None
    """A key that no other API's requests have."""
    tool_lists: ClassVar[tuple[tuple[str, ...], ...]] = (("tools",),)
    groups: ClassVar[tuple[str, ...]] = ()
    """The keys under which an entry of a list holds further tools."""
    choice_places: ClassVar[tuple[tuple[str, ...], ...]] = ()
    history_keys: ClassVar[tuple[str, ...]] = ()
    """What is under these names tools but declares none."""

    # A call
    call_wrappers: ClassVar[tuple[str, ...]] = ()
    arguments_key: ClassVar[str] = "arguments"
    call_id_key: ClassVar[str] = "id"

    def read_tool(self, entry: Object, under: str | int | None) -> Tool | None:
        """The function that an entry declares in this spelling. `under` is the key of its list."""
        return Tool(self, entry) if self.schema_field in entry else None

    def is_evident(self, tool: Tool, is_expected: bool, has_schema: bool) -> bool:
        """Whether something in an arbitrary file is a tool. `is_expected` if it stands in a list of tools."""
        return is_expected or "name" in tool.body or has_schema

    def misspellings(self, tool: Tool) -> Iterator[tuple[str, str, Path]]:
        """The key, the message and the path of each thing that is malformed in this format."""
        if tool.schema is None and self.needs_schema:
            yield self.schema_field, f"`{self.schema_field}` must be a schema.", tool.schema_path

    def respell(self, tool: Tool) -> str | None:
        """Mend the misspellings that `put_schema` does not. Returns what was done."""
        return None

    def endpoint_of(self, tool: Tool) -> str:
        return self.name

    def new_entry(self, body: Object) -> Object:
        return {self.wrapper: body} if self.wrapper else body

    def put_schema(self, tool: Tool, schema: Object, is_optional: bool, protobuf: bool) -> None:
        """`is_optional` if the tool had no schema, and nothing but the format can demand one."""
        if self.needs_schema or not is_optional:
            tool.body[self.schema_field] = schema

    def gathered(self, entries: list[Json], is_function: Callable[[Json], bool]) -> list[Json]:
        """A list of tools, once its functions are in this spelling."""
        return entries

    def takes(self, request: Object) -> bool:
        """Whether a request is evidently for this endpoint, or for one that looks alike."""
        return False

    def model_of(self, request: Object) -> str | None:
        return None

    def read_choice(self, value: Json) -> tuple[Json, Iterable[Path]] | None:
        """The mode of a tool choice in this spelling, if it has one, and the steps to the names in it."""
        return None


class _Bare(Api):
    """A schema on its own, treated as a tool so that the same code serves both."""

    name = "schema"
    takes_strict = False


BARE = _Bare()


def bare_tool(schema: Json) -> Tool:
    tool = Tool(BARE, {})
    tool.schema = schema
    return tool


def functions_among(entries: Json) -> list[int]:
    """The indexes of the references to functions in a list of allowed tools."""
    listed = enumerate(entries) if isinstance(entries, list) else ()
    return [index for index, each in listed if isinstance(each, dict) and each.get("type", "function") == "function"]
