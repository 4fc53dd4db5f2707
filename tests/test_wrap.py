"""`wrap` with the real SDKs: every API, sync and async, streamed and not."""

import json
import pickle

import pytest

from schemalint import InvalidArguments, InvalidOutput, wrap

from support import INTEGER, STRING, obj
from support.apps import APPS, MODES, Chat, Gemini
from support.wire import INPUT_TOKENS, OUTPUT_TOKENS, Call, Reply, Thought

pytestmark = pytest.mark.parametrize("kind", APPS)
everywhere = pytest.mark.parametrize("mode", MODES)
streamed = pytest.mark.parametrize("mode", MODES[1::2])

# Under OpenAI's strict rules, the name, the map and the optional note all travel in another form.
NAME, SENT_NAME = "shop.restock", "shop_restock"
SCHEMA = obj(
    {"stock": {"type": "object", "additionalProperties": INTEGER | {"multipleOf": 6}}, "note": STRING}, "stock"
)
OWN, SENT = {"stock": {"œufs 🥚": 12}}, {"stock": [{"key": "œufs 🥚", "value": 12}], "note": None}
INVALID = {"stock": [{"key": "eggs", "value": 7}], "note": None}


@pytest.fixture
def start(server, kind, mode):
    apps = []

    def make(**options):
        app = kind(server.url, mode, max_retries=0)
        app.bare, app.client = app.client, wrap(app.client, **{"model": "openai-strict"} | options)
        app.tools = {NAME: SCHEMA}
        apps.append(app)
        return app

    yield make
    for app in apps:
        app.runner.close()


def conversation(request):
    return request.get("messages") or request.get("input") or request["contents"]


def calls_in(value):
    """The name and arguments of each call in a request, as they stand there."""
    if isinstance(value, list):
        return [call for item in value for call in calls_in(item)]
    if not isinstance(value, dict):
        return []
    arguments = [value[key] for key in ("arguments", "args", "input") if key in value and "name" in value]
    return [(value["name"], *arguments)] if arguments else calls_in(list(value.values()))


def as_made(call, kind):
    return SENT_NAME, call.text if issubclass(kind, Chat) else call.arguments


def times(attempts):
    return INPUT_TOKENS * attempts, OUTPUT_TOKENS * attempts


@everywhere
def test_each_side_sees_only_its_own_terms(start, server, kind):
    calls = [Call(SENT), Call({"note": "ß", "stock": []})]
    server.script, app = [Reply(Thought("Hm."), "On it. ", *calls)], start()
    assert app.turn() == ("On it. ", [(NAME, OWN), (NAME, {"note": "ß", "stock": {}})], times(1))
    assert app.turn() == ("done", [], times(1))
    assert calls_in(conversation(server.requests[1])) == [as_made(call, kind) for call in calls]
    assert NAME not in json.dumps(server.requests)
    assert server.seen[0]["properties"]["stock"]["type"] == "array"
    assert SENT_NAME not in repr([app.history, getattr(app, "reply", None)])


@everywhere
def test_an_invalid_call_is_corrected_out_of_sight(start, server, kind):
    calls = [Call(SENT), Call(INVALID), Call(SENT)]
    server.script, app = [Reply(Thought("One."), "A. ", *calls[:2]), Reply(Thought("Two."), "B.", calls[2])], start()
    assert app.turn() == ("A. B." if app.streams else "B.", [(NAME, OWN)], times(2))
    told = json.dumps(conversation(server.requests[1])[1:])
    assert "stock[0].value: expected a multiple of 6, got 7" in told
    assert "was not run" in told

    app.turn()
    second, third = (conversation(request) for request in server.requests[1:])
    assert third[: len(second)] == second
    assert calls_in(third) == [as_made(call, kind) for call in calls]
    assert [json.dumps(third).count(text) for text in ('"A. "', '"B."')] == [1, 1]
    app.history.append(app.said("More."))
    app.turn()
    assert conversation(server.requests[3])[: len(third)] == third


@everywhere
@pytest.mark.parametrize(("options", "attempts"), [({}, 3), ({"retries": 1}, 2), ({"on_invalid": "raise"}, 1)])
def test_a_call_that_stays_invalid_raises(start, server, kind, options, attempts):
    server.script, app = [INVALID] * 9, start(**options)
    if kind is not Gemini:
        app.client = app.client.with_options(max_retries=2)
    with pytest.raises(InvalidArguments, match="multiple of 6") as caught:
        app.turn()
    assert (type(pickle.loads(pickle.dumps(caught.value))), len(server.requests)) == (InvalidArguments, attempts)


@everywhere
def test_pass_hands_on_an_invalid_call_in_the_tools_own_shape(start, server):
    server.script = [INVALID]
    assert start(on_invalid="pass").turn().calls == [(NAME, {"stock": {"eggs": 7}})]


@everywhere
def test_a_correction_that_ends_in_text_is_remembered(start, server):
    server.script, app = [Reply("A. ", Call(INVALID)), Reply("Sorry.")], start()
    assert app.turn().calls == []
    app.history.append(app.said("Why?"))
    app.turn()
    second, third = (conversation(request) for request in server.requests[1:])
    assert third[: len(second)] == second


@everywhere
def test_an_unknown_tool_and_a_slip(start, server):
    server.script = [Reply(Call({}, "restock")), {"stock": [{"key": "eggs", "value": "6"}], "note": None}]
    assert start().turn().calls == [(NAME, {"stock": {"eggs": 6}})]
    assert f"Did you mean {SENT_NAME}?" in json.dumps(server.requests[1])


