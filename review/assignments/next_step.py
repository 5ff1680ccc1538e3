"""The one button that takes someone on with an assignment."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from annotation import access
from annotation.models import Role
from review.assignments.standing import Kind, Standing, skipped, to_review, to_revise, to_translate


class Step(NamedTuple):
    label: StrOrPromise
    url: str
    # Taking work from a queue is a POST.
    post: bool = False


def next_step(member: access.Member, standing: Standing) -> Step | None:
    asked, slug, phrases = standing.assignment, member.project.slug, member.project.phrases
    writes = asked.locale_id in member.locale_ids(Role.ANNOTATOR)
    if asked.user_id not in (None, member.user.pk) or standing.status not in ("open", "overdue"):
        return None
    if asked.kind == Kind.NEW and writes:
        query = {
            "locale": asked.locale.code,
            "format": asked.format,
            **{f"tag-{a}": t for a, t in asked.tags.items()},
        }
        return Step(
            phrases["write"], reverse("write", args=[slug], query={k: v for k, v in query.items() if v})
        )
    if writes and (source := standing.sources_left().filter(pk__in=access.sources(member)).first()):
        return Step(_("Read the next source"), reverse("source", args=[source.public_id]))
    items = asked.items.order_by("pk")
    if writes and (item := items.filter(to_revise(member.user.pk)).first()):
        return Step(phrases["revise"], reverse("editor", args=[slug, item.public_id]))
    if writes and items.filter(to_translate(member.user.pk)).exists():
        return Step(phrases["translate"], reverse("take_translation", args=[slug]), post=True)
    if (
        asked.locale_id in member.locale_ids(Role.VALIDATOR)
        and items.filter(to_review(member.user.pk), ~skipped(member.user.pk)).exists()
    ):
        return Step(phrases["review"], reverse("validation", args=[slug]), post=True)
    return None
