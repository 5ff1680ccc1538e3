import hashlib

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from annotation.models import Job, Project, User
from annotation.models.base import InsertOnly
from annotation.models.projects import between
from evaluation.audit import models as audit_models  # noqa: F401  Its tables are this app's too.
from evaluation.judging import models as judging_models  # noqa: F401  Its tables are this app's too.
from exports.models import MAX_SEED, Release, ReleaseItem

MAX_COUNT = 10**8
# The version of the rules that read a choice out of a reply. Raise it when they can give another result.
READER = 2
# Begins the spec of a run whose answers were made elsewhere.
EXTERNAL = "external:"


class ModelEndpoint(models.Model):
    """A model that the operator offers. No page or route changes one, and none holds a key."""

    name = models.CharField(max_length=80, unique=True)
    spec = models.CharField(max_length=300)
    # The fields of `evaluation.providers.Options`.
    options = models.JSONField(default=dict, blank=True)
    # Null offers it to every project.
    project = models.ForeignKey(Project, models.PROTECT, null=True, blank=True, related_name="+")
    concurrency = models.PositiveSmallIntegerField(default=8, validators=between(1, 256))
    shards = models.PositiveSmallIntegerField(default=1, validators=between(1, 256))
    max_requests = models.PositiveIntegerField(null=True, blank=True, validators=between(1, MAX_COUNT))
    withdrawn = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class Run(models.Model):
    class State(models.TextChoices):
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        # Every question was asked, and some ended in an error.
        INCOMPLETE = "incomplete", _("Incomplete")
        STOPPED = "stopped", _("Stopped")
        CANCELLED = "cancelled", _("Cancelled")

    release = models.ForeignKey(Release, models.PROTECT, related_name="runs")
    label = models.CharField(max_length=320)
    # Null for a baseline, and for a run of the command line.
    endpoint = models.ForeignKey(ModelEndpoint, models.PROTECT, null=True, blank=True, related_name="runs")
    # A hash of the command's output folder, by which the same call is recognised.
    folder = models.CharField(max_length=64, blank=True)
    spec = models.CharField(max_length=300)
    options = models.JSONField(default=dict, blank=True)
    # See `evaluation.runs.scope.Scope`.
    scope = models.JSONField()
    # What the provider really used.
    settings = models.JSONField(default=dict, blank=True)
    concurrency = models.PositiveSmallIntegerField(default=8, validators=between(1, 256))
    max_requests = models.PositiveIntegerField(null=True, blank=True, validators=between(1, MAX_COUNT))
    state = models.CharField(max_length=12, choices=State, default=State.RUNNING)
    # Why it stopped, or what it waits for.
    message = models.TextField(blank=True)
    # Counts the times that it was started. A round asks again what ended in an error before it.
    round = models.PositiveIntegerField(default=1)
    job = models.ForeignKey(Job, models.PROTECT, null=True, blank=True, related_name="+")
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    errors = models.PositiveIntegerField(default=0)
    requests = models.PositiveIntegerField(default=0)
    low_letter_mass = models.PositiveIntegerField(default=0)
    # Of those that are done.
    cut_off = models.PositiveIntegerField(default=0)
    reader = models.PositiveSmallIntegerField(default=READER)
    waiting_until = models.DateTimeField(null=True, blank=True)
    # How often in a row the server has said to wait, with no answer in between.
    waits = models.PositiveSmallIntegerField(default=0)
    hidden = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    active_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("release", "label", name="one_run_label")]

    def __str__(self) -> str:
        return self.label

    @property
    def status(self) -> State:
        """A job that was given up on has had no chance to say so here."""
        abandoned = self.state == self.State.RUNNING and self.job is not None and self.job.finished
        return self.State.STOPPED if abandoned else self.State(self.state)

    @property
    def running(self) -> bool:
        return self.status == self.State.RUNNING

    @property
    def external(self) -> bool:
        return self.spec.startswith(EXTERNAL)

    @property
    def missing(self) -> int:
        """The questions to which an external run's files gave no answer. They count as wrong."""
        return int(self.settings.get("missing", 0))

    @property
    def in_terminal(self) -> bool:
        """Only the command that began it can continue it: that has the key."""
        return self.endpoint_id is None and self.job_id is None and not self.external

    @property
    def reason(self) -> str:
        return self.job.error if self.job and self.status != self.state else self.message

    @property
    def asked(self) -> int:
        return self.done + self.errors

    @property
    def answered(self) -> int:
        return self.done - self.missing

    @property
    def model_class(self) -> str:
        return str(self.settings.get("class", ""))

    @property
    def has_old_reader(self) -> bool:
        return self.reader < READER

    @property
    def prompt_labels(self) -> list[str]:
        """How its prompt differs from the default. A hash tells one template from another."""
        labels = []
        if shots := self.scope.get("shots"):
            labels.append(gettext("%(n)d-shot") % {"n": shots})
        if untranslated := self.scope.get("untranslated"):
            labels.append(gettext("native instruction, but English for %s") % ", ".join(untranslated))
        elif "instruction" in self.scope:
            labels.append(gettext("native instruction"))
        if template := self.scope.get("template"):
            labels.append(gettext("template %s") % hashlib.sha256(template.encode()).hexdigest()[:6])
        return labels

    @property
    def caveat(self) -> str:
        """Why its score is partial, or not like the others. It goes wherever the score does."""
        limit, languages = self.scope.get("limit"), self.scope["languages"]
        reasons = [gettext("external")] if self.external else []
        if self.missing:
            missing = ngettext("%(n)d answer missing", "%(n)d answers missing", self.missing)
            reasons.append(missing % {"n": self.missing})
        if split := self.settings.get("split"):
            reasons.append(gettext("%(split)s split only") % {"split": split})
        if self.state != self.State.DONE:
            reasons.append(gettext("incomplete"))
        if limit:
            limited = ngettext("limited to %(n)d question", "limited to %(n)d questions", limit)
            reasons.append(limited % {"n": limit})
        if not {"native", "en"} <= set(languages):
            reasons.append(gettext("%(languages)s only") % {"languages": ", ".join(languages)})
        if without := self.scope.get("without_passage"):
            skipped = gettext("questions that lack their passage left out")
            reasons.append(skipped if without == "skip" else gettext("some questions lack their passage"))
        reasons += self.prompt_labels
        if self.has_old_reader:
            reasons.append(gettext("older reader"))
        return "; ".join(reasons)


