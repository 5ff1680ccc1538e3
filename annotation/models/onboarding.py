"""What a newcomer must do, and what each has done. These rows can be erased, because they are personal."""

from django.core.validators import URLValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.people import User
from annotation.models.projects import Project, between
from annotation.models.versions import Versioned


class Step(models.TextChoices):
    ELIGIBILITY = "eligibility", _("Eligibility")
    LICENCE = "licence", _("Licence")
    GUIDELINES = "guidelines", _("Guidelines")
    WORKSHOP = "workshop", _("Workshop")
    TRAINING = "training", _("Language and culture training")
    QUIZ = "quiz", _("Quiz")
    PILOT = "pilot", _("Pilot work")


class OnboardingPlan(Versioned):
    VERSIONED = ("workshop", "training")

    project = models.OneToOneField(Project, models.PROTECT, primary_key=True, related_name="+")
    licence = models.CharField(
        _("licence of contributions"),
        max_length=120,
        default="CC-BY-SA-4.0",
        help_text=_("Newcomers agree that their work may be published under it."),
    )
    workshop = models.TextField(
        _("workshop"),
        max_length=2000,
        blank=True,
        help_text=_(
            "When it is held and how to join. Markdown. With no text and no recording, the step is left out."
        ),
    )
    recording_url = models.CharField(
        _("address of the workshop's recording"),
        max_length=500,
        blank=True,
        validators=[URLValidator(["http", "https"])],
    )
    training = models.TextField(
        _("language and culture training"),
        max_length=2000,
        blank=True,
        help_text=_("What newcomers must complete. Markdown. Leave it empty if there is none."),
    )
    quiz_percent = models.PositiveSmallIntegerField(
        _("percent of the quiz to get right"),
        default=80,
        validators=between(0, 100),
        help_text=_("The quiz is drawn from the country's gold questions. 0 leaves it out."),
    )
    pilot_count = models.PositiveSmallIntegerField(
        _("pilot items to get approved"),
        default=3,
        validators=between(0, 100),
        help_text=_("0 leaves them out."),
    )


class Criterion(Versioned):
    VERSIONED = ("text",)

    project = models.ForeignKey(Project, models.PROTECT, related_name="criteria")
    text = models.CharField(_("criterion"), max_length=300)
    retired = models.BooleanField(_("retired"), default=False)

    class Meta:
        ordering = ["id"]


class Eligibility(models.Model):
    criterion = models.ForeignKey(Criterion, models.PROTECT, related_name="answers")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    met = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint("criterion", "user", name="one_eligibility_answer")]


class StepRecord(models.Model):
    """A step that the person confirmed or, with `waived`, that an admin let them skip."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="step_records")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    step = models.CharField(max_length=20, choices=Step)
    waived = models.BooleanField(default=False)
    # The licence agreed to, the version read, "live" or "recorded"; or the reason for the waiver.
    detail = models.CharField(max_length=300, blank=True)
    recorded_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("project", "user", "step", name="one_step_record")]
