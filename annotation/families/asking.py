"""Asking for items to be translated into further languages."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from annotation import access
from annotation.core.records import ENGLISH
from annotation.families.creating import create_translations
from annotation.families.queries import ORIGINALS, SOUND
from annotation.jobs.many_items import as_runs, from_runs, in_turns
from annotation.jobs.queue import enqueue
from annotation.jobs.running import Attempt, finish_job
from annotation.models import Item, Job, Locale, Phase, Rendition, Role, State, User

JOB = "ask_translations"
# Translations to a transaction. Up to this many are also made while the person waits.
CHUNK = 1500
NAMED = 10


def askable(items: QuerySet[Item]) -> QuerySet[Item]:
    return items.filter(ORIGINALS, phase=Phase.MAIN, state__in=SOUND)


def lacking(items: QuerySet[Item], locale: Locale) -> QuerySet[Item]:
    """Those that can be translated for this locale. A family has each language once."""
    alike = locale.project.locales.filter(language__iexact=locale.language).values("pk")
    asked = Item.objects.filter(original=OuterRef("pk"), locale__in=alike).exclude(state=State.WITHDRAWN)
    wanted = askable(items).exclude(locale__in=alike).filter(~Exists(asked))
    if not locale.is_english:
        return wanted
    return wanted.filter(~Exists(Rendition.objects.filter(revision=OuterRef("revision"), language=ENGLISH)))


def named_items(member: access.Member, public_ids: Sequence[str]) -> QuerySet[Item]:
    """Refuses any that cannot be translated, since whoever names an item means it."""
    items = access.items(member).filter(public_id__in=public_ids)
    found = set(askable(items).values_list("public_id", flat=True))
    if others := [public_id for public_id in dict.fromkeys(public_ids) if public_id not in found]:
        message = _(
            "Only this project's originals can be translated, once they are in review or approved, "
            "and no pilot or gold ones. That leaves out: %s."
        )
        raise ValidationError({"items": message % ", ".join(others[:NAMED] + ["…"] * (len(others) > NAMED))})
    return items


def require_targets(member: access.Member, locales: Sequence[Locale]) -> None:
    member.require(Role.ADMIN)
    if not locales or any(locale.project_id != member.project.pk for locale in locales):
        raise ValidationError({"locales": _("Choose at least one of the project's languages.")})
    languages = Counter(locale.language.lower() for locale in set(locales))
    if twice := sorted({locale.code for locale in locales if languages[locale.language.lower()] > 1}):
        message = _("An item is translated into each language once. Choose only one of: %s.")
        raise ValidationError({"locales": message % ", ".join(twice)})


def ask_for_translations(
    member: access.Member, items: QuerySet[Item], locales: Sequence[Locale], as_of: datetime | None = None
) -> Job:
    """The items are chosen now: with `as_of`, none that came after that preview. Repeating adds nothing."""
    require_targets(member, locales)
    chosen = askable(items.filter(created_at__lte=as_of) if as_of else items)
    ids, targets = list(chosen.order_by("pk").values_list("pk", flat=True)), {each.pk for each in locales}
    with transaction.atomic():
        job = enqueue(member.user, member.project, JOB, items=as_runs(ids), locales=sorted(targets))
    return finish_job(job) if len(ids) * len(targets) <= CHUNK else job


def run_asking(attempt: Attempt) -> dict[str, Any]:
    """The result has `asked`: how many translations were made, by locale."""
    job = attempt.job
    ids, locales = (
        from_runs(job.params["items"]),
        list(job.project.locales.filter(pk__in=job.params["locales"])),
    )
    asked = Counter({locale.code: 0 for locale in locales} | job.result.get("asked", {}))
    for chunk, done in in_turns(ids, CHUNK // len(job.params["locales"]) or 1, job.done):
        with transaction.atomic():
            # Asked for each chunk, since the person may have lost their role.
            access.require_admin(job.created_by, job.project_id)
            asked.update(ask_now(job.created_by, chunk, locales))
            attempt.write(done=done, total=len(ids), result={"asked": asked})
    return {"asked": asked}


@transaction.atomic
def ask_now(actor: User, ids: list[int], locales: Sequence[Locale]) -> Counter[str]:
    """For one chunk of items, by someone who may. Returns how many were made, by locale."""
    items = Item.objects.filter(pk__in=ids).order_by("pk")
    originals = {item.pk: item for item in items.select_for_update(no_key=True)}
    wanted = [
        (originals[pk], locale)
        for locale in locales
        for pk in lacking(items, locale).values_list("pk", flat=True)
    ]
    create_translations(actor, wanted)
    return Counter(locale.code for _original, locale in wanted)