class Shard(models.Model):
    """In one round of a run, the items whose position leaves this remainder."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="shards", db_index=False)
    round = models.PositiveIntegerField()
    number = models.PositiveSmallIntegerField()
    out_of = models.PositiveSmallIntegerField()
    # Null for the first, which the run's own job takes.
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    # Its part of the run's cap.
    max_requests = models.PositiveIntegerField(null=True)
    requests = models.PositiveIntegerField(default=0)
    finished = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("run", "round", "number", name="one_shard")]


class Prediction(InsertOnly):
    """An error stays when its question is asked again: the later row supersedes it."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="predictions", db_index=False)
    pin = models.ForeignKey(ReleaseItem, models.PROTECT, related_name="+")
    language = models.CharField(max_length=20)
    variant = models.CharField(max_length=20)
    round = models.PositiveIntegerField()
    prompt = models.TextField()
    reply = models.TextField(blank=True)
    # Whether the model was asked again for the letter alone, and what it said then.
    followed_up = models.BooleanField(default=False)
    follow_up = models.TextField(blank=True)
    outcome = models.CharField(max_length=10)
    # The letter as it was shown, and that option's position in the release.
    choice = models.CharField(max_length=1, blank=True)
    option = models.PositiveSmallIntegerField(null=True)
    # By the key alone. A typed answer may get a grade later: see `evaluation.runs.stored.graded`.
    correct = models.BooleanField()
    logprobs = models.JSONField(null=True)
    letter_mass = models.FloatField(null=True)
    method = models.CharField(max_length=20, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("run", "pin", "language", "variant", "round", name="one_try_a_round"),
            models.UniqueConstraint(
                "run", "pin", "language", "variant", condition=~Q(outcome="error"), name="one_prediction"
            ),
        ]


class Pack(models.Model):
    """Arrays that scores are worked out from. `evaluation.runs.packing` can make them again."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="+", db_index=False)
    # A format's code for its items, followed by a run's id for its answers to them.
    name = models.CharField(max_length=40)
    # A hash of what they were made from.
    fingerprint = models.CharField(max_length=64)
    arrays = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("release", "name", name="one_pack")]


class Baseline(models.Model):
    """A sample for raters. Their answers are claims whose subject is its id."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="baselines")
    size = models.PositiveIntegerField(_("items"), default=120, validators=between(1, 10_000))
    raters = models.PositiveSmallIntegerField(
        _("raters for each question"), default=1, validators=between(1, 20)
    )
    seed = models.PositiveIntegerField(
        _("seed"),
        default=0,
        validators=between(0, MAX_SEED),
        help_text=_("The same seed draws the same questions."),
    )
    closed = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class BaselineItem(InsertOnly):
    baseline = models.ForeignKey(Baseline, models.PROTECT, related_name="items", db_index=False)
    pin = models.ForeignKey(ReleaseItem, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("baseline", "pin", name="one_baseline_item")]


class DoubtDecision(models.Model):
    """What a person made of the models' doubts about a released item. Its events keep the history."""

    class Kind(models.TextChoices):
        DISMISSED = "dismissed", _("Dismissed")
        REOPENED = "reopened", _("Reopened")

    pin = models.OneToOneField(ReleaseItem, models.PROTECT, primary_key=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    # The reasons that they saw. Any other brings the item back.
    reasons = models.JSONField()


class LeaderboardRow(models.Model):
    """A run's totals on its release's public page. It stays when it is taken off, since it has been seen."""

    run = models.OneToOneField(Run, models.PROTECT, primary_key=True, related_name="leaderboard_row")
    # By modality and format. See `evaluation.results.public`.
    totals = models.JSONField()
    shown = models.BooleanField(default=True)
