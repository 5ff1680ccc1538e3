"""The items that an audit wants, and that nobody on the team may take."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.families.knowing import families_worked_on, family_of, in_families, outer_family, worked_on_by
from annotation.models import Item, Membership, Project, Reveal, Role
from evaluation.audit import queries
from evaluation.audit.models import STAGE
from review.models import Claim
from review.stages.base import claimed_by, outer_item


def unstaffed(project: Project, audit: queries.OpenAudit) -> QuerySet[Item]:
    reviewers = Membership.objects.filter(
        project=project,
        role__in=(Role.ANALYST, Role.VALIDATOR),
        status=Membership.Status.ACTIVE,
        user__is_active=True,
    )
    claims, person = Claim.objects.filter(stage=STAGE, subject=audit.subject), OuterRef("user")
    skipped = claims.filter(status=Claim.Status.SKIPPED)
    takers = reviewers.filter(
        Q(role=Role.ANALYST) | Q(locale=OuterRef("locale")),
        ~Exists(outer_family(depth=2).filter(worked_on_by(person))),
        ~Exists(Reveal.objects.filter(user=person, item__in=outer_family(depth=3))),
        ~Exists(skipped.filter(claimed_by(person), revision__item=outer_item())),
    )
    # Whoever holds an item has seen its key, and may still give their verdict.
    held = claims.filter(revision__item=OuterRef("pk"), status=Claim.Status.LIVE)
    suspected = project.items.filter(_beyond_one(reviewers, skipped)).values("pk")
    return queries.wanted(audit).filter(~Exists(held), ~Exists(takers), pk__in=suspected)


def _beyond_one(reviewers: QuerySet[Membership], skipped: QuerySet[Claim]) -> Q:
    """What one reviewer of its locale may not take. That is seldom much, and only it needs the slow test."""
    if analyst := reviewers.filter(role=Role.ANALYST).order_by("pk").last():
        return _barred(analyst, skipped)
    newest = {each.locale_id: each for each in reviewers.order_by("pk")}
    beyond = ~Q(locale__in=list(newest))
    for locale, validator in newest.items():
        beyond |= Q(_barred(validator, skipped), locale=locale)
    return beyond


def _barred(reviewer: Membership, skipped: QuerySet[Claim]) -> Q:
    seen = Reveal.objects.filter(user=reviewer.user_id).values_list(family_of("item"))
    passed = skipped.filter(user=reviewer.user_id).values("revision__item")
    return in_families(families_worked_on(reviewer.user)) | in_families(seen) | Q(pk__in=passed)
