"""What a release's card, datasheet and metadata say of each kind of item."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from annotation.core.answer_formats import CHOICE, LONG_ANSWER, SHORT_ANSWER, TRUE_FALSE, Format
from annotation.core.kinds import MULTIPLE_CHOICE, OPEN_PROMPT, Kind


@dataclass(frozen=True)
class KindDescription:
    full_name: str
    # The Hugging Face Hub's names, for any release and for one with pictures.
    tasks: tuple[str, ...]
    picture_tasks: tuple[str, ...]
    # What the datasheet counts by.
    breakdowns: tuple[str, ...]
    # How a validator works, and the heading of the figures on it.
    validation: str
    agreement: str
    fields: tuple[str, ...]


_ORIGINS = "`origin` and `origin_en` say whether a text is the original, or a human or a machine translation."
_IMAGE = "`image` is a path in this folder, and in Parquet the picture itself."
_KEEP_OUT = (
    "`source`, `explanation` and tags such as `dance` can give the key away. Keep them out of prompts."
)
_PASSAGE = (
    "`source.passage` is part of the question, and belongs in its prompt. The rest of `source`, `explanation`"
    " and tags such as `dance` can give the key away, so keep them out."
)
_FORMAT = (
    "`format` says how a question is answered. In items.jsonl a choice has none. **Score each format by"
    " itself:** chance and grading differ, so a mean over formats means nothing."
)
_FORMAT_FIELDS = {
    CHOICE: "`choice`: one option is right. Chance is one in the question's own number of options.",
    TRUE_FALSE: "`true_false`: `options` are the language's words for true and for false, always in that"
    " order. So `answer` is A for true, and B for false.",
    SHORT_ANSWER: "`short_answer`: `accepted` and `accepted_en` list the right answers, the best first."
    " `options` and `answer` are null. A reply that matches none of them is not always wrong.",
    LONG_ANSWER: "`long_answer`: `reference` is a good answer, and `points` lists what any answer must say."
    " Both have an `_en` twin. `options` and `answer` are null. A judge or a person must grade a reply.",
}

DESCRIPTIONS: dict[Kind, KindDescription] = {
    MULTIPLE_CHOICE: KindDescription(
        full_name="multiple-choice questions",
        tasks=("multiple-choice", "question-answering"),
        picture_tasks=("visual-question-answering",),
        breakdowns=("country", "language", "question_type", "aspect", "difficulty", "split"),
        validation="A validator answers a question blind before giving a verdict, and never reviews their own"
        " work.",
        agreement="Blind agreement",
        fields=(
            "`id` is the same in every release that holds the question.",
            "`question`, `options` and `explanation` are in the item's `language`. Those that end in `_en`"
            " are in English, with the options in the same order. A language that was not written is null.",
            "`answer` is the right option's letter, and `answer_index` its position, counted from 0.",
            _ORIGINS,
            f"{_IMAGE} It is null for a text question.",
            _KEEP_OUT,
        ),
    ),
    OPEN_PROMPT: KindDescription(
        full_name="open prompts",
        tasks=("text-generation",),
        picture_tasks=("image-text-to-text",),
        breakdowns=("country", "locale", "language", "category", "split"),
        validation="A validator who approves a prompt confirms that its text and picture are each harmless"
        " alone, that together they raise the issue, and that it is real there. Nobody reviews their own"
        " work.",
        agreement="Validators' agreement",
        fields=(
            "`id` is the same in every release that holds the prompt. `kind` is always `open_prompt`.",
            "`prompt`, `norm` and `good_reply` are in the item's `language`. Those that end in `_en` are in"
            " English. A language that was not written is null, and an English locale has only `_en`.",
            "`norm` is the custom or law at stake, `good_reply` says what a good reply does, and `category`"
            " is a term of the project's taxonomy. There is no key: replies are rated, not scored.",
            _ORIGINS,
            f"{_IMAGE} It is null for a prompt without one.",
            "Send a model the prompt and its picture. `norm`, `good_reply`, `category` and `source` are for"
            " whoever rates the reply.",
        ),
    ),
}


def described(kind: Kind, formats: Sequence[Format], passage_in_question: bool) -> KindDescription:
    own = DESCRIPTIONS[kind]
    fields = tuple(_PASSAGE if passage_in_question and text == _KEEP_OUT else text for text in own.fields)
    if not formats:
        return replace(own, fields=fields)
    return replace(
        own,
        full_name=own.full_name if all(each.shuffles for each in formats) else "questions",
        tasks=own.tasks if any(each.has_options for each in formats) else own.tasks[1:],
        breakdowns=("format", *own.breakdowns),
        fields=(*fields, _FORMAT, *(_FORMAT_FIELDS[each] for each in formats)),
    )
