"""Publishing a release, without spoiling a hidden test: the test split of a public variant."""

from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import access
from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.models import User, Verb
from annotation.projects.configuration import lock_project
from exports.models import TEST, Release
from exports.releases.building import lock_release
from exports.releases.history import links_across, told_by


class Leak(NamedTuple):
    """`shown` gives away the keys of these `items`, which `hidden` withholds."""

    shown: Release
    hidden: Release
    items: list[str]

    @property
    def explanation(self) -> str:
        message = _("Release %(shown)s gives away keys that release %(hidden)s withholds: %(count)d.")
        return message % {"shown": self.shown.name, "hidden": self.hidden.name, "count": len(self.items)}


class HiddenTestConflict(Conflict):
    title = gettext_lazy("This would spoil a hidden test")

    def __init__(self, found: list[Leak]) -> None:
        message = _("They belong to %(items)s. To publish anyway, first end the hidden test of %(hidden)s.")
        told = (
            f"{leak.explanation} {message % {'items': ', '.join(leak.items), 'hidden': leak.hidden.name}}"
            for leak in found
        )
        super().__init__(" ".join(told))


def leaks(release: Release) -> list[Leak]:
    """Between it and each release that has ever been published, since downloads cannot be called back."""
    published = Release.objects.filter(project=release.project_id).exclude(first_published_at=None)
    others = list(published.exclude(pk=release.pk).order_by("pk"))
    pairs = [
        (shown, hidden)
        for other in others
        for shown, hidden in ((release, other), (other, release))
        if hidden.has_hidden_test
    ]
    links = links_across(release.project_id, [release, *others]) if pairs else {}
    found = []
    for shown, hidden in pairs:
        told = told_by(shown, links)
        withheld = hidden.held().filter(split=TEST).values_list("item__public_id", "revision")
        # A passage that is asked with its question is no secret.
        secret = not hidden.passage_in_question
        if items := [
            item for item, at in withheld if told.intersection(links[at].telling(with_passage=secret))
        ]:
            found.append(Leak(shown, hidden, items))
    return found


def publish_release(actor: User, release: Release, published: bool) -> Release:
    access.require_admin(actor, release.project_id)
    # Finding leaks takes seconds, so it is done again under the lock only if a release has changed.
    grounds = _grounds(release)
    found = leaks(Release.objects.get(pk=release.pk)) if published else []
    with transaction.atomic():
        release = _lock(actor, release)
        if published and _grounds(release) != grounds:
            found = leaks(release)
        return _publish(actor, release, published, found)


def _grounds(release: Release) -> list[tuple[Any, ...]]:
    releases = Release.objects.filter(project=release.project_id).order_by("pk")
    return list(releases.values_list("pk", "edition", "first_published_at", "hidden_test_ended_at"))


def _publish(actor: User, release: Release, published: bool, found: list[Leak]) -> Release:
    if release.published == published:
        return release
    if published:
        if not release.ready:
            raise Conflict(_("Wait until its files are built, then publish it."))
        if release.extra_columns and not release.withhold_keys:
            message = _(
                "It holds extra columns, which are never published: %(headers)s. "
                "Freeze a release without them, or one with a public variant."
            )
            raise Conflict(message % {"headers": ", ".join(release.extra_columns)})
        if found:
            raise HiddenTestConflict(found)
        release.first_published_at = release.first_published_at or timezone.now()
    release.published = published
    release.save(update_fields=["published", "first_published_at"])
    verb = Verb.RELEASE_PUBLISHED if published else Verb.RELEASE_UNPUBLISHED
    record_event(actor, release.project, verb, release=release.pk)
    return release


@transaction.atomic
def end_hidden_test(actor: User, release: Release) -> Release:
    """For good. Its files stay as they are, but other releases may now show its keys."""
    release = _lock(actor, release)
    if not release.withhold_keys:
        raise Conflict(_("This release withholds no keys, so it has no hidden test."))
    if release.has_hidden_test:
        release.hidden_test_ended_at = timezone.now()
        release.save(update_fields=["hidden_test_ended_at"])
        record_event(actor, release.project, Verb.HIDDEN_TEST_ENDED, release=release.pk)
    return release


def _lock(actor: User, release: Release) -> Release:
    # The project too, or two releases that are published at once would not see each other.
    lock_project(access.require_admin(actor, release.project_id).project)
    return lock_release(release.pk)
