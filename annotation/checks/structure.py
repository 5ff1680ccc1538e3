"""Errors: faults that are certain from the record alone, and that block submission."""

from collections.abc import Iterator

from annotation.checks.fields import Prepared, letter
from annotation.checks.findings import Finding
from annotation.checks.messages import phrase
from annotation.core.records import is_english

FEWEST_OPTIONS = 2


def empty_field(item: Prepared) -> Iterator[Finding]:
    if not item.versions:
        field = "question_en" if is_english(item.record.language) else "question"
        yield Finding(
            "empty-field", field, "no-question" if item.record.format.shuffles else "nothing-written"
        )
    for version in item.versions:
        if not version.question.tidy:
            yield Finding("empty-field", version.question.field, "empty-question")
        for index, option in enumerate(version.options):
            if not option.tidy:
                yield Finding("empty-field", option.field, "empty-option", {"letter": letter(index)})


def empty_prompt(item: Prepared) -> Iterator[Finding]:
    """The norm and the good reply are needed in one language. See `half_translated` for the other."""
    if not item.versions:
        field = "prompt_en" if is_english(item.record.language) else "prompt"
        yield Finding("empty-field", field, "no-prompt")
        return
    for version in item.versions:
        if not version.question.tidy:
            yield Finding("empty-field", version.question.field, "empty-prompt")
    for at, message_id in enumerate(("empty-norm", "empty-reply")):
        if not any(version.notes[at].tidy for version in item.versions):
            yield Finding("empty-field", item.versions[0].notes[at].field, message_id)


def format_allowed(item: Prepared) -> Iterator[Finding]:
    if item.rules.formats and (format := item.record.format).code not in item.rules.formats:
        yield Finding("format-not-allowed", "format", params={"format": phrase(f"{format.code}-label")})


def option_count(item: Prepared) -> Iterator[Finding]:
    if not item.record.format.shuffles:
        return
    longest = max([len(version.options) for version in item.versions], default=0)
    most = item.rules.option_count
    fewest = item.rules.fewest_options or most or FEWEST_OPTIONS
    for version in item.versions:
        count, field = len(version.options), f"options{version.suffix}"
        if most == fewest != count:
            yield Finding("option-count", field, params={"count": count, "wanted": most})
        elif most and not fewest <= count <= most:
            yield Finding(
                "option-count", field, "option-range", {"count": count, "fewest": fewest, "most": most}
            )
        elif count < max(longest, fewest) and longest <= (most or longest):
            message_id = "few-options" if longest < fewest else "unequal-options"
            yield Finding("option-count", field, message_id, {"count": count, "wanted": max(longest, fewest)})


def answer_missing(item: Prepared) -> Iterator[Finding]:
    """A key that is typed belongs to its language, so a translator can be asked to write it."""
    for field, message_id in item.record.format.key_faults(item.record):
        yield Finding("answer-missing" if field == "answer" else "empty-field", field, message_id)


def duplicate_options(item: Prepared) -> Iterator[Finding]:
    for version in item.versions:
        first_at: dict[str, int] = {}
        for index, option in enumerate(version.options):
            if option.tidy and (first := first_at.setdefault(option.tidy, index)) != index:
                letters = {"first": letter(first), "second": letter(index)}
                yield Finding("duplicate-options", option.field, params=letters)


def answer_mismatch(item: Prepared) -> Iterator[Finding]:
    """The languages list the same options in different orders, so the one key names two things."""
    if len(item.versions) < 2 or (key := item.versions[0].key) is None or item.versions[1].key is None:
        return
    native, english = [[option.tidy for option in version.options] for version in item.versions]
    # One shared word can be chance (German "Gift"); a whole shared set cannot.
    if native[key] != english[key] and sorted(native) == sorted(english):
        letters = {"english": letter(key), "native": letter(native.index(english[key]))}
        yield Finding("answer-mismatch", "answer", params=letters)
