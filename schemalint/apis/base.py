"""The interface that each wire format implements, and the tools, choices and replies that it reads."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, Literal, NamedTuple

from schemalint.apis.streams import Stream
from schemalint.findings import Path
from schemalint.schema.values import Json, Object

STRAY = "schema"
"""The keyword of a finding on a schema under the wrong key."""
_NOT_PARAMETERS = "(?i)output|response|result|return|^_"


class Tool:
    """One function, wherever it was found."""

    __slots__ = ("api", "body", "entry", "is_in_conversation", "model", "name", "namespace", "path", "schema", "steps")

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
        self.is_in_conversation = False
        self.model: Any = None
        """The class or function that the tool was made from."""

    def copy_as(self, api: "Api") -> "Tool":
        """A tool whose entry and body can be changed. In another spelling it keeps only its wording and schema."""
        if api is self.api:
            entry = {**self.entry, api.wrapper: dict(self.body)} if api.wrapper else dict(self.entry)
        else:
            wording = {"description": self.body["description"]} if self.body.get("description") else {}
            entry = api.new_entry({"name": self.name, **wording})
        tool = Tool(api, entry, self.steps if api is self.api else ())
        tool.name, tool.schema, tool.path = self.name, self.schema, self.path
        tool.is_in_conversation = self.is_in_conversation
        return tool

    def stray_schema(self) -> Path | None:
        """Where something that looks like the parameters stands, in a tool that has none."""
        for path, holder in ((self.body_path, self.body), (self.path, self.entry)):
            for key, value in holder.items():
                is_schema = isinstance(value, dict) and (value.get("type") == "object" or "properties" in value)
                is_named_so = re.search("(?i)^(par[a-z]*m|input|arg)", str(key)) and isinstance(value, dict) and value
                if (is_schema or is_named_so) and value is not self.body and not re.search(_NOT_PARAMETERS, str(key)):
                    return (*path, key)
        return None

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

    @property
    def is_in_json_schema_field(self) -> bool:
        """Whether the format has a field for protocol buffers, and the schema is in its other one."""
        return bool(self.api.protobuf_field) and self.schema is not None and not self.is_protobuf


class Choice(NamedTuple):
    """What a request says about which tool to call."""

    path: Path
    kind: str
    """`auto`, `none`, `required` or `named`."""
    names: list[tuple[Path, str]]


Stop = Literal["refusal", "cut-off"]


class Turn(NamedTuple):
    """What the model said in a reply. Both lists share their members with the reply."""

    items: list[Object]
    """As the conversation has them."""
    answer: list[tuple[Object, str]]
    """Each piece of its final text, as a holder and a key."""
    stop: Stop | None = None
    detail: str = ""
    """The provider's own word for the stop, or the text of the refusal."""

    @property
    def text(self) -> str:
        return "".join(holder[key] for holder, key in self.answer)


