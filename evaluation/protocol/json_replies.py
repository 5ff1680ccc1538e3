"""Finding the JSON in a reply."""

import json
import re
from collections.abc import Iterator
from typing import Any

_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_FENCED = re.compile(r"\A```\w*\s*(.*?)\s*```\Z", re.DOTALL)


def without_wrapping(text: str) -> str:
    """Without the reasoning before it, or a code fence around it."""
    return _FENCED.sub(r"\1", _THINKING.sub("", text).strip())


def objects_in(text: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Each with its source. Every "{" begins a new attempt, so the caller must limit the length."""
    decoder, start = json.JSONDecoder(strict=False), 0
    while (start := text.find("{", start)) >= 0:
        try:
            data, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            start += 1
        else:
            yield data, text[start:end]
            start = end
