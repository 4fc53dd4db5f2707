"""Makes each SDK's client anew, around an HTTP client that intercepts. An SDK is used only if the client is its own."""

import copy
import sys
from typing import Any

from schemalint.errors import InvalidInput
from schemalint.live.http import Sdk, intercepting
from schemalint.live.wrapper import Wrapper


def rebuilt(client: Any, wrapper: Wrapper) -> Any:
    if _is(client, "openai", "OpenAI", "AsyncOpenAI"):
        wrapper.host = "azure" if _is(client, "openai", "AzureOpenAI", "AsyncAzureOpenAI") else None
        return _with_http_client(client, wrapper)
    if _is(client, "anthropic", "Anthropic", "AsyncAnthropic"):
        return _with_http_client(client, wrapper, sys.modules["anthropic"].AnthropicError)
    if _is(client, "google.genai.client", "Client", "AsyncClient"):
        return _gemini(client, wrapper)
    raise InvalidInput(
        f"`wrap` takes a client of openai, anthropic or google-genai, not {type(client).__name__}. "
        "Give a framework the wrapped client. For Bedrock, Claude on Vertex or another SDK, use `prepare`."
    )


def _is(client: object, module: str, *names: str) -> bool:
    return module in sys.modules and isinstance(client, tuple(getattr(sys.modules[module], name) for name in names))


def _with_http_client(client: Any, wrapper: Wrapper, error_base: type[Exception] | None = None) -> Any:
    def raise_for(response: Any) -> None:
        raise client._make_status_error_from_response(response)

    return client.copy(http_client=intercepting(client._client, wrapper, Sdk(client, raise_for, error_base)))


def _gemini(client: Any, wrapper: Wrapper) -> Any:
    given = client._api_client
    if given._use_google_auth_sync() or given._async_httpx_client is None or given._http_options.aiohttp_client:
        raise InvalidInput("`wrap` needs google-genai to use httpx. Give it `httpx_client` and `httpx_async_client`.")
    wrapper.host = "vertex" if given.vertexai else None
    sdk = Sdk(client, sys.modules["google.genai.errors"].APIError.raise_for_response)
    api = copy.copy(given)
    api._httpx_client = intercepting(given._httpx_client, wrapper, sdk)
    api._async_httpx_client = intercepting(given._async_httpx_client, wrapper, sdk)
    # Named as the user's own, they are used in place of aiohttp, and are not closed with the copy.
    own = {"httpx_client": api._httpx_client, "httpx_async_client": api._async_httpx_client}
    api._http_options, api._aiohttp_sessions = given._http_options.model_copy(update=own), {}
    # The SDK has no way to copy a client. Each of its parts is made from the API client alone.
    wrapped = copy.copy(client)
    for name, part in vars(client).items():
        if getattr(part, "_api_client", None) is given:
            setattr(wrapped, name, type(part)(api))
    wrapped._api_client = api
    return wrapped
