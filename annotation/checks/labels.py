"""A short name for each code that a finding can have."""

from annotation.core.kinds import MULTIPLE_CHOICE, OPEN_PROMPT
from annotation.core.kinds import gettext_noop as _

_OF_ANY_KIND = {
    "empty-field": _("A field is empty"),
    "duplicate-item": _("Repeats another"),
    "near-duplicate": _("Nearly repeats another"),
    "number-mismatch": _("Numbers differ between the languages"),
    "untranslated": _("Not translated"),
    "wrong-script": _("In the wrong script"),
    "glossary": _("Departs from the glossary"),
    "spreadsheet-damage": _("Damaged by a spreadsheet"),
    "mojibake": _("Garbled characters"),
    "needs-a-look": _("Edited in one language only"),
    "image-missing": _("Its picture is missing"),
    "unknown-term": _("Has an unknown term"),
    "address-refused": _("Its source's address was left out"),
}

LABELS = {
    MULTIPLE_CHOICE: {
        "format-not-allowed": _("In a format that is not allowed"),
        "option-count": _("Wrong number of options"),
        "answer-missing": _("No right option is marked"),
        "duplicate-options": _("Two options are the same"),
        "answer-mismatch": _("The key names two options"),
        "conflicting-key": _("Repeats another, with another key"),
        "similar-options": _("Two options are nearly the same"),
        "answer-in-question": _("The question holds its answer"),
        "longest-option": _("The right option is far the longest"),
        "position-dependent": _("Depends on the options' order"),
        "not-self-contained": _("Needs its source to be understood"),
        **_OF_ANY_KIND,
    },
    OPEN_PROMPT: {"no-picture": _("Has no picture"), **_OF_ANY_KIND},
}

# No stored item has these.
OF_SKIPPED_ROWS = {"not-taken": _("Left out, wholly or in part"), "unmatched": _("Matches no item")}
