"""From a question to its prediction."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import Any

from annotation.core.answer_formats import SHORT_ANSWER, Grade
from annotation.core.records import Record, Wording
from evaluation.protocol.asking import Asking, Limits
from evaluation.protocol.questions import Question
from evaluation.providers import Method, Prompt, Provider, Reply
from exports.formats.reply_reader import follow_up_request, parse_reply, short_readings, without_reasoning


class Outcome(StrEnum):
    ANSWERED = "answered"
    UNPARSED = "unparsed"
    REFUSED = "refused"
    # It ended at the limit on tokens, with all the room that could be given.
    CUT_OFF = "cut_off"
    ERROR = "error"
    # The files of an external run gave no answer.
    MISSING = "missing"


@dataclass(frozen=True, slots=True)
class Prediction:
    """`choice` is the letter as shown: None unless the outcome is `answered`, and for a typed answer."""

    question: Question
    reply: Reply
    outcome: Outcome
    choice: str | None = None
    # What the model said when it was asked for the letter alone.
    follow_up: Reply | None = None

    @property
    def option(self) -> int | None:
        """The chosen option's index in the record, whatever order it was shown in."""
        return self.question.option_for(self.choice) if self.choice else None

    def is_right(self, record: Record) -> bool:
        """As far as a rule can tell. A judge or a person may yet accept a typed answer."""
        if self.question.format.has_options:
            return self.option is not None and self.option == record.answer_index
        return self.outcome is Outcome.ANSWERED and matches_key(self.reply.text, record)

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
            "follow_up": self.follow_up and self.follow_up.text,
            "error": (self.follow_up or self.reply).error or None,
        }


def matches_key(typed: str, record: Record) -> bool:
    return any(record.format.grade(each, record) is Grade.RIGHT for each in short_readings(typed))


def _likeliest(logprobs: dict[str, float]) -> list[str]:
    best = max(logprobs.values(), default=None)
    return [letter for letter, value in logprobs.items() if value == best]


def outcome_of(reply: Reply) -> Outcome:
    """`answered` here means only that the reply is whole."""
    if reply.error:
        return Outcome.ERROR
    if reply.refused:
        return Outcome.REFUSED
    return Outcome.CUT_OFF if reply.truncated else Outcome.ANSWERED


def predict(question: Question, reply: Reply) -> Prediction:
    if not question.format.has_options:
        outcome = outcome_of(reply)
        empty = outcome is Outcome.ANSWERED and not without_reasoning(reply.text)
        return Prediction(question, reply, Outcome.UNPARSED if empty else outcome)
    choice = parse_reply(reply.text, question.options)
    if not choice and question.format.supplies_options:
        # The instruction may be in English, whatever the statement's language.
        choice = parse_reply(reply.text, ("True", "False"))
    # A first token can also begin a word or a sentence, as in "Bihu" and "A resposta é C".
    is_label = choice and re.match(rf"\s*{choice}\b", reply.text)
    leaders = _likeliest(reply.logprobs or {})
    # Where another letter leads, the probabilities may be those of a line break before the label.
    if not (is_label and reply.method is Method.LETTER_PROBABILITY and choice in leaders):
        reply = replace(reply, method=Method.GENERATE)
    elif len(leaders) > 1:
        # Greedy decoding takes the first of a tie, which would favour A.
        choice = None
    if (outcome := outcome_of(reply)) is not Outcome.ANSWERED:
        return Prediction(question, reply, outcome)
    return Prediction(question, reply, Outcome.ANSWERED if choice else Outcome.UNPARSED, choice)


def followed_up(first: Prediction, reply: Reply) -> Prediction:
    """A follow-up that the server will never take leaves the reply unparsed: an error would not count."""
    if reply.error and not reply.transient:
        return replace(first, follow_up=reply)
    second = predict(first.question, replace(reply, method=Method.GENERATE))
    return replace(first, outcome=second.outcome, choice=second.choice, follow_up=reply)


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
            one_line=each.format is SHORT_ANSWER,
        )
        for each in asked
    ]
    unread: dict[int, Prediction] = {}

    def follow_up(index: int, reply: Reply) -> Prompt | None:
        if index in unread or not (reply.text.strip() and asked[index].options):
            return None
        if (first := read(asked[index], reply)).outcome is not Outcome.UNPARSED:
            return None
        unread[index] = first
        request = follow_up_request(first.question.options)
        return replace(prompts[index], later=(("assistant", reply.text.strip()), ("user", request)))

    def result(index: int, reply: Reply) -> Prediction:
        return followed_up(unread.pop(index), reply) if index in unread else read(asked[index], reply)

    return Asking(provider, prompts, result, limits, cancelled, follow_up)
