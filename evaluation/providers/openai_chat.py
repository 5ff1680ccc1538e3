"""Any server with OpenAI's chat completions route: OpenAI, vLLM, llama.cpp, Ollama, Gemini."""

import math
from dataclasses import replace
from typing import Any

import openai

from evaluation.providers.base import LOW_LETTER_MASS, Method, Prompt, Reply
from evaluation.providers.images import encode_image
from evaluation.providers.remote import Dialect, Remote

# DeepSeek has the third, and Mistral says "model_length" when the context is full.
ABORTED = ("abort", "error", "insufficient_system_resource")
CUT_OFF = ("length", "model_length")


def _content(prompt: Prompt) -> str | list[dict[str, Any]]:
    if prompt.image is None:
        return prompt.text
    media_type, data = encode_image(prompt.image)
    image = {"type": "image_url", "image_url": {"url": f"data:{media_type};base64,{data}"}}
    return [image, {"type": "text", "text": prompt.text}]


def _letter_logprobs(choice: Any, letters: str) -> dict[str, float] | None:
    """At the first token. "A" and " A" are different tokens with one meaning, so they are added up."""
    tokens = (choice.get("logprobs") or {}).get("content")
    if not tokens:
        return None
    masses: dict[str, float] = {}
    for candidate in tokens[0].get("top_logprobs") or tokens[:1]:
        letter, value = candidate["token"].strip(), candidate["logprob"]
        # This also leaves out NaN, null, and the -9999 that stands for "very unlikely".
        if len(letter) == 1 and letter in letters and value is not None and value > -700:
            masses[letter] = masses.get(letter, 0) + math.exp(min(value, 0))
    return {letter: math.log(mass) for letter, mass in sorted(masses.items())}


class OpenAIChat(Remote):
    sdk = openai
    key_variable = "OPENAI_API_KEY"

    def _post(self, prompt: Prompt, dialect: Dialect) -> bytes:
        parameters: dict[str, Any] = {dialect.limit_name: prompt.max_tokens + dialect.reasoning_tokens}
        if dialect.temperature is not None:
            parameters["temperature"] = dialect.temperature
        if prompt.letters and dialect.top_logprobs:
            parameters |= {"logprobs": True, "top_logprobs": dialect.top_logprobs}
        messages = [{"role": "user", "content": _content(prompt)}, *prompt.later_messages]
        # The typed method would spend a sixth of a request's CPU time on converting this plain data.
        body = {"model": self.name, "messages": messages, **parameters}
        return self.client.post("/chat/completions", body=body, cast_to=bytes)

    def _read(self, body: Any, prompt: Prompt) -> Reply:
        choice = body["choices"][0]
        message, finish = choice.get("message") or {}, choice.get("finish_reason") or ""
        text = message.get("content") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        # Gemini adds the filter's name, as in "content_filter: PROHIBITED_CONTENT".
        if message.get("refusal") or finish.startswith("content_filter"):
            return Reply(text=message.get("refusal") or text, refused=True)
        if finish in ABORTED:
            return Reply(error=f"The server gave up on its reply ({finish}).", transient=True)
        logprobs = _letter_logprobs(choice, prompt.letters) if prompt.letters else None
        reply = Reply(text=text, logprobs=logprobs, truncated=finish in CUT_OFF)
        # When the reply opens with "The" or with reasoning, the letters' small remainder says nothing.
        reasoned = message.get("reasoning_content") or message.get("reasoning")
        if (reply.letter_mass or 0) >= LOW_LETTER_MASS and not reasoned:
            return replace(reply, method=Method.LETTER_PROBABILITY)
        return reply
