"""Raters' answers, as rows to score."""

from collections.abc import Mapping

from django.db.models import Q, QuerySet

from annotation.core.records import Record
from evaluation.baseline import STAGE
from evaluation.protocol import Outcome
from evaluation.scores import Answer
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


def human_answers(release: Release, records: Mapping[int, Record]) -> list[Answer]:
    """`records` are by released row. A rater sees both languages, and is filed under the first."""
    claims = rated(release)
    rows = release.held().filter(revision__in=claims.values("revision"))
    pins = {
        revision: (pk, order) for revision, pk, order in rows.values_list("revision", "pk", "option_order")
    }
    answers = []
    for revision, choice in claims.order_by("pk").values_list("revision", "choice"):
        pk, order = pins.get(revision, (0, ""))
        if record := records.get(pk):
            # The claim holds a position in the revision, and the release may have shuffled the options.
            option = order.index(str(choice))
            answers.append(Answer(PEOPLE, record, record.sides()[0].language, Outcome.ANSWERED, option))
    return answers


def typed_texts(release: Release) -> list[tuple[int, int, str]]:
    """The released row, the rater and their words."""
    claims = rated(release).filter(revision__answer_index=None).order_by("pk")
    pins = dict(release.held().filter(revision__in=claims.values("revision")).values_list("revision", "pk"))
    rows = claims.values_list("revision", "user", "typed") if pins else ()
    return [(pins[revision], rater, text) for revision, rater, text in rows if revision in pins]
