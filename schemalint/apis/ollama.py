"""Ollama's own API. Its tools and calls are spelt as in Chat, and only its output schema differs."""

from schemalint.apis.base import Api, Tool, Turn
from schemalint.apis.chat import Chat
from schemalint.schema.values import Object


class Ollama(Api):
    name = "ollama"
    telltale = Chat.telltale
    output_places = ("format",)

    def read_tool(self, entry: Object, under: str | int | None) -> Tool | None:
        return None

    def turns(self, reply: Object) -> list[Turn]:
        holder, key = (reply["message"], "content") if "message" in reply else (reply, "response")
        if not isinstance(holder.get(key), str):
            return []
        reason = reply.get("done_reason") or ""
        return [Turn([holder], [(holder, key)], "cut-off" if reason == "length" else None, reason)]
