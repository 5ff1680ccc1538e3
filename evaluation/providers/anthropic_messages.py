"""Anthropic's messages route, which has no log-probabilities."""

from typing import Any

import anthropic

from evaluation.providers.base import Prompt, Reply
from evaluation.providers.images import encode_image
from evaluation.providers.remote import Dialect, Remote


def _content(prompt: Prompt) -> str | list[dict[str, Any]]:
    if prompt.image is None:
        return prompt.text
    media_type, data = encode_image(prompt.image)
    image = {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}
    return [image, {"type": "text", "text": prompt.text}]


class AnthropicMessages(Remote):
    sdk = anthropic
    key_variable = "ANTHROPIC_API_KEY"
    first_dialect = Dialect(top_logprobs=0)

    def _post(self, prompt: Prompt, dialect: Dialect) -> bytes:
        response = self.client.messages.with_raw_response.create(
            model=self.name,
            messages=[{"role": "user", "content": _content(prompt)}, *prompt.later_messages],
            max_tokens=prompt.max_tokens + dialect.reasoning_tokens,
            # The SDK has no temperature argument, though older models still take one.
            extra_body={} if dialect.temperature is None else {"temperature": dialect.temperature},
        )
        return response.http_response.read()

    def _read(self, body: Any, prompt: Prompt) -> Reply:
        text = "".join(block["text"] for block in body["content"] or [] if block["type"] == "text")
        stop = body.get("stop_reason")
        truncated = stop in ("max_tokens", "model_context_window_exceeded")
        return Reply(text=text, refused=stop == "refusal", truncated=truncated)
