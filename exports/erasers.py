"""Upper apps add here what erases their own copies of something that is taken down."""

from collections.abc import Callable

from django.db.models import QuerySet

from exports.models import Release

# Each is called, in the takedown's transaction, with the releases that were changed.
ERASERS: list[Callable[[QuerySet[Release]], None]] = []
