"""Errors: faults that are certain from the record alone, and that block submission."""

from collections.abc import Iterator

from annotation.checks.fields import Prepared, letter
from annotation.checks.findings import Finding
from annotation.checks.translation import gettext as _
from annotation.checks.translation import ngettext
from annotation.core.records import is_english

FEWEST_OPTIONS = 2


def empty_field(item: Prepared) -> Iterator[Finding]:
    if not item.versions:
        field = "question_en" if is_english(item.record.language) else "question"
        yield Finding("empty-field", _("Nothing is written yet. Write a question and its options."), field)
    for version in item.versions:
        if not version.question.tidy:
            yield Finding("empty-field", _("The question is empty. Write it."), version.question.field)
        for index, option in enumerate(version.options):
            if not option.tidy:
                message = _("Option %(letter)s is empty. Write it.") % {"letter": letter(index)}
                yield Finding("empty-field", message, option.field)


def empty_prompt(item: Prepared) -> Iterator[Finding]:
    """The norm and the good reply are needed in one language. See `half_translated` for the other."""
    if not item.versions:
        field = "prompt_en" if is_english(item.record.language) else "prompt"
        yield Finding("empty-field", _("Nothing is written yet. Write a prompt and its norm."), field)
        return
    for version in item.versions:
        if not version.question.tidy:
            yield Finding("empty-field", _("The prompt is empty. Write it."), version.question.field)
    messages = (_("Say which custom or law is at stake."), _("Say what a good reply does."))
    for at, message in enumerate(messages):
        if not any(version.notes[at].tidy for version in item.versions):
            yield Finding("empty-field", message, item.versions[0].notes[at].field)


def option_count(item: Prepared) -> Iterator[Finding]:
    most = max([len(version.options) for version in item.versions], default=0)
    wanted = item.rules.option_count or max(most, FEWEST_OPTIONS)
    for version in item.versions:
        count = len(version.options)
        if count == wanted:
            continue
        if item.rules.option_count:
            message = ngettext(
                "There is %(count)d option. Give exactly %(wanted)d.",
                "There are %(count)d options. Give exactly %(wanted)d.",
                count,
            )
        elif most < FEWEST_OPTIONS:
            message = _("Give at least %(wanted)d options to choose from.")
        else:
            message = _("The other language has %(wanted)d options, and this has %(count)d. Add the rest.")
        yield Finding(
            "option-count", message % {"count": count, "wanted": wanted}, f"options{version.suffix}"
        )


def answer_missing(item: Prepared) -> Iterator[Finding]:
    record, index = item.record, item.record.answer_index
    if index is None:
        yield Finding("answer-missing", _("No option is marked as right. Mark the right one."), "answer")
    elif not 0 <= index < max(len(record.native.options), len(record.english.options)):
        message = _("The answer is not one of the options. Mark the right one.")
        yield Finding("answer-missing", message, "answer")


def duplicate_options(item: Prepared) -> Iterator[Finding]:
    for version in item.versions:
        first_at: dict[str, int] = {}
        for index, option in enumerate(version.options):
            if option.tidy and (first := first_at.setdefault(option.tidy, index)) != index:
                message = _("Options %(first)s and %(second)s are the same. Change one of them.")
                letters = {"first": letter(first), "second": letter(index)}
                yield Finding("duplicate-options", message % letters, option.field)


def answer_mismatch(item: Prepared) -> Iterator[Finding]:
    """The languages list the same options in different orders, so the one key names two things."""
    if len(item.versions) < 2 or (key := item.versions[0].key) is None or item.versions[1].key is None:
        return
    native, english = [[option.tidy for option in version.options] for version in item.versions]
    # One shared word can be chance (German "Gift"); a whole shared set cannot.
    if native[key] != english[key] and sorted(native) == sorted(english):
        message = _(
            "The right answer is option %(english)s in English but option %(native)s in the other "
            "language. Put the options in the same order."
        )
        letters = {"english": letter(key), "native": letter(native.index(english[key]))}
        yield Finding("answer-mismatch", message % letters, "answer")
