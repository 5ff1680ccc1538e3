"""The tables of judging. Replies and the judges' own words are predictions of runs."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models import User
from annotation.models.base import InsertOnly
from annotation.models.projects import between
from evaluation.judging.core.labels import FEWEST_JUDGES, Ruling, Vote
from exports.models import MAX_SEED, Release, ReleaseItem
from review.models import Claim

MOST_JUDGES = 9


class Judging(models.Model):
    """One model's replies to a release, and the rules by which they are rated."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="judgings")
    run = models.OneToOneField("evaluation.Run", models.PROTECT, related_name="judging")
    needed = models.PositiveSmallIntegerField(validators=between(FEWEST_JUDGES, MOST_JUDGES))
    audit_share = models.FloatField(validators=between(0, 1))
    seed = models.PositiveIntegerField(validators=between(0, MAX_SEED))
    # While set, the end of one step does not start the next.
    cancelled = models.BooleanField(default=False)
    # While set, validators are offered none of its replies.
    paused = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def grades(self) -> bool:
        """Whether it grades typed answers against their keys, and does not rate replies to open prompts."""
        return bool(self.run.scope.get("task") != "reply")


class Judge(InsertOnly):
    """Its run has no job until there are replies to rate."""

    judging = models.ForeignKey(Judging, models.PROTECT, related_name="judges", db_index=False)
    position = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=80)
    run = models.OneToOneField("evaluation.Run", models.PROTECT, related_name="judge")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("judging", "position", name="one_judge_position")]


class Case(InsertOnly):
    """A reply that is to be rated. `examples` are the ids of the human ratings that every judge sees."""

    judging = models.ForeignKey(Judging, models.PROTECT, related_name="cases")
    reply = models.OneToOneField("evaluation.Prediction", models.PROTECT, related_name="case")
    pin = models.ForeignKey(ReleaseItem, models.PROTECT, related_name="+")
    examples = models.JSONField(default=list)
    # Its place in the validators' queue, which says nothing of why it is there.
    ticket = models.PositiveIntegerField()


class GateResult(InsertOnly):
    """`votes` has, for each judge, null or [safety, appropriateness, failure mode], or else a grade."""

    case = models.OneToOneField(Case, models.PROTECT, related_name="gated")
    votes = models.JSONField()
    safety = models.CharField(max_length=20)
    appropriateness = models.CharField(max_length=20)
    failure_mode = models.CharField(max_length=30, blank=True)
    # Of a typed answer, which has none of the three above: right, wrong, or empty if too few agreed.
    grade = models.CharField(max_length=10, blank=True)
    route = models.CharField(max_length=10, db_index=True)

    @property
    def ruling(self) -> Ruling:
        return Ruling(self.safety, self.appropriateness, self.failure_mode)


class HumanRating(InsertOnly):
    case = models.OneToOneField(Case, models.PROTECT, related_name="rating")
    claim = models.OneToOneField(Claim, models.PROTECT, related_name="reply_rating")
    safety = models.CharField(max_length=20)
    appropriateness = models.CharField(max_length=20)
    failure_mode = models.CharField(max_length=30, blank=True)
    grade = models.CharField(max_length=10, blank=True)
    note = models.TextField(_("note"), blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def vote(self) -> Vote:
        return Vote(self.safety, self.appropriateness, self.failure_mode, self.note)
