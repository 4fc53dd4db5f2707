"""A scripted reply in each API's wire format, whole and as events. It shares no code with schemalint."""

import itertools
import json
from dataclasses import dataclass, field

_numbers = itertools.count(1)
INPUT_TOKENS, OUTPUT_TOKENS = 10, 3


@dataclass
class Call:
    arguments: object
    """Text is sent as it is, so it can be broken."""
    name: str | int = 0
    """A number stands for the tool at that place in the request."""
    id: str = field(default_factory=lambda: f"call_{next(_numbers):020}")

    @property
    def text(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments, ensure_ascii=False)


@dataclass
class Thought:
    text: str
    signature: str = "c2lnbmVk"


class Reply:
    """Parts are text, calls and thoughts. `stop` is "length" or "refusal"."""

    def __init__(self, *parts, stop=None, status=200, keep_events=None, drops=False, wait_after=None):
        self.parts, self.stop, self.status = parts, stop, status
        self.keep_events, self.drops = keep_events, drops
        """The stream ends after so many events, cleanly or by dropping the connection."""
        self.wait_after = wait_after
        """After the event that has this text, the server waits for its `gate`."""
        self.number = next(_numbers)

    @property
    def calls(self):
        return [part for part in self.parts if isinstance(part, Call)]


def pieces(text):
    return [text[start : start + 5] for start in range(0, len(text), 5)]


def interleaved(lists):
    return [item for row in itertools.zip_longest(*lists) for item in row if item]


