"""Every verdict of a project, as a table that can be published. It holds no name, and nothing typed."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from annotation import access
from annotation.core.records import LETTERS
from annotation.families.knowing import family_of
from annotation.models import Project, Role
from annotation.models.chunks import in_chunks
from exports.models import TEST, ReleaseItem
from review.downloads import Rows
from review.models import Claim
from review.models.claims import blind_hit
from review.stages import STAGES

HEADER = (
    *("item", "external_id", "original_id", "locale", "revision", "gold", "stage", "round", "pseudonym"),
    *("blind_answer", "matched_key", "first_exposure", "decision", "defects", "time", "seconds"),
    *("format", "option_count"),
)
ITEM = "revision__item"
SELECTED: tuple[Any, ...] = (
    *(f"{ITEM}__{name}" for name in ("public_id", "external_id", "original__public_id", "locale")),
    *(f"{ITEM}__copy_of__gold__defect", "revision__number", "revision__answer_index"),
    *("stage", "subject", "user__pseudonym", "choice", "first_exposure"),
    *("verdict__decision", "verdict__defects", "created_at", Coalesce("verdict__created_at", "answered_at")),
    *("matched", f"{ITEM}__format", "order"),
)


def verdict_rows(member: access.Member) -> Rows:
    """In the order taken. Those with one item, stage and round were given on the same thing."""
    if member.require(Role.ADMIN, Role.ANALYST).answers_blind:
        raise PermissionDenied(_("The verdicts open to you when the spot check is finished."))
    codes = {locale.pk: locale.code for locale in member.project.locales.all()}
    hidden = _hidden_families(member.project)
    yield HEADER
    for row in in_chunks(_reviews(member).values_list(family_of(ITEM), *SELECTED)):
        family, item, external_id, original, locale, planted, number, key, stage, subject, *rest = row
        pseudonym, choice, first, decision, defects, taken_at, ended_at, matched, format, order = rest
        gold = None if planted is None else planted or "clean"
        letter = None if choice is None or family in hidden else LETTERS[choice]
        hit = blind_hit(choice, key, matched)
        answer = [None] * 3 if hit is None else [letter, int(hit), int(first)]
        yield [
            *(item, external_id, original, codes[locale], number, gold, stage, subject, pseudonym, *answer),
            *(decision, " ".join(defects or ()), ended_at, round((ended_at - taken_at).total_seconds(), 1)),
            *(format if member.project.item_kind.has_key else None, len(order) or None),
        ]


def _reviews(member: access.Member) -> QuerySet[Claim]:
    """An answer with no verdict counts towards blind agreement too: people skip what they got wrong."""
    judging = [stage for stage in STAGES.values() if stage.decisions]
    answered = Q(answered_at__isnull=False, stage__in=[stage.name for stage in judging])
    claims = Claim.objects.filter(answered | Q(verdict__isnull=False), project=member.project)
    for stage in [] if member.is_admin else judging:
        claims = claims.exclude(pk__in=stage.secret_claims(member.project).exclude(user=member.user))
    return claims


def _hidden_families(project: Project) -> set[int]:
    """Those in a hidden test. A validator's answer is nearly always the key."""
    withheld = Q(release__withhold_keys=True, release__hidden_test_ended_at=None, split=TEST)
    pins = ReleaseItem.objects.filter(withheld, release__project=project)
    return set(pins.values_list(family_of("item"), flat=True))
