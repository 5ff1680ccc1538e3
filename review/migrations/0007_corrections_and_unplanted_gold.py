from typing import Any

from django.db import migrations


def restore_corrected_difficulties(apps: Any, schema_editor: Any) -> None:
    """0.1.0 applied a correction only if its own round approved. An approved item has been paid, and stays."""
    Item, Verdict = map(apps.get_model, ("annotation.Item", "review.Verdict"))
    corrections = Verdict.objects.exclude(difficulty="").exclude(claim__revision__item__state="approved")
    columns = ("difficulty", *(f"claim__revision__{name}" for name in ("item", "tags", "item__tags")))
    for difficulty, item, then, now in list(corrections.order_by("pk").values_list(*columns)):
        if then.get("difficulty") == now.get("difficulty"):
            Item.objects.filter(pk=item).update(confirmed_difficulty=difficulty)


def retire_unplanted_gold(apps: Any, schema_editor: Any) -> None:
    """0.1.0 took a change of line ends for a planted defect, and marked validators wrong for approving."""
    Gold = apps.get_model("review.Gold")
    for gold in list(Gold.objects.filter(retired=False).exclude(defect="").select_related("item__draft")):
        stored = {**gold.item.draft.text, "answer_index": gold.item.draft.answer_index}
        if all(_unix_lines(value) == _unix_lines(stored.get(name)) for name, value in gold.planted.items()):
            Gold.objects.filter(pk=gold.pk).update(retired=True)


def _unix_lines(value: Any) -> Any:
    if isinstance(value, list):
        return [_unix_lines(text) for text in value]
    return value.replace("\r\n", "\n").replace("\r", "\n") if isinstance(value, str) else value


class Migration(migrations.Migration):
    dependencies = [("review", "0006_standing_disputes")]

    operations = [
        migrations.RunPython(restore_corrected_difficulties, migrations.RunPython.noop),
        migrations.RunPython(retire_unplanted_gold, migrations.RunPython.noop),
    ]
