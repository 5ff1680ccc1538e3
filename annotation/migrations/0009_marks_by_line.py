from typing import Any

from django.db import migrations


def lines_of(text: dict[str, Any], suffix: str) -> dict[str, str]:
    """By the name of each line, in the order in which the earlier form listed them."""
    if f"prompt{suffix}" in text:
        return {name: text.get(name + suffix) or "" for name in ("prompt", "norm", "good_reply")}
    options = {f"options.{at}": option for at, option in enumerate(text.get(f"options{suffix}") or [])}
    return {"question": text.get(f"question{suffix}") or "", **options}


def by_line(draft: Any) -> dict[str, Any]:
    """The earlier form was {"last": the edited side, "before": all its lines before the edit}."""
    edited, before = draft.alignment["last"], draft.alignment["before"]
    lines, other = lines_of(draft.text, edited), lines_of(draft.text, "" if edited else "_en")
    # An option that has only moved is no change, and its old text is not that of another.
    gone = [text for text in before[1:] if text not in lines.values()]
    state = {}
    for (name, now), was in zip(lines.items(), before, strict=False):
        if name.startswith("options"):
            was = now if now in before[1:] or not gone else gone.pop(0)
        if was.split() != now.split() and other.get(name):
            state[name] = {"agreed": [other[name], was] if edited else [was, other[name]]}
    return state


def field_of(name: str, suffix: str) -> str:
    stem, dot, position = name.partition(".")
    return stem + suffix + dot + position


def mark_by_line(apps: Any, schema_editor: Any) -> None:
    drafts = apps.get_model("annotation", "Draft").objects
    for pk in list(drafts.filter(alignment__has_key="before").values_list("pk", flat=True)):
        draft = drafts.get(pk=pk)
        marked = "" if draft.alignment["last"] else "_en"
        draft.alignment = by_line(draft)
        findings = []
        for finding in draft.findings:
            if finding["code"] == "needs-a-look":
                findings += [{**finding, "field": field_of(name, marked)} for name in draft.alignment]
            else:
                findings.append(finding)
        draft.findings = findings
        draft.save(update_fields=["alignment", "findings"])


class Migration(migrations.Migration):
    dependencies = [("annotation", "0008_search_and_duplicates")]

    operations = [migrations.RunPython(mark_by_line, migrations.RunPython.noop)]
