"""From a question to its prediction."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import Any

from annotation.core.records import Wording
from evaluation.protocol.asking import Asking, Limits
from evaluation.protocol.parsing import parse_reply
from evaluation.protocol.questions import Question
from evaluation.providers import Method, Prompt, Provider, Reply


class Outcome(StrEnum):
    ANSWERED = "answered"
    UNPARSED = "unparsed"
    REFUSED = "refused"
    # Free text that ended at the limit on tokens.
    CUT_OFF = "cut_off"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Prediction:
    """`choice` is the letter as shown, and None unless the outcome is `answered`."""

    question: Question
    reply: Reply
    outcome: Outcome
    choice: str | None = None

    @property
    def option(self) -> int | None:
        """The chosen option's index in the record, whatever order it was shown in."""
        return self.question.option_for(self.choice) if self.choice else None

    def as_dict(self) -> dict[str, Any]:
        return {
            "id": self.question.item,
            "language": self.question.language,
            "variant": self.question.variant,
            "prompt": self.question.prompt,
            "choice": self.choice,
            "option": self.option,
            "outcome": self.outcome.value,
            "logprobs": self.reply.logprobs,
            "letter_mass": self.reply.letter_mass,
            "method": None if self.reply.error else self.reply.method.value,
            "reply": self.reply.text,
            "error": self.reply.error or None,
        }


def _likeliest(logprobs: dict[str, float]) -> str | None:
    """A tie has no winner: taking the first would favour A."""
    best = max(logprobs.values(), default=None)
    leaders = [letter for letter, value in logprobs.items() if value == best]
    return leaders[0] if len(leaders) == 1 else None


def predict(question: Question, reply: Reply) -> Prediction:
    if reply.error:
        return Prediction(question, reply, Outcome.ERROR)
    if reply.refused:
        return Prediction(question, reply, Outcome.REFUSED)
    if reply.method is Method.LETTER_PROBABILITY:
        choice = _likeliest(reply.logprobs or {})
    else:
        choice = parse_reply(reply.text, question.options)
    return Prediction(question, reply, Outcome.ANSWERED if choice else Outcome.UNPARSED, choice)


def ask(
    provider: Provider,
    questions: Iterable[Question],
    limits: Limits | None = None,
    *,
    read_image: Callable[[str], bytes] | None = None,
    cancelled: Callable[[], bool] | None = None,
    read: Callable[[Question, Reply], Prediction] = predict,
) -> Asking[Prediction]:
    """Iterate for each prediction as it completes. `read_image` takes a record's image name."""
    asked = list(questions)
    if read_image is None and any(question.image for question in asked):
        raise ValueError("Some questions have an image, so read_image is needed.")
    prompts = [
        Prompt(
            each.prompt,
            partial(read_image, each.image) if read_image and each.image else None,
            each.letters,
            each.max_tokens,
            wording=Wording(question=each.stem, options=list(each.options)),
            seed=" ".join(each.key),
        )
        for each in asked
    ]
    return Asking(provider, prompts, lambda index, reply: read(asked[index], reply), limits, cancelled)
