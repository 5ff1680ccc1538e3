"""Every verdict of a project, as a table that can be published. It holds no name, and nothing typed."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.utils.translation import gettext as _

from annotation import access
from annotation.core.records import LETTERS
from annotation.families.knowing import family_of
from annotation.models import Project, Role
from annotation.models.chunks import in_chunks
from exports.models import TEST, ReleaseItem
from review.downloads import Rows
from review.models import Verdict
from review.models.claims import blind_hit

HEADER = (
    *("item", "external_id", "original_id", "locale", "revision", "gold", "stage", "round", "pseudonym"),
    *("blind_answer", "matched_key", "first_exposure", "decision", "defects", "time", "seconds"),
    *("format", "option_count"),
)
ITEM = "claim__revision__item"
SELECTED = (
    *(f"{ITEM}__{name}" for name in ("public_id", "external_id", "original__public_id", "locale")),
    *(f"{ITEM}__copy_of__gold__defect", "claim__revision__number", "claim__revision__answer_index"),
    *(f"claim__{name}" for name in ("stage", "subject", "user__pseudonym", "choice", "first_exposure")),
    *("decision", "defects", "claim__created_at", "created_at"),
    *("claim__matched", f"{ITEM}__format", "claim__order"),
)


def verdict_rows(member: access.Member) -> Rows:
    """Oldest first. Those with one item, stage and round were given on the same thing."""
    if member.require(Role.ADMIN, Role.ANALYST).answers_blind:
        raise PermissionDenied(_("The verdicts open to you when the spot check is finished."))
    codes = {locale.pk: locale.code for locale in member.project.locales.all()}
    hidden = _hidden_families(member.project)
    verdicts = Verdict.objects.filter(claim__project=member.project)
    yield HEADER
    for row in in_chunks(verdicts.values_list(family_of(ITEM), *SELECTED)):
        family, item, external_id, original, locale, planted, number, key, stage, subject, *rest = row
        pseudonym, choice, first, decision, defects, taken_at, decided_at, matched, format, order = rest
        gold = None if planted is None else planted or "clean"
        letter = None if choice is None or family in hidden else LETTERS[choice]
        hit = blind_hit(choice, key, matched)
        answer = [None] * 3 if hit is None else [letter, int(hit), int(first)]
        yield [
            *(item, external_id, original, codes[locale], number, gold, stage, subject, pseudonym, *answer),
            *(decision, " ".join(defects), decided_at, round((decided_at - taken_at).total_seconds(), 1)),
            *(format if member.project.item_kind.has_key else None, len(order) or None),
        ]


def _hidden_families(project: Project) -> set[int]:
    """Those in a hidden test. A validator's answer is nearly always the key."""
    withheld = Q(release__withhold_keys=True, release__hidden_test_ended_at=None, split=TEST)
    pins = ReleaseItem.objects.filter(withheld, release__project=project)
    return set(pins.values_list(family_of("item"), flat=True))
