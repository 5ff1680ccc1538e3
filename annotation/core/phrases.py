"""Messages that name an item as its project does: a question, or a prompt.

They are for the daily screens of writers and validators. Any other message says "item", or needs no noun.
"""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy
from django_stubs_ext import StrOrPromise

from annotation.core.kinds import MULTIPLE_CHOICE, OPEN_PROMPT, Kind

# Each name has its message for questions, then for prompts.
_BOTH = {
    "one": (_("Question"), _("Prompt")),
    "title": (_("Questions"), _("Prompts")),
    "browse": (_("Browse the questions"), _("Browse the prompts")),
    "write": (_("Write a question"), _("Write a prompt")),
    "write_from_source": (_("Write a question from it"), _("Write a prompt from it")),
    "accept_source": (_("Yes: write a question"), _("Yes: write a prompt")),
    "from_source": (_("Questions from this source"), _("Prompts from this source")),
    "open": (_("Open the question"), _("Open the prompt")),
    "back": (_("Back to the question"), _("Back to the prompt")),
    "revise": (_("Revise a returned question"), _("Revise a returned prompt")),
    "translate": (_("Translate a question"), _("Translate a prompt")),
    "review": (_("Review the next question"), _("Review the next prompt")),
    # A notice's words are named for its kind.
    "notice_returned": (
        _("A question of yours was returned for changes"),
        _("A prompt of yours was returned for changes"),
    ),
    "notice_rejected": (_("A question of yours was rejected"), _("A prompt of yours was rejected")),
    "notice_appeal_upheld": (
        _("Your appeal succeeded, and your question is approved"),
        _("Your appeal succeeded, and your prompt is approved"),
    ),
    "notice_comment": (_("A question has a new comment"), _("A prompt has a new comment")),
    "notice_reassigned": (
        _("Unfinished questions were handed to you"),
        _("Unfinished prompts were handed to you"),
    ),
    # Templates fill these in with the filter `counted`.
    "count": (
        ngettext_lazy("%(shown)s question", "%(shown)s questions", "n"),
        ngettext_lazy("%(shown)s prompt", "%(shown)s prompts", "n"),
    ),
    "more_than": (
        ngettext_lazy("More than %(shown)s question", "More than %(shown)s questions", "n"),
        ngettext_lazy("More than %(shown)s prompt", "More than %(shown)s prompts", "n"),
    ),
    "waiting": (
        ngettext_lazy("%(shown)s question waits for you.", "%(shown)s questions wait for you.", "n"),
        ngettext_lazy("%(shown)s prompt waits for you.", "%(shown)s prompts wait for you.", "n"),
    ),
}

PHRASES: dict[Kind, dict[str, StrOrPromise]] = {
    kind: {name: both[place] for name, both in _BOTH.items()}
    for place, kind in enumerate((MULTIPLE_CHOICE, OPEN_PROMPT))
}