class Verdict(NamedTuple):
    """What the model is told about one call."""

    call: Object
    text: str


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
    result_field: ClassVar[str | None] = None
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

    # An output schema. Places are patterns of `places.find`.
    output_places: ClassVar[tuple[str, ...]] = ()
    protobuf_output_fields: ClassVar[tuple[str, ...]] = ()
    output_has_flag: ClassVar[bool] = False
    """Whether `strict` stands beside the schema. Otherwise it is always enforced."""
    output_is_text: ClassVar[bool] = False
    class_places: ClassVar[tuple[str, ...]] = ()
    """Where the vendor's SDK takes a class, and makes the schema itself."""
    sdk_mends: ClassVar[tuple[str, ...]] = ()
    """The rules that it then sees to."""

    # The conversation. Places start at one of its items.
    conversation_key: ClassVar[str] = "messages"
    preamble_keys: ClassVar[tuple[str, ...]] = ()
    call_places: ClassVar[tuple[str, ...]] = ()
    result_name_places: ClassVar[tuple[str, ...]] = ()
    reference_places: ClassVar[tuple[str, ...]] = ()
    """Names of tools, other than in calls and results."""
    declaration_places: ClassVar[tuple[str, ...]] = ()
    declaring_types: ClassVar[tuple[str, ...]] = ()
    """The types of the items or blocks in which those lie."""
    setting_reference_places: ClassVar[tuple[str, ...]] = ()
    """Names of tools in the rest of the request, apart from the tool choice."""

    # Over HTTP
    url_path: ClassVar[str | None] = None
    """A regular expression for the end of the path. Its group `model` finds a model that the body lacks."""
    base_path: ClassVar[str] = ""
    """The path under a base URL."""
    brief_options: ClassVar[tuple[Object, ...]] = ()
    """Ways to ask for the shortest reply, the most widely known first."""
    input_counts: ClassVar[tuple[str, ...]] = ("input_tokens",)
    """The counts in a reply's usage that add up to the size of the request."""
    usage_key: ClassVar[str] = "usage"
    echoed_keys: ClassVar[tuple[str, ...]] = ()
    """What a reply repeats of its request."""
    repeats_declarations: ClassVar[bool] = False
    """Whether the items of a reply can hold whole tools."""
    previous_reply_path: ClassVar[tuple[str, ...]] = ()
    """The id of the reply from which a request goes on, where the provider keeps the conversation."""
    stream: ClassVar[type[Stream]]

    # A call
    call_wrappers: ClassVar[tuple[str, ...]] = ()
    arguments_key: ClassVar[str] = "arguments"
    call_id_key: ClassVar[str] = "id"
    may_lack_call_ids: ClassVar[bool] = False
    """Then frameworks make up their own."""

    def read_tool(self, entry: Object, under: str | int | None) -> Tool | None:
        """The function that an entry declares in this spelling. `under` is the key of its list."""
        return Tool(self, entry) if self.schema_field in entry else None

    def is_evident(self, tool: Tool, is_expected: bool, has_schema: bool) -> bool:
        """Whether something in an arbitrary file is a tool. `is_expected` if it stands in a list of tools."""
        return is_expected or "name" in tool.body or has_schema

    def misspellings(self, tool: Tool) -> Iterator[tuple[str, str, Path]]:
        """The key, the message and the path of each thing that is malformed in this format."""
        if tool.schema is None and (stray := tool.stray_schema()):
            place = f"`{self.schema_field}`{f' inside `{self.wrapper}`' if self.wrapper else ''}"
            yield STRAY, f"The schema is under `{stray[-1]}`, where nothing reads it. It belongs under {place}.", stray
        elif tool.schema is None and self.needs_schema:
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

    def is_run_by_sdk(self, tool: Tool) -> bool:
        """Whether the vendor's SDK, given this in a request, declares and calls it by itself."""
        return False

    def is_fragment(self, call: Any, arguments: Json) -> bool:
        """Whether something that looks like a call is only a piece of one, from a stream."""
        return False

    def is_surely_whole(self, arguments: Json) -> bool:
        """Whether the last call of a reply that was cut off is whole, or else shows by itself that it is not."""
        return isinstance(arguments, str) and arguments.rstrip().endswith("}")

    def is_evident_request(self, request: Object, types: set[Json]) -> bool:
        """Whether no lookalike API has such a request. `types` are those of its items and their blocks."""
        return False

    def asks_for_bare_text(self, holder: Object) -> bool:
        """Whether the answer is a string without quotes. `holder` is what has the output schema."""
        return False

    def put_class_output(self, request: Object, key: str, name: str, schema: Object) -> None:
        """Replace the class under a key with a schema."""
        request[key] = schema

    def turns(self, reply: Object) -> list[Turn]:
        """One for each alternative in a reply; none if the reply is not of this API."""
        return []

    def conversation(self, request: Object) -> list[Json]:
        items = request.get(self.conversation_key)
        return items if isinstance(items, list) else []

    def is_by_model(self, item: Object) -> bool:
        return item.get("role") == "assistant"

    def rebuke(self, verdicts: list[Verdict]) -> list[Object]:
        """The items that answer calls with errors."""
        raise NotImplementedError

    def user_item(self, text: str) -> Object:
        return {"role": "user", "content": text}

    def resendable(self, turn: Turn, request: Object) -> list[Object]:
        """The model's items, as the provider takes them back."""
        return turn.items

    def continued(self, request: Object, reply_id: Json, said: list[Object], rebuke: list[Object]) -> Object:
        """The request that goes on after what the model said."""
        return request | {self.conversation_key: [*self.conversation(request), *said, *rebuke]}

    def kept_by_provider(self, request: Object) -> Object:
        """The tools that later requests will count on without repeating them."""
        return {}

    def is_deferred(self, request: Object) -> bool:
        """Whether the reply is fetched by a later request."""
        return False

    def declaration(self, name: str, description: str, schema: Object) -> Object:
        strictness = {"strict": False} if self.guesses_strict else {}
        return self.new_entry({"name": name, "description": description, self.schema_field: schema, **strictness})

    def greeting(self, model: str, name: str, description: str, schema: Object) -> Object:
        """The smallest request with one tool."""
        tools = [self.declaration(name, description, schema)]
        return {"model": model, self.conversation_key: [self.user_item("Hi")], "tools": tools}

    def path_under(self, base: str) -> str:
        return base.removesuffix(self.base_path) + self.base_path

    def headers(self, key: str | None) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}

    def input_tokens(self, reply: Object) -> int | None:
        usage = reply.get(self.usage_key)
        counts = [usage.get(key) for key in self.input_counts] if isinstance(usage, dict) else []
        return sum(count for count in counts if isinstance(count, int)) or None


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


def trailing_text(parts: list[Object], is_text: Callable[[Object], bool]) -> list[tuple[Object, str]]:
    """The text after the last part of another kind, such as a search that the provider ran."""
    start = max((index + 1 for index, part in enumerate(parts) if not is_text(part)), default=0)
    return [(part, "text") for part in parts[start:]]
