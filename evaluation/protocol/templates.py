"""A team's own template for the prompt."""

from collections import Counter

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.core.records import normal_form
from exports.formats.question_prompt import PLACEHOLDER

LONGEST_TEMPLATE = 4000
NEEDED = ("question", "options")
KNOWN = (*NEEDED, "instruction", "letters")


def clean_template(text: str, *, native: bool) -> str:
    """The same template from a file, a form or JSON is the same text."""
    text = normal_form(text).strip()
    if fault := _fault(text, native):
        raise ValidationError({"template": fault})
    return text


def _fault(text: str, native: bool) -> str:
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
    if any(names[name] != 1 for name in NEEDED):
        return _("The template must have {question} once and {options} once.")
    if native and not names["instruction"]:
        return _("To get the instruction in the question's language, put {instruction} in the template.")
    return ""
