"""The words of every finding. They are filled in and translated only when a finding is shown.

Drafts and revisions store these ids and the names of their parameters, so both must last.
"""

from collections.abc import Mapping
from typing import Any

from annotation.checks.translation import gettext, reworded
from annotation.core.answer_formats import FORMATS, KEY_TEXTS
from annotation.core.kinds import KINDS
from annotation.core.kinds import gettext_noop as _

# A message's id and its parameters. A parameter may itself be a phrase.
Phrase = Mapping[str, Any]

MESSAGES: dict[str, str] = {
    # Structure
    "no-question": _("Nothing is written yet. Write a question and its options."),
    "nothing-written": _("Nothing is written yet. Write a question and its answer."),
    "format-not-allowed": _("This project does not take the format “%(format)s”. An admin can allow it."),
    "empty-question": _("The question is empty. Write it."),
    "empty-option": _("Option %(letter)s is empty. Write it."),
    "no-prompt": _("Nothing is written yet. Write a prompt and its norm."),
    "empty-prompt": _("The prompt is empty. Write it."),
    "empty-norm": _("Say which custom or law is at stake."),
    "empty-reply": _("Say what a good reply does."),
    "empty-tag": _("Choose the tag “%(tag)s” before you send."),
    "empty-translation": _("Write the translation before you send it."),
    "option-count": _("Give exactly %(wanted)s options. This has %(count)s."),
    "option-range": _("Give from %(fewest)s to %(most)s options. This has %(count)s."),
    "few-options": _("Give at least %(wanted)s options to choose from."),
    "unequal-options": _("The other language has %(wanted)s options, and this has %(count)s. Add the rest."),
    "answer-missing": _("No option is marked as right. Mark the right one."),
    "answer-beyond": _("The answer is not one of the options. Mark the right one."),
    "truth-missing": _("Mark the statement as true or as false."),
    "no-truth-words": _(
        "This language has no words for true and false yet. Ask an admin to add them, under Countries."
    ),
    "accepted-missing": _("Give at least one accepted answer."),
    "reference-missing": _("Write a reference answer."),
    "points-missing": _("List at least one point that an answer must make."),
    "unequal-points": _("The languages list different numbers of points. Give each point a line in both."),
    "duplicate-options": _("Options %(first)s and %(second)s are the same. Change one of them."),
    "answer-mismatch": _(
        "The right answer is option %(english)s in English but option %(native)s in the other "
        "language. Put the options in the same order."
    ),
    "no-picture": _("A prompt pairs its text with a picture, and this has none. Add one."),
    # Translation
    "number-mismatch": _("This has %(native)s where the English has %(english)s. Make the numbers agree."),
    "number-changed": _("This has %(here)s where the original has %(original)s. Make the numbers agree."),
    "options-reordered": _("These are the original's options in another order. Keep each in its place."),
    "number-lost": _("The number %(number)s is in only one of the two languages. Add it to the other."),
    "untranslated": _("This is the same in both languages. Translate it."),
    "half-translated": _("This is written only in the other language. Translate it."),
    "wrong-script": _("This is not in your language's script. Write it in your language's own letters."),
    "not-english": _("This does not look like English. Write it in English, in Latin letters."),
    "glossary": _("The glossary translates “%(term)s” as “%(agreed)s”. Use that here if it fits."),
    "needs-a-look": _("%(part)s: only one language was edited. Check that both still say the same."),
    # Damaged text
    "formula-left": _("A spreadsheet left a formula or an error code here. Type the text again."),
    "became-date": _(
        "A spreadsheet may have turned a range or a fraction into this date. Type what was meant."
    ),
    "number-retyped": _("A spreadsheet may have rounded or rewritten this number. Type what was meant."),
    "mojibake": _("Some letters here were garbled in copying or saving. Type or paste the text again."),
    "hidden-character": _(
        "A hidden character (%(character)s) was pasted in with this text. Type the text again."
    ),
    # Writing
    "similar-options": _(
        "Options %(first)s and %(second)s differ only in capitals or a final stop. Change one."
    ),
    "answer-in-question": _(
        "The question contains the right answer. Reword it so that it gives nothing away."
    ),
    "longest-option": _("The right option is much longer than the rest, which gives it away. Even them out."),
    "position-dependent": _("Options are shuffled, so this one cannot point to others. Say what it means."),
    "needs-passage": _("Whoever answers will not see the passage. Reword the question to stand on its own."),
    "lacks-passage": _("The question speaks of a passage, but it has none. Add the passage, or reword it."),
    "needs-picture": _("The question speaks of a picture, but it has none. Add the picture, or reword it."),
    # Duplicates. None quotes the other item: the reader may not be allowed to know its answer.
    "duplicate-item": _("This repeats %(other)s. Ask something new."),
    "other-passage": _("This repeats %(other)s, though the two do not share a passage."),
    "conflicting-key": _("This repeats %(other)s with a different right answer. Check which one is right."),
    "near-duplicate": _("This is very like %(other)s. Make sure that it asks something new."),
    "keys-differ": _("The right answers differ: check both."),
    "keys-agree": _("The right answer is the same."),
    "left-out": _("This repeats %(other)s, so it is left out."),
    "key-not-taken": _(
        "This row has the answer that the other lacks. "
        "It was not taken: edit that item, or undo its import and import this file again."
    ),
    "language-not-taken": _(
        "This row has a language that the other lacks. "
        "It was not taken: edit that item, or undo its import and import this file again."
    ),
    "already-translated": _("Its original has a translation here already, %(other)s, so this is left out."),
    "not-translated": _("No translation is written here, so this is left out."),
    "has-language": _("Its original has this language already, so this is left out."),
    "original-left-out": _("Its original is left out, and so is this."),
    "original-differs": _(
        "The row repeats item %(id)s, but not word for word, so this translation is left out. "
        "Check it against that item, and import it as a translation with that id."
    ),
    # Files
    "odd-count": _(
        "This has %(count)s options, and most items in the file have %(usual)s. "
        "If that is meant, give lint the range, as in --options 3-5."
    ),
    "count-not-taken": _(
        "%(finding)s Or have an admin allow that many under Settings → General, "
        "with “Options per question” and “Fewest options”."
    ),
    "truth-orders-differ": _("One language has “true” first, and another “false”. Put them in one order."),
    "names-no-truth": _(
        "The answer “%(answer)s” says neither true nor false. Write one of those, "
        "or give the row's format in a column “format”."
    ),
    "rounded-cell": _(
        "The spreadsheet shows %(cell)s as %(text)s, which hides some digits. Check that this is meant."
    ),
    "unformatted-cell": _(
        "The format of %(cell)s cannot be read, so it is taken as %(text)s. Check that this is what it shows."
    ),
    "date-cell": _(
        "The spreadsheet holds %(cell)s as a date or time (%(text)s). Format it as text and type it again."
    ),
    "failed-formula": _("The formula in %(cell)s has failed. Type the text in its place."),
    "unsaved-formula": _("The formula in %(cell)s has no saved result. Open the workbook and save it again."),
    "styled-cell": _(
        "Part of %(cell)s is raised, lowered or struck out, and was read as %(text)s. Write it as plain text."
    ),
    "label-twice": _(
        "The label %(label)s stands twice in the options' cell, so they may be cut in the wrong place. "
        "Give each option a line of its own."
    ),
    "extra-cells": _("This row has more cells than the header. Quote any cell that holds the separator."),
    "swallowed-rows": _(
        "A cell seems to hold other rows. Look for a stray quote in this row, and remove it."
    ),
    "names-no-option": _(
        "The answer “%(answer)s” names none of the options. Write the right option's letter."
    ),
    "names-several": _(
        "Several options are marked as right (%(answer)s), but an item has one. Keep one, or reword the item."
    ),
    "names-two-options": _(
        "The answer “%(first)s” names both option %(one)s and option %(other)s. Keep the right one."
    ),
    "columns-differ": _(
        "The answers differ: “%(first)s” is option %(one)s, but “%(second)s” is option %(other)s. "
        "Check which one is right."
    ),
    "sheets-differ": _("The answer is %(one)s here, but %(other)s in %(place)s. Check which one is right."),
    "key-differs": _(
        "The answer is %(one)s here, but %(other)s in the original. "
        "Check that this is the same item, with its options in the same order."
    ),
    "in-other-sheet": _("%(place)s: %(finding)s"),
    "unknown-term": _("“%(text)s” is not one of the terms for %(axis)s. Choose a term in the editor."),
    "address-refused": _("The source's address was left out: it must start with http:// or https://."),
    # Pictures
    "image-missing": _("The picture “%(name)s” is missing. Upload it on the source's page."),
    "image-unusable": _("The picture “%(name)s” is missing. %(cause)s You can upload it later."),
    "image-not-found": _(
        "The picture “%(name)s” was not found. Add it to the ZIP or the folder, or upload it later."
    ),
    "image-ambiguous": _("Several pictures could be “%(name)s”. Write its folder and extension too."),
    # Phrases that fill the parameters above
    "item": _("item %(id)s"),
    "rejected-item": _("the rejected item %(id)s"),
    "row": _("row %(number)s"),
    "row-in": _("%(table)s, row %(number)s"),
    "marked": _("marked as right"),
    "not-among-files": _("It is not among the files."),
    "options-label": _("Option %(letter)s"),
    **{f"{text.name}-label": text.label for kind in KINDS.values() for text in kind.texts},
    **{f"{text.name}-label": text.label for text in KEY_TEXTS},
    **{f"{code}-label": format.label for code, format in FORMATS.items()},
    # A frozen revision keeps its findings as it got them, and the oldest are whole sentences.
    "verbatim": "%(text)s",
}


def phrase(message_id: str, **params: Any) -> Phrase:
    return {"message_id": message_id, "params": params}


def render(message_id: str, params: Mapping[str, Any]) -> str:
    filled = {name: render(**value) if isinstance(value, dict) else value for name, value in params.items()}
    # These hold whole sentences, stored in English.
    if (sentence := "text" if message_id == "verbatim" else "cause") in filled:
        filled[sentence] = reworded(filled[sentence])
    return gettext(MESSAGES[message_id]) % filled