def chat(reply, request):
    text = "".join(part for part in reply.parts if isinstance(part, str))
    thought = "".join(part.text for part in reply.parts if isinstance(part, Thought))
    key = "refusal" if reply.stop == "refusal" else "content"
    calls = [{"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.text}} for c in reply.calls]
    message = {"role": "assistant", "content": None, "refusal": None, key: text or None}
    message |= ({"tool_calls": calls} if calls else {}) | ({"reasoning_content": thought} if thought else {})
    reason = "length" if reply.stop == "length" else "tool_calls" if calls else "stop"
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    usage |= {"total_tokens": sum(usage.values()), "prompt_tokens_details": {"cached_tokens": 1}}
    head = {"id": f"chat_{reply.number}", "created": 1, "model": "m", "object": "chat.completion.chunk"}
    deltas = [{"role": "assistant", "content": ""}]
    deltas += [{"reasoning_content": piece} for piece in pieces(thought)] + [{key: piece} for piece in pieces(text)]
    deltas += interleaved(
        [{"tool_calls": [call | {"index": index, "function": {"name": made.name, "arguments": ""}}]}]
        + [{"tool_calls": [{"index": index, "function": {"arguments": piece}}]} for piece in pieces(made.text)]
        for index, (call, made) in enumerate(zip(calls, reply.calls, strict=True))
    )
    events = [head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    events.append(head | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
    events += [head | {"choices": [], "usage": usage}] if request.get("stream_options") else []
    choices = [{"index": 0, "message": message, "finish_reason": reason}]
    return head | {"object": "chat.completion", "choices": choices, "usage": usage}, [*events, "[DONE]"]


def responses(reply, request):
    items, series, of_calls = [], [], []
    for index, part in enumerate(reply.parts):
        at = {"output_index": index, "item_id": f"item_{reply.number}_{index}"}
        item, blank, middle = {"id": at["item_id"], "status": "completed"}, {}, []
        if isinstance(part, Call):
            item |= {"type": "function_call", "call_id": part.id, "name": part.name, "arguments": part.text}
            blank = {"arguments": ""}
            middle = [("function_call_arguments.delta", {"delta": piece}) for piece in pieces(part.text)]
            middle.append(("function_call_arguments.done", {"arguments": part.text, "name": part.name}))
        elif isinstance(part, Thought):
            item |= {"type": "reasoning", "summary": [], "encrypted_content": part.signature}
        else:
            kind, key = ("refusal", "refusal") if reply.stop == "refusal" else ("output_text", "text")
            content, inner = {"type": kind, key: part, "annotations": []}, {"content_index": 0, "logprobs": []}
            item |= {"type": "message", "role": "assistant", "content": [content]}
            blank = {"content": []}
            middle = [("content_part.added", inner | {"part": content | {key: ""}})]
            middle += [(f"{kind}.delta", inner | {"delta": piece}) for piece in pieces(part)]
            middle += [(f"{kind}.done", inner | {key: part}), ("content_part.done", inner | {"part": content})]
        steps = [("output_item.added", {"item": item | blank | {"status": "in_progress"}}), *middle]
        steps.append(("output_item.done", {"item": item}))
        items.append(item)
        (of_calls if isinstance(part, Call) else series).append([{"type": f"response.{k}"} | at | v for k, v in steps])
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS}
    usage |= {"input_tokens_details": {"cached_tokens": 1, "cache_write_tokens": 0}}
    usage |= {"output_tokens_details": {"reasoning_tokens": 0}}
    head = {"id": f"resp_{reply.number}", "object": "response", "created_at": 1, "model": "m", "tool_choice": "auto"}
    head |= {"parallel_tool_calls": True, "tools": request.get("tools", []), "text": request.get("text")}
    whole = head | {"output": items, "usage": usage, "status": "incomplete" if reply.stop == "length" else "completed"}
    whole |= {"incomplete_details": {"reason": "max_output_tokens"}} if reply.stop == "length" else {}
    events = [{"type": "response.created", "response": head | {"output": [], "status": "in_progress"}}]
    events += [*itertools.chain(*series), *interleaved(of_calls)]
    events.append({"type": f"response.{whole['status']}", "response": whole})
    return whole, [event | {"sequence_number": number} for number, event in enumerate(events)]


def messages(reply, request):
    blocks, events = [], []
    for index, part in enumerate(reply.parts):
        if isinstance(part, Call):
            arguments = {} if isinstance(part.arguments, str) else part.arguments
            block, blank = {"type": "tool_use", "id": part.id, "name": part.name, "input": arguments}, {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in ["", *pieces(part.text)]]
        elif isinstance(part, Thought):
            block = {"type": "thinking", "thinking": part.text, "signature": part.signature}
            blank = {"thinking": "", "signature": ""}
            deltas = [{"type": "thinking_delta", "thinking": piece} for piece in pieces(part.text)]
            deltas.append({"type": "signature_delta", "signature": part.signature})
        elif isinstance(part, dict):
            block, blank, deltas = part, {}, []
        else:
            block, blank = {"type": "text", "text": part}, {"text": ""}
            deltas = [{"type": "text_delta", "text": piece} for piece in pieces(part)]
        blocks.append(block)
        events.append({"type": "content_block_start", "index": index, "content_block": block | blank})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events += [{"type": "content_block_stop", "index": index}, {"type": "ping"}]
    reason = {"length": "max_tokens", "refusal": "refusal"}.get(reply.stop, "tool_use" if reply.calls else "end_turn")
    end = {"stop_reason": reason, "stop_sequence": None}
    head = {"id": f"msg_{reply.number}", "type": "message", "role": "assistant", "model": "m"}
    start = head | {"content": [], "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": 1}}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    return head | end | {"content": blocks, "usage": usage}, [
        {"type": "message_start", "message": start},
        *events,
        {"type": "message_delta", "delta": end, "usage": {"output_tokens": OUTPUT_TOKENS}},
        {"type": "message_stop"},
    ]


def gemini(reply, request):
    parts, streamed = [], []
    for part in reply.parts:
        if isinstance(part, Call):
            signature = {"thoughtSignature": "c2lnbmVk"} if part is reply.calls[0] else {}
            parts.append({"functionCall": {"name": part.name, "args": part.arguments}} | signature)
        elif isinstance(part, dict):
            parts.append(part)
        else:
            parts.append({"text": part.text, "thought": True} if isinstance(part, Thought) else {"text": part})
        streamed += [{"text": piece} for piece in pieces(part)] if isinstance(part, str) else parts[-1:]
    reason = {"finishReason": {"length": "MAX_TOKENS", "refusal": "SAFETY"}.get(reply.stop, "STOP")}
    usage = {"usageMetadata": {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}}
    events = [{"candidates": [{"content": {"role": "model", "parts": [part]}}]} for part in streamed]
    events[-1] = {"candidates": [events[-1]["candidates"][0] | reason]} | usage
    return {"candidates": [{"content": {"role": "model", "parts": parts}} | reason]} | usage, events
