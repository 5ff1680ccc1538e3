"""The most that a request's field may hold, where its serializer does not say. A rule may allow less."""

from typing import Any

from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from annotation.core.answer_formats import KEY_TEXTS
from annotation.core.kinds import KINDS
from annotation.files import limits
from annotation.items.changes import MAX_NOTE

# The largest whole number that every JSON reader keeps exactly.
MAX_NUMBER = 2**53 - 1
MAX_NAMES = 500

_TEXTS = [
    (80, "username user author validator to slug preset key currency"),
    (120, "name locale locales country language languages complete_in modality"),
    (limits.MAX_FIELD_LENGTH, "defaults"),
    (200, "creator"),
    (254, "email"),
    (400, "model models"),
    (limits.MAX_FIELD_LENGTH, "id item items target source_id kind url licence credit description detail"),
    (limits.MAX_FIELD_LENGTH, "answer dismissals tags"),
    (limits.MAX_FIELD_LENGTH, "filter tag term find replacement roles extra_columns"),
    (limits.MAX_OPTION_LENGTH, "options options_en"),
    (MAX_NOTE, "note reason"),
    *((limits.MAX_FIELD_LENGTH, axis) for kind in KINDS.values() for axis in kind.axes),
    *(
        (limits.MAX_QUESTION_LENGTH if text is kind.asked else limits.MAX_EXPLANATION_LENGTH, name)
        for kind in KINDS.values()
        for text in kind.texts
        for name in (text.name, f"{text.name}_en")
    ),
    *((limits.MAX_EXPLANATION_LENGTH, f"{text.name} {text.name}_en") for text in KEY_TEXTS),
    (limits.MAX_PASSAGE_LENGTH, "passage evidence"),
    (200_000, "text original"),
]
CHARACTERS = {name: most for most, names in _TEXTS for name in names.split()}
ENTRIES = {
    "files": 500,
    "roles": limits.MAX_COLUMNS,
    "extra_columns": limits.MAX_COLUMNS,
    "controls": 20,
    "answers": 500,
}


class AtMost(MaxLengthValidator):
    message = _("This is too long: %(show_value)d characters, where %(limit_value)d is the most.")


class LeftToTheRule(MaxLengthValidator):
    """Only stated: the rule refuses a long option under its own name, such as `options.0`."""

    def __call__(self, value: Any) -> None:
        return None


class FewEnough(MaxLengthValidator):
    message = _("Give at most %(limit_value)d entries.")


def limit_fields(field: Any, name: str = "") -> None:
    """Give a serializer, and all that is nested in it, the limits that it lacks."""
    if isinstance(field, serializers.Serializer):
        for inner_name, inner in field.fields.items():
            if not inner.read_only:
                limit_fields(inner, inner_name)
    elif isinstance(field, serializers.CharField):
        check = LeftToTheRule if name.startswith("options") else AtMost
        _add(field, MaxLengthValidator, check, CHARACTERS.get(name))
    elif isinstance(field, serializers.IntegerField | serializers.FloatField):
        _add(field, MaxValueValidator, MaxValueValidator, MAX_NUMBER)
        _add(field, MinValueValidator, MinValueValidator, -MAX_NUMBER)
    elif isinstance(field, serializers.ListField | serializers.ListSerializer | serializers.DictField):
        most = MAX_NAMES if isinstance(field, serializers.DictField) else ENTRIES.get(name)
        _add(field, MaxLengthValidator, FewEnough, most)
        limit_fields(field.child, name)


def _add(field: Any, kind: type, make: type, limit: int | None) -> None:
    if limit is not None and not any(isinstance(each, kind) for each in field.validators):
        field.validators = [*field.validators, make(limit)]