@everywhere
def test_after_a_restart_history_is_encoded(start, server, kind):
    server.script, app = [SENT], start()
    app.turn()
    app.client = wrap(app.bare, model="openai-strict")
    app.turn()
    [(name, arguments)] = calls_in(conversation(server.requests[1]))
    assert (name, json.loads(arguments) if isinstance(arguments, str) else arguments) == (SENT_NAME, SENT)
    assert NAME not in json.dumps(server.requests)


@everywhere
def test_corrections_never_pass_into_another_conversation(start, server):
    server.script = [Reply("Mine.", Call(INVALID, id="call_0")), *(Reply(Call(SENT, id="call_1")) for _ in "ab")]
    first, second = start(), start()
    second.client, second.runner, second.history = first.client, first.runner, [second.said("Someone else.")]
    for app in (first, second, second, first):
        app.turn()
    assert ["Mine." in json.dumps(request) for request in server.requests[-2:]] == [False, True]


@everywhere
def test_a_request_without_a_schema_passes_byte_for_byte(start, server):
    app = start()
    app.tools, app.history = {}, [app.said("Ça va? \u2028")]
    for client in (app.client, app.bare):
        app.client, app.history = client, app.history[:1]
        assert app.turn().text == "done"
    assert server.bodies[0] == server.bodies[1]


@everywhere
def test_the_headers_stay_and_the_given_client_is_unchanged(start, server):
    app = start()
    for client in (app.client, app.bare):
        app.client = client
        app.turn()
    plumbing = ("content-length", "connection")
    wrapped, bare = ({k.lower(): v for k, v in each.items() if k.lower() not in plumbing} for each in server.headers)
    assert wrapped == bare
    assert "secret" in str(wrapped)
    assert NAME in json.dumps(server.requests[1])


@everywhere
@pytest.mark.parametrize("before", [[], [INVALID]], ids=["at once", "when asked again"])
def test_a_providers_error_stays_as_it_was(start, server, before):
    app, errors = start(), []
    for client, script in ((app.client, before), (app.bare, [])):
        app.client, server.script = client, [*script, Reply(status=429)]
        with pytest.raises(Exception, match="Slow down") as caught:
            app.turn()
        errors.append(type(caught.value))
    assert errors[0] is errors[1]


@streamed
def test_text_arrives_before_the_reply_ends(start, server):
    server.script, app = [Reply("First then", Call(SENT), wait_after="First")], start()
    app.on_text = lambda _: server.gate.set()
    assert app.turn().calls == [(NAME, OWN)]


@streamed
def test_giving_up_a_stream_closes_the_providers(start, server, kind):
    server.script, app = [Reply("First then", Call(SENT), wait_after="First")], start()
    app.on_text = lambda _: 1 / 0
    with pytest.raises(ZeroDivisionError):
        app.turn()
    app.runner.close()
    assert server.hung_up.wait(5)


@streamed
@pytest.mark.parametrize("drops", [False, True], ids=["ends", "drops"])
def test_no_call_comes_out_of_a_stream_that_is_cut_off(start, server, kind, drops):
    kept = 1 if kind is Gemini else 6
    server.script = [Reply(Call(SENT), Call(SENT), keep_events=kept, drops=drops)]
    with pytest.raises(Exception, match="onnection" if drops else "cut off") as caught:
        start().turn()
    assert isinstance(caught.value, InvalidArguments) != drops
    assert len(server.requests) == 1


@everywhere
def test_a_call_that_reached_the_token_limit_is_made_again(start, server, kind):
    cut = Call(INVALID if kind is Gemini else '{"note": "abc')
    server.script, app = [Reply(cut, stop="length"), {"note": "a"}], start(model="anthropic")
    app.tools = {"jot": obj({"note": STRING}, additionalProperties=False)}
    assert app.turn().calls == [("jot", {"note": "a"})]
    assert kind is Gemini or "cut off" in json.dumps(server.requests[1])


@everywhere
def test_an_answer_is_corrected_restored_and_remembered(start, server):
    texts = [json.dumps(INVALID), json.dumps(SENT)]
    server.script, app = [Reply(Thought("Hm."), text) for text in texts], start()
    app.tools, app.output, pieces = {}, SCHEMA, []
    app.on_text = pieces.append
    seen = app.turn()
    assert (json.loads(seen.text), seen.tokens) == (OWN, times(2))
    assert "".join(pieces) == (seen.text if app.streams else "")
    assert "Invalid answer" in json.dumps(server.requests[1])

    server.script = [Reply(texts[1])]
    app.history.append(app.said("Again."))
    app.turn()
    second, third = (conversation(request) for request in server.requests[1:])
    assert third[: len(second)] == second
    assert "value" in json.dumps(third[len(second) :]).replace('"}, {"text": "', "")


@everywhere
def test_a_refusal_is_handed_on_and_a_cut_off_answer_is_not(start, server):
    server.script, app = [Reply("I cannot.", stop="refusal"), Reply('{"stock": [', stop="length")], start()
    app.tools, app.output = {}, SCHEMA
    assert app.turn().text == "I cannot."
    with pytest.raises(InvalidOutput, match="cut off"):
        app.turn()
    assert len(server.requests) == 2
