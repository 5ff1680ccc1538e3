from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from annotation.core import countries
from annotation.core.answer_formats import CHOICE, FORMATS, Format
from annotation.core.kinds import AXIS_CODE, KINDS, MULTIPLE_CHOICE, Kind
from annotation.core.phrases import PHRASES
from annotation.core.records import is_english
from annotation.core.truth_words import truth_words
from annotation.models.base import InsertOnly
from annotation.models.people import User
from annotation.models.versions import Versioned

MAX_OPTIONS = 10
KIND_CHOICES = [(code, _(kind.label)) for code, kind in KINDS.items()]
FORMAT_CHOICES = [(code, _(format.label)) for code, format in FORMATS.items()]


def between(low: int, high: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def only_choice() -> list[str]:
    return [CHOICE.code]


class Project(models.Model):
    name = models.CharField(_("name"), max_length=120)
    slug = models.SlugField(
        _("short name"),
        unique=True,
        help_text=_("Letters, digits and hyphens. It appears in addresses and commands."),
        error_messages={"unique": _("Another project has this short name.")},
    )
    kind = models.CharField(
        _("kind of item"),
        max_length=20,
        choices=KIND_CHOICES,
        default=MULTIPLE_CHOICE.code,
        help_text=_("It cannot be changed later."),
    )
    option_count = models.PositiveSmallIntegerField(
        _("options per question"), default=4, validators=between(2, MAX_OPTIONS)
    )
    fewest_options = models.PositiveSmallIntegerField(
        _("fewest options"),
        null=True,
        blank=True,
        validators=between(2, MAX_OPTIONS),
        help_text=_("Leave it empty if every question has the same number."),
    )
    # The codes of those in which new questions may be written.
    formats = models.JSONField(_("question formats"), default=only_choice)
    # By format, its percentage of each locale's target. Empty if any mix will do.
    format_targets = models.JSONField(_("share of each format"), default=dict, blank=True)
    passage_in_question = models.BooleanField(
        _("the passage is part of the question"),
        default=False,
        help_text=_("As in a reading test: validators, raters and models are shown it when they answer."),
    )
    needs_english = models.BooleanField(
        _("every item also needs English"),
        default=True,
        help_text=_("An item sent in one language then goes to the translation queue."),
    )
    quorum = models.PositiveSmallIntegerField(_("validators per item"), default=1, validators=between(1, 5))
    claim_minutes = models.PositiveSmallIntegerField(
        _("minutes that an item is held for its validator"), default=30, validators=between(1, 1440)
    )
    second_review_percent = models.PositiveSmallIntegerField(
        _("percent of items that get an extra, independent review"), default=0, validators=between(0, 100)
    )
    gold_percent = models.PositiveSmallIntegerField(
        _("percent of a validator's queue that is gold questions"), default=0, validators=between(0, 50)
    )
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.fewest_options and self.fewest_options > self.option_count:
            raise ValidationError({"fewest_options": _("This cannot be more than the options per question.")})
        if not self.formats or set(self.formats) - set(FORMATS):
            raise ValidationError({"formats": _("Choose at least one of: %s.") % ", ".join(FORMATS)})
        self.formats = [code for code in FORMATS if code in self.formats]
        if set(self.format_targets) - set(self.formats):
            raise ValidationError({"format_targets": _("Give shares only to the formats that are allowed.")})
        if self.format_targets and (total := sum(self.format_targets.values())) != 100:
            message = _("The shares add up to %d. Make that 100, or leave them all empty.")
            raise ValidationError({"format_targets": message % total})

    @property
    def option_counts(self) -> range:
        return range(self.fewest_options or self.option_count, self.option_count + 1)

    def targets_by_format(self, locale: "Locale") -> dict[str, int]:
        return {code: locale.target * share // 100 for code, share in self.format_targets.items()}

    @property
    def allowed_formats(self) -> list[Format]:
        return [FORMATS[code] for code in self.formats]

    @property
    def item_kind(self) -> Kind:
        return KINDS[self.kind]

    @property
    def phrases(self) -> dict[str, StrOrPromise]:
        return PHRASES[self.item_kind]

    @property
    def roles(self) -> list["Role"]:
        """A rater answers questions for the human baseline, which needs a key."""
        return [role for role in Role if self.item_kind.has_key or role != Role.RATER]


class Locale(models.Model):
    """A country with one of its languages, written `IN-hi`, or a language alone, written `fr`."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="locales")
    country = models.CharField(
        _("country code"),
        max_length=2,
        blank=True,
        validators=[countries.validate_country],
        help_text=_("IN for India. Leave it empty for a language that is not tied to a place."),
    )
    language = models.CharField(
        _("language code"),
        max_length=20,
        validators=[countries.validate_language],
        help_text=_("hi for Hindi."),
    )
    continent = models.CharField(_("continent"), max_length=40, blank=True)
    direction = models.CharField(
        _("writing direction"),
        max_length=3,
        blank=True,
        choices=[("ltr", _("Left to right")), ("rtl", _("Right to left"))],
        help_text=_("Leave it empty to follow the language."),
    )
    text_target = models.PositiveIntegerField(_("text items wanted"), default=0, validators=between(0, 10**7))
    image_target = models.PositiveIntegerField(
        _("image items wanted"), default=0, validators=between(0, 10**7)
    )
    true_word = models.CharField(
        _("word for true"),
        max_length=40,
        blank=True,
        help_text=_("For true/false questions. Leave both empty to use the built-in words."),
    )
    false_word = models.CharField(_("word for false"), max_length=40, blank=True)

    class Meta:
        ordering = ["country", "language"]
        constraints = [
            models.UniqueConstraint(
                "project",
                "country",
                "language",
                name="one_locale",
                violation_error_message=_("The project already has this country with this language."),
            )
        ]

    def __str__(self) -> str:
        return f"{self.country_name} ({self.language_name})" if self.country else self.language_name

    def clean_fields(self, exclude: object = None) -> None:
        self.country = self.country.upper()
        super().clean_fields(exclude)  # type: ignore[arg-type]
        # A stored language cannot be changed, so it must not stand in the way of other changes.
        if self._state.adding and (mistake := countries.language_mistake(self.language, self.country)):
            raise ValidationError({"language": mistake})

    def clean(self) -> None:
        self.direction = self.direction or countries.writing_direction(self.language)
        words = {word.strip().casefold() for word in (self.true_word, self.false_word)}
        if words != {""} and len(words - {""}) != 2:
            raise ValidationError(
                {"false_word": _("Give two different words for true and false, or neither.")}
            )

    def siblings(self) -> models.QuerySet["Locale"]:
        """Those of its country, itself among them. They share their sources and terms."""
        same = Q(country=self.country) if self.country else Q(pk=self.pk)
        return Locale.objects.filter(same, project=self.project_id)

    @property
    def code(self) -> str:
        return f"{self.country}-{self.language}" if self.country else self.language

    @property
    def country_name(self) -> str:
        """Without a country, its language stands in."""
        return (
            countries.country_name(self.country, get_language() or "en")
            if self.country
            else self.language_name
        )

    @property
    def language_name(self) -> str:
        return countries.language_name(self.language, get_language() or "en")

    @property
    def is_english(self) -> bool:
        return is_english(self.language)

    @property
    def truth_words(self) -> list[str]:
        return [self.true_word, self.false_word] if self.true_word else truth_words(self.language)

    @property
    def target(self) -> int:
        return self.text_target + self.image_target


class Axis(Versioned):
    """One way to tag a question: its type, its dance, its difficulty."""

    VERSIONED = ("label",)

    project = models.ForeignKey(Project, models.PROTECT, related_name="axes")
    code = models.CharField(
        _("code"),
        max_length=40,
        validators=[RegexValidator(AXIS_CODE, _("Use small letters, digits and single underscores."))],
        help_text=_("The field's name in exports. It cannot be changed later."),
    )
    label = models.CharField(_("label"), max_length=80)
    required = models.BooleanField(_("the editor asks for it"), default=False)
    open = models.BooleanField(_("annotators may add terms"), default=False)
    sensitive = models.BooleanField(_("any term needs a sensitivity review"), default=False)
    retired = models.BooleanField(_("retired"), default=False)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                "project", "code", name="one_axis", violation_error_message=_("This code is already in use.")
            )
        ]

    def __str__(self) -> str:
        return self.label


class Term(Versioned):
    """Items hold a term's code, so a term that is in use is retired and never deleted."""

    VERSIONED = ("label", "help", "example")

    axis = models.ForeignKey(Axis, models.PROTECT, related_name="terms", verbose_name=_("tag"))
    code = models.CharField(
        _("code"), max_length=120, help_text=_("The value in exports. It cannot be changed later.")
    )
    label = models.CharField(_("label"), max_length=120)
    help = models.CharField(_("one line of help"), max_length=300, blank=True)
    example = models.TextField(_("example"), max_length=2000, blank=True)
    locale = models.ForeignKey(
        Locale, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("offered only in")
    )
    sensitive = models.BooleanField(_("needs a sensitivity review"), default=False)
    retired = models.BooleanField(_("retired"), default=False)
    # Its code and its label then stand for that term, wherever they are typed or imported.
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="+")

    class Meta:
        ordering = ["axis_id", "id"]
        constraints = [
            models.UniqueConstraint(
                "axis", "code", name="one_term", violation_error_message=_("This code is already in use.")
            )
        ]

    def __str__(self) -> str:
        return self.label


class GlossaryTerm(models.Model):
    locale = models.ForeignKey(Locale, models.PROTECT, related_name="glossary", verbose_name=_("country"))
    english = models.CharField(_("in English"), max_length=120)
    native = models.CharField(
        _("in the country's language"), max_length=300, help_text=_("Separate accepted spellings with “ | ”.")
    )
    note = models.CharField(_("note"), max_length=300, blank=True)

    class Meta:
        ordering = ["locale_id", "english"]
        constraints = [
            models.UniqueConstraint(
                "locale",
                "english",
                name="one_glossary_term",
                violation_error_message=_("This country's glossary already has that term."),
            )
        ]

    @property
    def preferred(self) -> str:
        return self.native.split("|")[0].strip()


class Guideline(InsertOnly):
    project = models.ForeignKey(Project, models.PROTECT, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField(_("guidelines"), max_length=200_000)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("project", "version", name="one_guideline_version")]


class GuidelineVersions(Versioned):
    """Apart from the guidelines, whose rows never change, so that a translation outlasts its original."""

    VERSIONED = ("text",)

    project = models.OneToOneField(Project, models.PROTECT, primary_key=True, related_name="+")

    @cached_property
    def guideline(self) -> Guideline:
        return Guideline.objects.filter(project=self.project_id).latest("version")

    @property
    def text(self) -> str:
        return self.guideline.text


class Role(models.TextChoices):
    ANNOTATOR = "annotator", _("Annotator")
    VALIDATOR = "validator", _("Validator")
    ANALYST = "analyst", _("Analyst")
    RATER = "rater", _("Rater")
    LEAD = "lead", _("Country lead")
    ADMIN = "admin", _("Admin")


LOCAL_ROLES = [Role.ANNOTATOR.value, Role.VALIDATOR.value]
PROJECT_ROLES = [Role.ANALYST.value, Role.ADMIN.value]


class Membership(models.Model):
    """One role of one person. Annotators, validators and leads have a locale; a rater may have one."""

    class Status(models.TextChoices):
        TRAINEE = "trainee", _("Trainee")
        ACTIVE = "active", _("Active")
        SUSPENDED = "suspended", _("Suspended")

    project = models.ForeignKey(Project, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(_("role"), max_length=20, choices=Role)
    locale = models.ForeignKey(
        Locale, models.PROTECT, null=True, blank=True, related_name="memberships", verbose_name=_("country")
    )
    status = models.CharField(_("status"), max_length=20, choices=Status, default=Status.ACTIVE)

    class Meta:
        constraints = [
            # Two partial indexes, because SQLite treats every NULL as distinct.
            models.UniqueConstraint(
                fields=["project", "user", "role", "locale"], name="one_local_role", condition=~Q(locale=None)
            ),
            models.UniqueConstraint(
                fields=["project", "user", "role"], name="one_project_role", condition=Q(locale=None)
            ),
            models.CheckConstraint(
                condition=~Q(role__in=LOCAL_ROLES, locale=None), name="local_role_has_locale"
            ),
            models.CheckConstraint(condition=~Q(role=Role.LEAD, locale=None), name="lead_has_locale"),
        ]

    def clean(self) -> None:
        if self.role in Role.values and self.role not in self.project.roles:
            raise ValidationError({"role": _("This role is only for multiple-choice questions.")})
        if self.role in (*LOCAL_ROLES, Role.LEAD) and not self.locale_id:
            raise ValidationError({"locale": _("Choose the country that this person works on.")})
        if self.role in PROJECT_ROLES and self.locale_id:
            raise ValidationError({"locale": _("Admins and analysts cover every country: leave this empty.")})
