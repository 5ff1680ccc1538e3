from typing import Any

from django.db import migrations
from django.db.models import CharField, Exists, OuterRef, Subquery
from django.db.models.functions import Cast


def mark_disputed_items(apps: Any, schema_editor: Any) -> None:
    """Every appeal or disagreement of an item's last round that no analyst decided, even if it was recalled."""
    Item, Dispute, Claim = map(apps.get_model, ("annotation.Item", "review.Dispute", "review.Claim"))
    adjudicated = Claim.objects.filter(
        revision__item=OuterRef("pk"),
        stage="adjudication",
        subject=Cast(OuterRef("round"), CharField()),
        status="done",
    )
    raised = Dispute.objects.filter(item=OuterRef("pk"), round=OuterRef("round"))
    Item.objects.filter(Exists(raised), ~Exists(adjudicated)).exclude(state="approved").update(disputed=True)


def move_flags_from_gold_copies(apps: Any, schema_editor: Any) -> None:
    Item, Flag = map(apps.get_model, ("annotation.Item", "review.Flag"))
    original = Item.objects.filter(pk=OuterRef("item")).values("copy_of")
    Flag.objects.filter(item__copy_of__isnull=False).update(item=Subquery(original))


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0005_disputed_items"),
        ("review", "0005_checkable_samples"),
    ]

    operations = [
        migrations.RunPython(mark_disputed_items, migrations.RunPython.noop),
        migrations.RunPython(move_flags_from_gold_copies, migrations.RunPython.noop),
    ]
