"""Message translation that also works where Django is not set up, as in `nrityam lint`."""

import sys


def _django_is_ready() -> bool:
    # A process that has not loaded Django cannot have set it up, and need not pay for the import.
    registry = sys.modules.get("django.apps")
    return registry is not None and registry.apps.ready


def gettext(message: str) -> str:
    if not _django_is_ready():
        return message
    from django.utils import translation

    return translation.gettext(message)


def reworded(stored: str) -> str:
    if not _django_is_ready():
        return stored
    from annotation.core import stored_messages

    return stored_messages.reworded(stored)


def ngettext(singular: str, plural: str, number: int) -> str:
    if not _django_is_ready():
        return singular if number == 1 else plural
    from django.utils import translation

    return translation.ngettext(singular, plural, number)
