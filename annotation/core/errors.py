"""Refusals of our own. Bad input is Django's ValidationError, and access is PermissionDenied or Http404."""

from django.utils.translation import gettext as _

from annotation.checks.findings import Finding


class Conflict(Exception):
    """The request was sound, but things have moved on since."""


class EditConflict(Conflict):
    def __init__(self) -> None:
        super().__init__(_("This was changed elsewhere since you opened it."))


class Unchanged(Conflict):
    """A returned item was sent again as it was."""

    def __init__(self, *, final: bool) -> None:
        self.final = final
        super().__init__(
            _("An analyst returned this, and that decision is final. Change it before you send it.")
            if final
            else _("Nothing has changed since this was returned. Change it, or appeal with a reason.")
        )


class Blocked(Exception):
    """Error-level findings keep an item from being sent."""

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__(" ".join(finding.message for finding in findings if finding.is_error))
        self.findings = findings
