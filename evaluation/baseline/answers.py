"""Raters' answers."""

from django.db.models import Q, QuerySet

from evaluation.baseline import STAGE
from exports.models import Release
from review.models import Claim

# Their name among the models. It is part of files and of the API, so it is not translated.
PEOPLE = "Human raters"
# The run that holds copies of their typed answers, for grading.
PEOPLES_TASK = "people"
PEOPLES_RUN = Q(scope__task=PEOPLES_TASK)


def rated(release: Release) -> QuerySet[Claim]:
    """Validators' answers are no part of it: approval selected on them."""
    subjects = [str(pk) for pk in release.baselines.values_list("pk", flat=True)]
    answers = Claim.objects.filter(stage=STAGE, subject__in=subjects, first_exposure=True)
    return answers.exclude(revision__in=release.items.filter(taken_down=True).values("revision"))


def chosen_options(release: Release) -> list[tuple[int, int]]:
    """The released row, and the position there of the option that a rater chose."""
    claims = rated(release).filter(revision__answer_index__isnull=False).order_by("pk")
    rows = release.held().filter(revision__in=claims.values("revision"))
    pins = {
        revision: (pk, order) for revision, pk, order in rows.values_list("revision", "pk", "option_order")
    }
    # The claim holds a position in the revision, and the release may have shuffled the options.
    return [
        (pins[revision][0], pins[revision][1].index(str(choice)))
        for revision, choice in claims.values_list("revision", "choice")
        if revision in pins
    ]


def typed_texts(release: Release) -> list[tuple[int, int, str]]:
    """The released row, the rater and their words."""
    claims = rated(release).filter(revision__answer_index=None).order_by("pk")
    pins = dict(release.held().filter(revision__in=claims.values("revision")).values_list("revision", "pk"))
    rows = claims.values_list("revision", "user", "typed") if pins else ()
    return [(pins[revision], rater, text) for revision, rater, text in rows if revision in pins]
