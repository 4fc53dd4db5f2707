"""The interface of a streamed reply, in which text passes at once and calls wait for the end."""

from schemalint.schema.values import Json, Object

Event = Object


class Stream:
    """One stream as the application sees it, which may span several attempts by the model."""

    last_data: bytes | None = None
    """What ends the stream, where that is not an event."""
    names_events = True

    def __init__(self, holds_answer: bool) -> None:
        self.holds_answer = holds_answer
        self.attempts = 0
        self.begin()

    def begin(self) -> None:
        """Start an attempt, and forget what is held of the last."""
        self.attempts += 1
        self.is_whole = False
        """Whether the provider has ended the attempt."""
        self.has_failed = False
        """Whether it has sent an error, which the SDK raises."""

    def feed(self, event: Event) -> list[Event]:
        """What the application may see of an event now."""
        raise NotImplementedError

    def reply(self) -> Object:
        """This attempt as a reply that was not streamed. It is the caller's to change."""
        raise NotImplementedError

    def finish(self, reply: Object) -> list[Event]:
        """The events for what was held, with the calls, answer and usage of `reply`."""
        raise NotImplementedError

    def items_in(self, event: Event) -> list[Json]:
        """What an event holds of the conversation's items, apart from calls and text."""
        return []

    def replies_in(self, event: Event) -> list[Object]:
        """The parts of an event that repeat the request."""
        return []
