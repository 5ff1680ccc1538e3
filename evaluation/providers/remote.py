"""What the two API providers share. They learn what a server accepts from its replies to real prompts."""

import json
import re
import threading
from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from evaluation.providers.base import Method, Prompt, Provider, Reply
from evaluation.providers.failures import Adjusted, Failure, Fatal, RetryLater, Unreachable
from evaluation.providers.images import UnreadableImage
from evaluation.providers.keys import read_key, scrub, storable, without_key
from evaluation.providers.model_classes import named_size
from evaluation.providers.room import Room
from evaluation.providers.specs import Options, Spec
from evaluation.providers.statuses import error_message, failure_for, is_filtered

MOST_NAMES = 5
# In tokens: the least that a server cuts a prompt to, and how far from a round number the cut may fall.
SMALLEST_CONTEXT, NEAR = 1024, 8
_ABOUT_LENGTH = re.compile("token|context|length", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Dialect:
    """The parameters to send. The first three change in one direction only, so the learning ends."""

    temperature: int | None = 0
    top_logprobs: int = 20
    limit_name: str = "max_tokens"
    # The extra output tokens that a prompt starts with.
    reasoning_tokens: int = 0


def require_plain_address(url: str) -> None:
    """The address is stored with the run, so it may hold no secret. For that reason it is not echoed."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable():
        raise Fatal("The base URL must look like https://host/v1.")
    if "@" in parts.netloc or parts.query:
        raise Fatal("The base URL must hold no password or query. Put the key in the environment.")


def _changes_for(complaint: str, sent: Dialect) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if "logprobs" in complaint and sent.top_logprobs:
        # Some servers allow five, and say so in many ways.
        fewer = sent.top_logprobs > 5 and any(
            word in complaint for word in ("than", "most", "between", "max")
        )
        changes["top_logprobs"] = 5 if fewer else 0
    if "temperature" in complaint and sent.temperature is not None:
        changes["temperature"] = None
    if "max_completion_tokens" in complaint and sent.limit_name == "max_tokens":
        changes["limit_name"] = "max_completion_tokens"
    return changes


def _tokens_read(content: bytes) -> int:
    try:
        return int(json.loads(content)["usage"]["prompt_tokens"])
    except (ValueError, LookupError, TypeError):
        return 0


def _with_more_room(unfinished: Reply, room: Room) -> Reply | Failure:
    return Adjusted("The reply was cut off.") if room.grow(unfinished) else unfinished


class Remote(Provider):
    sdk: Any
    key_variable: str
    first_dialect = Dialect()

    def __init__(self, spec: Spec, options: Options, earlier: Mapping[str, Any]) -> None:
        self.spec, self.name = str(spec), spec.name
        self.billions = options.billions or named_size(spec.name)
        self.sees_images = earlier.get("sees_images") if options.sees_images is None else options.sees_images
        self.dialect = replace(self.first_dialect, **earlier.get("parameters", {}))
        if options.always_generate:
            self.dialect = replace(self.dialect, top_logprobs=0)
        if options.base_url:
            require_plain_address(options.base_url)
        self._key = read_key(options.key_variable or self.key_variable, required=not options.base_url)
        self._served_as: list[str] = earlier["served_as"].split(", ") if earlier.get("served_as") else []
        self._gave_logprobs = False
        self._rooms: dict[Hashable, Room] = {}
        self._lock = threading.Lock()
        self.client = self.sdk.Client(
            api_key=self._key,
            base_url=options.base_url or None,
            timeout=options.timeout,
            # The SDKs would sleep through any Retry-After, however long.
            max_retries=0,
            # A redirect would carry the key to a host that the operator never named.
            http_client=self.sdk.DefaultHttpxClient(follow_redirects=False),
        )
        # The SDKs also take an address from the environment.
        require_plain_address(str(self.client.base_url))

    @abstractmethod
    def _post(self, prompt: Prompt, dialect: Dialect) -> bytes:
        """Send one request and return the body of its reply."""

    @abstractmethod
    def _read(self, body: Any, prompt: Prompt) -> Reply: ...

    def reply(self, prompts: Sequence[Prompt]) -> list[Reply]:
        replies = []
        for prompt in prompts:
            asked = prompt.text, prompt.image, prompt.later
            room = self._rooms.pop(asked, None) or Room(self.dialect.reasoning_tokens)
            # Raised out here, so that no traceback chains to the SDK's error, which may quote the key.
            if isinstance(result := self._attempt(prompt, room), Failure):
                self._rooms[asked] = room
                raise result
            replies.append(result)
        return replies

    def _attempt(self, prompt: Prompt, room: Room) -> Reply | Failure:
        sent = replace(self.dialect, reasoning_tokens=room.tokens)
        try:
            content = self._post(prompt, sent)
            if cause := self._lost_part(prompt, sent, content):
                return Fatal(cause)
        except UnreadableImage as error:
            return Reply(error=str(error))
        except self.sdk.APIStatusError as error:
            return self._turned_down(error, sent, room)
        except self.sdk.APITimeoutError:
            return Unreachable(f"{self.client.base_url} did not reply in time. Is the timeout too short?")
        except self.sdk.APIConnectionError as error:
            cause = error.__cause__ or error
            kind = Unreachable if type(cause).__name__ == "ConnectError" else RetryLater
            return kind(scrub(f"The connection to {self.client.base_url} failed: {cause}", self._key))
        return self._received(content, prompt, room)

    def _lost_part(self, prompt: Prompt, sent: Dialect, content: bytes) -> str:
        """Ollama cuts a prompt to its context, or to half of it, and only its count of tokens shows that.

        A whole prompt can have such a count by chance, but then a longer one has a higher count.
        """
        read = _tokens_read(content)
        if read < SMALLEST_CONTEXT - NEAR or (read + NEAR) % 1024 > 2 * NEAR:
            return ""
        longer = replace(prompt, text=prompt.text + " x" * 4 * NEAR, max_tokens=16)
        if not 0 < _tokens_read(self._post(longer, replace(sent, reasoning_tokens=0))) <= read + NEAR:
            return ""
        return (
            f"The server truncated a prompt to {read} tokens, so the model did not see all of it. "
            "Give it a larger context. For Ollama, set OLLAMA_CONTEXT_LENGTH."
        )

    def _received(self, content: bytes, prompt: Prompt, room: Room) -> Reply | Failure:
        try:
            body = json.loads(content)
            reply = self._read(body, prompt)
            reply = replace(reply, text=storable(without_key(reply.text, self._key)))
        except (ValueError, LookupError, TypeError, AttributeError):
            shown = content.decode(errors="replace")
            return RetryLater(scrub(f"The server's reply is not a model's reply: {shown}", self._key))
        self._note_name(str(body.get("model") or ""))
        if reply.transient:
            return RetryLater(reply.error)
        if reply.truncated:
            return _with_more_room(reply, room)
        if room.unfinished:
            self._adjust({"reasoning_tokens": max(room.tokens, self.dialect.reasoning_tokens)})
        self._gave_logprobs |= reply.logprobs is not None
        # Some servers take the parameter and ignore it. One odd reply must not change a run's method.
        if prompt.letters and reply.text and not reply.refused and not self._gave_logprobs:
            self._adjust({"top_logprobs": 0})
        return reply

    def _note_name(self, name: str) -> None:
        """A vendor can move a name to a newer model during a run, which the record must show."""
        if name and name not in self._served_as:
            with self._lock:
                names = [*self._served_as, scrub(name, self._key).replace(", ", " ")]
                self._served_as = list(dict.fromkeys(names))[:MOST_NAMES]

    def _turned_down(self, error: Any, sent: Dialect, room: Room) -> Reply | Failure:
        status = error.status_code
        message = scrub(f"HTTP {status}: {error_message(error.body)}", self._key)
        if status == 400 and "output limit was reached" in message:
            return _with_more_room(Reply(truncated=True), room)
        if status == 400 and is_filtered(message):
            return Reply(text=message, refused=True)
        failure = failure_for(status, error.response.headers, message)
        if not failure and room.tokens and _ABOUT_LENGTH.search(message):
            if room.tokens <= self.dialect.reasoning_tokens:
                self._adjust({"reasoning_tokens": room.tokens // 2})
            return Adjusted(message) if room.shrink() or not room.unfinished else room.unfinished
        # OpenAI refuses log-probabilities with a 403.
        if status in (400, 403, 422) and self._adjust(_changes_for(message.lower(), sent)):
            return Adjusted(message)
        return failure or Reply(error=message)

    def _adjust(self, changes: dict[str, Any]) -> bool:
        with self._lock:
            # A slow request's lesson must not undo a later one.
            now, new = self.dialect, replace(self.dialect, **changes)
            self.dialect = replace(new, top_logprobs=min(new.top_logprobs, now.top_logprobs))
        return bool(changes)

    def settings(self) -> dict[str, Any]:
        return {
            "spec": self.spec,
            "class": self.model_class.value,
            "method": (Method.LETTER_PROBABILITY if self.dialect.top_logprobs else Method.GENERATE).value,
            "sees_images": self.sees_images,
            "base_url": str(self.client.base_url),
            "served_as": ", ".join(self._served_as) or None,
            "parameters": asdict(self.dialect),
            "versions": {self.sdk.__name__: self.sdk.__version__},
        }

    def close(self) -> None:
        self.client.close()
