"""Sends one tool to an endpoint. Only an answer about the tool comes back; anything else is waited out or raised."""

import time
from typing import NamedTuple

import httpx2

from schemalint.apis.base import Api
from schemalint.errors import InvalidInput, SchemalintError
from schemalint.live.probe.trials import PLAIN, Specimen
from schemalint.schema.values import Object, from_text

MAX_REQUESTS = 200
_REFUSED = (400, 422)
_BUSY = (408, 409, 425, 429, 502, 503, 504, 529)
_PAUSES = (1, 2, 4, 8, 16, 32)
_LONGEST_PAUSE = 120
_CAUSES = {401: "The key is refused", 403: "Access is refused", 404: "The address or the model is not found"}


class Stopped(SchemalintError):
    """The endpoint cannot be measured any further."""


class Answer(NamedTuple):
    status: int
    tokens: int | None
    text: str

    @property
    def is_accepted(self) -> bool:
        return self.status == 200

    @property
    def is_refused(self) -> bool:
        return self.status in _REFUSED


class Endpoint:
    def __init__(self, api: Api, base_url: str, model: str, key: str | None) -> None:
        try:
            base = httpx2.URL(base_url)
        except httpx2.InvalidURL:
            raise InvalidInput("The URL has a character that it cannot have.") from None
        if base.scheme not in ("http", "https") or not base.host:
            raise InvalidInput("The URL must start with http:// or https://.")
        self.api, self.model, self.sent = api, model, 0
        self.address = base.netloc.decode()
        self._url, self._key = base.copy_with(path=api.path_under(base.path.rstrip("/"))), key
        # A proxy would see the key of a plain HTTP request. No redirect is followed, for the same reason.
        self._http = httpx2.Client(headers=api.headers(key), timeout=120, trust_env=base.scheme == "https")
        self._options: Object = {}

    def open(self) -> Answer:
        """Find the options with which a plain tool passes."""
        for options in self.api.brief_options:
            self._options = options
            if (answer := self.ask(PLAIN)).is_accepted:
                return answer
        raise Stopped(f"A plain tool does not pass: status {answer.status}, {answer.text}")

    def ask(self, specimen: Specimen) -> Answer:
        request = self.api.greeting(self.model, specimen.name, specimen.description, specimen.schema)
        response = self._post(request | self._options)
        status, text = response.status_code, self._quoted(response.text)
        if status != 200 and status not in (*_REFUSED, 500):
            cause = "It redirects; give the final address" if response.is_redirect else _CAUSES.get(status, "It failed")
            raise Stopped(f"{cause}: status {status}, {text}")
        if status != 200:
            return Answer(status, None, text)
        try:
            reply = from_text(response.text)
        except ValueError:
            reply = None
        if not isinstance(reply, dict) or reply.get("error"):
            raise Stopped(f"This is not a model's reply: {text}")
        return Answer(status, self.api.input_tokens(reply), text)

    def _post(self, request: Object) -> httpx2.Response:
        for pause in (*_PAUSES, None):
            if self.sent == MAX_REQUESTS:
                raise Stopped(f"The limit of {MAX_REQUESTS} requests is reached, since many had to be repeated.")
            self.sent += 1
            try:
                response = self._http.post(self._url, json=request)
            except httpx2.HTTPError as error:
                cause, asked = f"{self.address} cannot be reached: {self._quoted(str(error))}", ""
                if self.sent == 1:
                    break
            else:
                if response.status_code not in _BUSY:
                    return response
                cause = f"The endpoint stays busy: status {response.status_code}, {self._quoted(response.text)}"
                asked = response.headers.get("retry-after", "")
            if pause:
                time.sleep(min(int(asked) if asked.isdecimal() else pause, _LONGEST_PAUSE))
        raise Stopped(cause)

    def _quoted(self, text: str) -> str:
        """Some endpoints repeat the key in an error."""
        return " ".join((text.replace(self._key, "[the key]") if self._key else text).split())[:300]
