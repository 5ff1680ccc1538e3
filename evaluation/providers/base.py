"""What every provider takes and gives."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from annotation.core.records import Wording
from evaluation.providers.model_classes import ModelClass, classify

# Under this total probability on the option letters, the model was about to say something else.
LOW_LETTER_MASS = 0.1

# Gives a file's bytes when they are needed, as `path.read_bytes` does. It is called from other threads.
ImageReader = Callable[[], bytes]


class Method(StrEnum):
    LETTER_PROBABILITY = "letter_probability"
    GENERATE = "generate_and_parse"


@dataclass(frozen=True, slots=True)
class Prompt:
    """With `letters`, such as "ABCD", it asks for a choice. Without, for free text."""

    text: str
    image: ImageReader | None = None
    letters: str = ""
    max_tokens: int = 256
    # For a baseline, which reads no prompt: the question and options as shown, and the seed of its draws.
    wording: Wording | None = None
    seed: str = ""
    # The turns after `text`, each a role and its words.
    later: tuple[tuple[str, str], ...] = ()
    # It asks for a few words, so a model that never stops can be stopped at the line's end.
    one_line: bool = False

    @property
    def later_messages(self) -> list[dict[str, Any]]:
        return [{"role": role, "content": words} for role, words in self.later]


@dataclass(frozen=True, slots=True)
class Reply:
    """`method` says whether `logprobs` may decide the choice. A letter not reported is left out."""

    text: str = ""
    logprobs: dict[str, float] | None = None
    method: Method = Method.GENERATE
    refused: bool = False
    truncated: bool = False
    error: str = ""
    # The error was the server's and may pass, as opposed to a prompt that it turned down.
    transient: bool = False

    @property
    def letter_mass(self) -> float | None:
        return None if self.logprobs is None else sum(map(math.exp, self.logprobs.values()))


class Provider(ABC):
    spec: str
    # None until a server has been asked: see `evaluation.protocol.sees_images`.
    sees_images: bool | None
    # Size in billions of parameters, where it is known.
    billions: float | None
    # A local model takes one call at a time, of up to `batch_size` prompts.
    local = False
    batch_size = 1

    @abstractmethod
    def reply(self, prompts: Sequence[Prompt]) -> list[Reply]:
        """One attempt, with no waiting: raises a `Failure`. `evaluation.protocol.send` does the retrying."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """What has really been used so far, as JSON-able data with no secret in it."""

    @abstractmethod
    def close(self) -> None:
        """Free the connections or the weights."""

    @property
    def model_class(self) -> ModelClass:
        return classify(self.billions, bool(self.sees_images))
