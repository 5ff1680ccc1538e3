"""A team's own template for the prompt."""

from collections import Counter
from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.core.answer_formats import CHOICE, Format
from annotation.core.records import normal_form
from exports.formats.question_prompt import PLACEHOLDER

LONGEST_TEMPLATE = 4000
KNOWN = ("question", "options", "instruction", "letters", "passage")


def clean_template(text: str, *, native: bool, formats: Collection[Format] = (CHOICE,)) -> str:
    """The same template from a file, a form or JSON is the same text."""
    text = normal_form(text).strip()
    if fault := _fault(text, native, {each.has_options for each in formats}):
        raise ValidationError({"template": fault})
    return text


def _fault(text: str, native: bool, has_options: set[bool]) -> str:
    if len(text) > LONGEST_TEMPLATE:
        return _("A template can have up to %(most)d characters.") % {"most": LONGEST_TEMPLATE}
    if "\0" in text:
        return _("The template holds a null character. Save it as plain text.")
    names = Counter(found["name"] for found in PLACEHOLDER.finditer(text) if found["name"])
    if unknown := next((name for name in names if name not in KNOWN), None):
        message = _(
            "The template has {%(name)s}, which is none of %(known)s. To keep it as text, write {{%(name)s}}."
        )
        return message % {"name": unknown, "known": ", ".join(f"{{{name}}}" for name in KNOWN)}
    if True in has_options and (names["question"], names["options"]) != (1, 1):
        return _("The template must have {question} once and {options} once.")
    if names["question"] != 1:
        return _("The template must have {question} once.")
    if len(has_options) > 1 and not names["instruction"]:
        return _(
            "Some of these questions ask for a letter, and some for words. "
            "Put {instruction} in the template, or ask one format at a time."
        )
    if native and not names["instruction"]:
        return _("To get the instruction in the question's language, put {instruction} in the template.")
    return ""
