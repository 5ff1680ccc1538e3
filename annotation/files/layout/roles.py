"""A sheet's mapping: its header row, and a role for each column."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from annotation.checks.translation import gettext as _
from annotation.core.answer_formats import KEY_TEXTS
from annotation.core.kinds import AXIS_CODE, MULTIPLE_CHOICE, OPEN_PROMPT, Kind, gettext_noop
from annotation.core.language_tags import LANGUAGE_TAG
from annotation.files import limits
from annotation.files.errors import Refusal, excerpt
from annotation.files.tables import Table

IGNORE, EXTRA, NEW_TAG = "ignore", "extra", "new_tag"
# Before the code of a tag that has no field of its own in the record, as in "tag:subject".
TAG = "tag:"
ROLES = [
    (EXTRA, gettext_noop("Keep as an extra column")),
    (IGNORE, gettext_noop("Leave out")),
    ("question", gettext_noop("Question")),
    ("option", gettext_noop("One option")),
    ("options", gettext_noop("All the options")),
    ("explanation", gettext_noop("Explanation")),
    ("question_en", gettext_noop("Question in English")),
    ("option_en", gettext_noop("One option in English")),
    ("options_en", gettext_noop("All the options in English")),
    ("explanation_en", gettext_noop("Explanation in English")),
    ("answer", gettext_noop("Answer")),
    ("answer_index", gettext_noop("Answer, as a number from 0")),
    ("answer_number", gettext_noop("Answer, as a number from 1")),
    ("answer_text", gettext_noop("Answer, as the option's text")),
    ("wrong_option", gettext_noop("Wrong options, beside the answer's text")),
    ("format", gettext_noop("Format, such as true/false")),
    ("accepted", gettext_noop("Accepted answers")),
    ("reference", gettext_noop("Reference answer")),
    ("points", gettext_noop("Points that an answer must make")),
    ("accepted_en", gettext_noop("Accepted answers in English")),
    ("reference_en", gettext_noop("Reference answer in English")),
    ("points_en", gettext_noop("The points, in English")),
    ("prompt", gettext_noop("Prompt")),
    ("norm", gettext_noop("The norm at stake")),
    ("good_reply", gettext_noop("What a good reply does")),
    ("prompt_en", gettext_noop("Prompt in English")),
    ("norm_en", gettext_noop("The norm, in English")),
    ("good_reply_en", gettext_noop("The good reply, in English")),
    ("image", gettext_noop("Picture")),
    ("id", gettext_noop("Identifier")),
    ("external_id", gettext_noop("Your own identifier, beside ours")),
    ("original_id", gettext_noop("Identifier of the item that it translates")),
    ("translation_locale", gettext_noop("A translation's locale")),
    ("fingerprint", gettext_noop("An export's fingerprint")),
    ("country", gettext_noop("Country")),
    ("continent", gettext_noop("Continent")),
    ("language", gettext_noop("Language")),
    ("dance", gettext_noop("Dance")),
    ("question_type", gettext_noop("Question type")),
    ("aspect", gettext_noop("Aspect")),
    ("religion", gettext_noop("Religion")),
    ("posture", gettext_noop("Posture")),
    ("difficulty", gettext_noop("Difficulty")),
    ("category", gettext_noop("Category")),
    (NEW_TAG, gettext_noop("A new tag, named as the column")),
    ("tags", gettext_noop("Other tags, as JSON")),
    ("origin", gettext_noop("Origin of the text")),
    ("origin_en", gettext_noop("Origin of the English text")),
    ("source", gettext_noop("Source, as a link or a credit")),
    ("source_id", gettext_noop("Source's identifier")),
    ("source_kind", gettext_noop("Kind of source")),
    ("source_passage", gettext_noop("Passage")),
    ("source_url", gettext_noop("Source's link")),
    ("source_licence", gettext_noop("Source's licence")),
    ("source_credit", gettext_noop("Source's credit")),
]
LABELS = dict(ROLES)
OPTION_ROLES = ("option", "option_en", "options", "options_en", "wrong_option")
KEY_ROLES = ("answer", "answer_index", "answer_number", "answer_text")
TYPED_ROLES = tuple(text.name + suffix for text in KEY_TEXTS for suffix in ("", "_en"))
UNLIMITED = (IGNORE, EXTRA, NEW_TAG)
REPEATABLE = (
    *UNLIMITED,
    "option",
    "option_en",
    "wrong_option",
    "image",
    "accepted",
    "accepted_en",
    *KEY_ROLES,
)
# Before a further language, as in "question:ta". Its wording is a translation of the row's item.
FURTHER = ":"
WORDED = (
    "question",
    "option",
    "options",
    "explanation",
    "prompt",
    "norm",
    "good_reply",
    "origin",
    *(text.name for text in KEY_TEXTS),
)
_FURTHER_ROLE = re.compile(f"({'|'.join(WORDED)}){FURTHER}({LANGUAGE_TAG.pattern})")
_OWN_ROLES = {
    MULTIPLE_CHOICE: {
        *MULTIPLE_CHOICE.written,
        *MULTIPLE_CHOICE.axes,
        *OPTION_ROLES,
        *KEY_ROLES,
        *TYPED_ROLES,
        "format",
    },
    OPEN_PROMPT: {*OPEN_PROMPT.written, *OPEN_PROMPT.axes},
}


def roles_of(kind: Kind) -> list[tuple[str, str]]:
    """Its own roles, and those that every kind has."""
    others = set().union(*_OWN_ROLES.values()) - _OWN_ROLES[kind]
    return [(role, label) for role, label in ROLES if role not in others]


def tag_role(code: str, kind: Kind) -> str:
    return code if code in kind.axes else TAG + code


def split_role(role: str) -> tuple[str, str]:
    """The role without its further language, and that language if there is one."""
    further = _FURTHER_ROLE.fullmatch(role)
    return (further[1], further[2]) if further else (role, "")


def is_role(role: str, kind: Kind) -> bool:
    if role.startswith(TAG):
        return bool(re.match(AXIS_CODE, role[len(TAG) :]))
    return split_role(role)[0] in dict(roles_of(kind))


@dataclass(slots=True)
class Layout:
    """`doubt` is a question that detection could not settle. A mapping from the user has none."""

    header_row: int | None = None
    roles: list[str] = field(default_factory=list)
    skip: bool = False
    doubt: str = ""
    # No column holds the options, because the questions' own cells do.
    options_inside: bool = False
    # Its answers need no options, as they are not mere labels.
    answers_stand_alone: bool = False
    kind: Kind = MULTIPLE_CHOICE
    # In an update, a sheet may give only some fields of the items that it names.
    partial: bool = False

    def asking(self, *suffixes: str) -> list[int]:
        """The columns of what is asked: in both languages, unless a suffix is given."""
        return self.columns(*(self.kind.asked.name + suffix for suffix in suffixes or ("", "_en")))

    def columns(self, *roles: str) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]

    def with_further(self, *roles: str) -> list[int]:
        """As `columns`, in the further languages too."""
        return [column for column, role in enumerate(self.roles) if split_role(role)[0] in roles]

    @property
    def further(self) -> list[str]:
        """The suffixes of the further languages."""
        languages = (split_role(role)[1] for role in self.roles)
        return [FURTHER + language for language in dict.fromkeys(languages) if language]

    def as_mapping(self) -> dict[str, Any]:
        return {"header_row": self.header_row, "roles": list(self.roles), "skip": self.skip}

    def problem(self) -> str:
        """Why no items can be read by this layout, or ""."""
        if self.doubt:
            return self.doubt
        if self.partial and self.columns(*OPTION_ROLES):
            return _("To change options, give the question and all of its options.")
        if not self.asking() and not self.partial:
            cause = _("No column holds the %(field)s. Give it the header “%(field)s”.")
            return cause % {"field": self.kind.asked.name}
        if (
            self.kind.has_key
            and not self.with_further(*OPTION_ROLES, *TYPED_ROLES, "format")
            and not (self.options_inside or self.answers_stand_alone or self.partial)
        ):
            return _(
                "No column holds the options. Give them the headers A, B, C and so on, or “options”. "
                "If there are none, write “true” or “false” under “answer”, or head the answers “accepted”."
            )
        if self.columns("wrong_option") and not self.columns(*KEY_ROLES):
            return _("There are wrong options but no right one. Give its column the header “answer”.")
        for role, count in Counter(self.roles).items():
            if (
                count > (limits.MAX_OPTIONS if split_role(role)[0] in REPEATABLE else 1)
                and role not in UNLIMITED
            ):
                cause = _("%(count)d columns have the role “%(role)s”, which is too many. Leave some out.")
                return cause % {"count": count, "role": _(LABELS.get(role, role))}
        return ""


def from_mapping(mapping: Mapping[str, Any], table: Table, kind: Kind) -> Layout:
    header_row, roles = mapping.get("header_row"), mapping.get("roles") or []
    if header_row is not None and (type(header_row) is not int or header_row < 0):
        raise Refusal(table.place(), _("The header row must be a row's number, or empty for none."))
    if not isinstance(roles, list | tuple) or len(roles) not in (0, table.width):
        cause = _("The mapping must give a role to each of the %(count)d columns.")
        raise Refusal(table.place(), cause % {"count": table.width})
    for role in roles:
        if not isinstance(role, str) or not is_role(role, kind):
            cause = _("“%(role)s” is not a column's role. Choose one from the list.")
            raise Refusal(table.place(), cause % {"role": excerpt(str(role))})
    return Layout(0 if table.keyed else header_row or None, list(roles), bool(mapping.get("skip")), kind=kind)
