"""What a release's card, datasheet and metadata say of each kind of item."""

from dataclasses import dataclass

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
            "`source`, `explanation` and tags such as `dance` can give the key away."
            " Keep them out of prompts.",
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
