"""`wrap`."""

from typing import Literal, TypeVar, Unpack

from schemalint.errors import InvalidInput
from schemalint.live.clients import rebuilt
from schemalint.live.wrapper import Wrapper
from schemalint.options import Given, options_from
from schemalint.targets.catalog import BUILT_IN, Model

Client = TypeVar("Client")


def wrap(
    client: Client,
    *,
    model: Model | None = None,
    strict: bool | None = None,
    retries: int = 2,
    on_invalid: Literal["retry", "raise", "pass"] = "retry",
    **options: Unpack[Given],
) -> Client:
    """A client like the one given, which prepares each request and restores each call and answer.

    Takes the clients of openai, anthropic and google-genai. The one given is unchanged, and shares its connections.
    """
    if on_invalid not in ("retry", "raise", "pass"):
        raise InvalidInput(f'`on_invalid` must be "retry", "raise" or "pass", not {on_invalid!r}.')
    if type(retries) is not int or retries < 0:
        raise InvalidInput(f"`retries` must be a whole number of at least 0, not {retries!r}.")
    options_from(options)
    target = BUILT_IN.resolve(model) if model else None
    wrapper = Wrapper(target, strict, retries if on_invalid == "retry" else 0, on_invalid == "pass", options)
    wrapped: Client = rebuilt(client, wrapper)
    return wrapped
