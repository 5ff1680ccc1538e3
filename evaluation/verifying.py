"""The invariants of judging, for `nrityam verify`."""

from collections.abc import Iterator

from django.db.models import CharField, Exists, F, OuterRef, Q, Value
from django.db.models.functions import Cast, Concat

from annotation.models import Rendition
from annotation.models.chunks import in_chunks
from evaluation.judging.core.gate import gate, route
from evaluation.judging.core.grades import gate_grade
from evaluation.judging.core.labels import Vote
from evaluation.judging.models import Case, GateResult, HumanRating
from evaluation.judging.stage import STAGE
from evaluation.models import Prediction
from exports.verifying.registry import check
from review.models import Claim, Work


@check("gate", "Each judged reply has the rating and the route that its votes and seed give.")
def gates() -> Iterator[str]:
    rules = ("case__judging__needed", "case__judging__seed", "case__judging__audit_share")
    named = ("case__pin__item__public_id", "case__reply__language")
    stored = ("safety", "appropriateness", "failure_mode", "route")
    graded = GateResult.objects.filter(safety="").values_list(
        "case", "votes", *rules, *named, "grade", "route"
    )
    for pk, votes, needed, seed, share, item, language, *found in in_chunks(graded):
        if tuple(found) != gate_grade(votes, needed, f"{item}:{language}", seed, share):
            yield f"Case {pk} on item {item} does not follow from its votes."
    rows = GateResult.objects.exclude(safety="").values_list("case", "votes", *rules, *named, *stored)
    for pk, votes, needed, seed, share, item, language, *found in in_chunks(rows):
        ruling = gate([vote and Vote(*vote) for vote in votes], min(needed, len(votes)))
        routed = route(ruling, f"{item}:{language}", seed, share)
        if found != [ruling.safety, ruling.appropriateness, ruling.failure_mode, routed]:
            yield f"Case {pk} on item {item} does not follow from its votes."


@check("reply-ratings", "Each rating of a reply closed its claim, was credited, and is not its writer's.")
def ratings() -> Iterator[str]:
    wrote = Rendition.objects.filter(revision=OuterRef("claim__revision"), writer=OuterRef("claim__user"))
    credit = Work.objects.filter(key=Concat(Value("rating:"), Cast(OuterRef("pk"), CharField())))
    closed = Q(claim__status=Claim.Status.DONE, claim__subject=Cast("case", CharField()))
    for test, fault in (
        (Q(claim__user=F("case__pin__item__author")) | Exists(wrote), "is by one of the prompt's writers"),
        (~closed, "did not close its claim"),
        (~Exists(credit), "was not credited"),
    ):
        for pk in HumanRating.objects.filter(test).values_list("pk", flat=True):
            yield f"Rating {pk} {fault}."
    done = Claim.objects.filter(stage=STAGE, status=Claim.Status.DONE, reply_rating=None)
    for pk in done.values_list("pk", flat=True):
        yield f"Claim {pk} is done but has no rating."


@check("judge-examples", "No judge was shown a human rating of the item that it judged.")
def examples() -> Iterator[str]:
    items = dict(HumanRating.objects.values_list("pk", "case__pin__item"))
    for pk, item, shown in in_chunks(Case.objects.values_list("pk", "pin__item", "examples")):
        if item in map(items.get, shown):
            yield f"Case {pk} has an example of its own item."


@check("reply-takedowns", "No reply, vote or note on an item that was taken down is left.")
def takedowns() -> Iterator[str]:
    gone = Prediction.objects.filter(pin__taken_down=True).exclude(
        prompt="", reply="", follow_up="", error=""
    )
    for pk in gone.values_list("pk", flat=True):
        yield f"Prediction {pk} still holds its text."
    noted = HumanRating.objects.filter(case__pin__taken_down=True).exclude(note="")
    for pk in noted.values_list("pk", flat=True):
        yield f"Rating {pk} still holds its note."
