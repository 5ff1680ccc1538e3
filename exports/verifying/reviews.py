"""Reviews and pay."""

from collections.abc import Iterator

from django.db.models import CharField, Count, Exists, F, IntegerField, OuterRef, Q, Sum, Value
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce, Concat

from annotation.core.kinds import KINDS
from annotation.families.queries import ORIGINALS, TRANSLATIONS
from annotation.items.lineage import in_outer_lineage
from annotation.models import Event, Item, Phase, Rendition, State, Verb
from annotation.models.chunks import in_chunks
from exports.verifying.registry import check
from review.models import Activity, Claim, Decision, LedgerEntry, Sample, Verdict, Work
from review.models.pay import Statement, StatementEntry
from review.pay.translators import TRANSLATING
from review.quality.results import SPOT_CHECK
from review.quality.samples import redraw

ITEM = "claim__revision__item__public_id"


@check("independence", "Nobody gave a verdict on an item that they wrote, translated or edited.")
def independence() -> Iterator[str]:
    wrote = Rendition.objects.filter(revision=OuterRef("claim__revision"), writer=OuterRef("claim__user"))
    # A translation changes hands when it is taken, so its present author proves nothing.
    author = Q(claim__user=F("claim__revision__item__author"), claim__revision__item__original=None)
    wrote_original = Rendition.objects.filter(
        revision__item=OuterRef("claim__revision__item__original"),
        revision__created_at__lt=OuterRef("created_at"),
        writer=OuterRef("claim__user"),
    )
    own = Verdict.objects.filter(author | Exists(wrote) | Exists(wrote_original))
    for pk, public_id in own.values_list("pk", ITEM):
        yield f"Verdict {pk} on item {public_id} is by one of its writers."


@check("blind-answers", "Each validation of a key came after its giver's own answer.")
def blind_answers() -> Iterator[str]:
    keyed = Verdict.objects.filter(
        claim__revision__item__kind__in=[code for code, kind in KINDS.items() if kind.has_key]
    )
    unanswered = keyed.filter(claim__stage="validation", claim__choice=None, claim__answered_at=None)
    for pk, public_id in unanswered.values_list("pk", ITEM):
        yield f"Verdict {pk} on item {public_id} has no blind answer."


@check("claims", "A verdict closed its claim, and a finished validation has a verdict.")
def claims() -> Iterator[str]:
    done = Claim.Status.DONE
    for pk in Verdict.objects.exclude(claim__status=done).values_list("claim", flat=True):
        yield f"Claim {pk} has a verdict but is not done."
    for pk in Claim.objects.filter(stage="validation", status=done, verdict=None).values_list(
        "pk", flat=True
    ):
        yield f"Claim {pk} is done but has no verdict."


@check(
    "approvals",
    "An approved item was approved, imported or fixed by an audit as it reads, but for amendments.",
)
def approvals() -> Iterator[str]:
    approving = Verdict.objects.filter(in_outer_lineage("claim__revision"), decision=Decision.APPROVE)
    approved = Item.objects.filter(state=State.APPROVED, phase=Phase.MAIN, imported_as_approved=False)
    fixed = Event.objects.filter(item=OuterRef("pk"), verb=Verb.AUDIT_FIX_APPLIED).annotate(
        number=Cast(KT("data__revision"), IntegerField())
    )
    sent = Coalesce(OuterRef("revision__amends__number"), OuterRef("revision__number"))
    approved = approved.exclude(Exists(fixed.filter(number=sent)))
    for public_id in approved.exclude(Exists(approving)).values_list("public_id", flat=True):
        yield f"Item {public_id} is approved, but no verdict approves its revision."


@check("spot-checks", "A spot check holds the items that its seed selects from its batch.")
def spot_checks() -> Iterator[str]:
    for sample in in_chunks(Sample.objects.filter(purpose=SPOT_CHECK), size=1):
        try:
            if list(sample.drawn.order_by("pk").values_list("revision", flat=True)) != redraw(sample):
                yield f"Spot check {sample.pk} does not hold the items that its seed selects."
        except ValueError as error:
            yield f"Spot check {sample.pk} cannot be drawn again: {error}"


@check("pay", "Each approval and validation was credited once, at its rate, to the right person.")
def pay() -> Iterator[str]:
    authoring = Work.objects.filter(activity=Activity.AUTHORING)
    approved = Item.objects.filter(state=State.APPROVED, phase=Phase.MAIN, imported_as_approved=False)
    unpaid = approved.filter(ORIGINALS).exclude(Exists(authoring.filter(item=OuterRef("pk"))))
    for public_id in unpaid.values_list("public_id", flat=True):
        yield f"Item {public_id} is approved, but its author was not credited."
    sent = Event.objects.filter(item=OuterRef("pk"), verb=Verb.TRANSLATED)
    translating = Work.objects.filter(item=OuterRef("pk"), activity__in=TRANSLATING)
    unpaid = approved.filter(TRANSLATIONS, Exists(sent)).exclude(Exists(translating))
    for public_id in unpaid.values_list("public_id", flat=True):
        yield f"Item {public_id} is approved, but its translator was not credited."
    for public_id, times in authoring.values_list("item__public_id").annotate(n=Count("pk")).filter(n__gt=1):
        yield f"Item {public_id} credited its author {times} times."
    credit = Work.objects.filter(key=Concat(Value("verdict:"), Cast(OuterRef("pk"), CharField())))
    validations = Verdict.objects.filter(claim__stage="validation")
    for pk in validations.exclude(Exists(credit)).values_list("pk", flat=True):
        yield f"Verdict {pk} was not credited."
    right = Q(amount=F("rate__amount"), currency=F("rate__currency"), user=F("work__user"))
    for key in LedgerEntry.objects.exclude(work=None).exclude(right).values_list("key", flat=True):
        yield f"Ledger entry {key} does not match its rate and work."


@check("statements", "A statement is the sum of its person's entries, and a reversal undoes its entry.")
def statements() -> Iterator[str]:
    summed = Statement.objects.annotate(total=Sum("entries__entry__amount", default=0))
    for pk, amount, total in summed.exclude(amount=F("total")).values_list("pk", "amount", "total"):
        yield f"Statement {pk} says {amount}, but its entries add up to {total}."
    own = Q(entry__user=F("statement__user"), entry__currency=F("statement__currency"))
    for pk, key in StatementEntry.objects.exclude(own).values_list("statement", "entry__key"):
        yield f"Statement {pk} holds entry {key}, of another person or currency."
    exact = Q(amount=-F("reverses__amount"), currency=F("reverses__currency"), user=F("reverses__user"))
    for key in LedgerEntry.objects.exclude(reverses=None).exclude(exact).values_list("key", flat=True):
        yield f"Ledger entry {key} does not undo the entry that it reverses."
