"""Filling a project with marked-up text, and finding where it became markup."""

from html.parser import HTMLParser

from django.apps import apps
from django.db import models

from annotation.models.base import redact

# HTML in text and in attributes, Markdown, TeX and mathematics. No address here is ever fetched.
MARK = "</title></textarea>'\" x-attr=1 ><x-tag> [x](javascript:x) \\input{x} $x$"
# The columns and JSON keys that hold people's own words.
WORDS = {
    *("name", "label", "help", "example", "text", "note", "reason", "description", "reference", "evidence"),
    *("question", "options", "explanation", "prompt", "norm", "good_reply", "reply", "response", "message"),
    *("passage", "licence", "credit", "english", "native", "continent", "workshop", "training"),
    *("file", "sheet", "host"),
}
# Names that are part of an address, or that only the operator gives.
NOT_WORDS = {"Release.name", "ModelEndpoint.name", "ModelEndpoint.options", "Run.options"}
OURS = ("annotation", "review", "exports", "evaluation")


def mark_everything():
    for model in (model for app in OURS for model in apps.get_app_config(app).get_models()):
        kinds = (models.CharField, models.TextField, models.JSONField)
        fields = [
            field
            for field in model._meta.concrete_fields
            if isinstance(field, kinds)
            and not field.choices
            and f"{model.__name__}.{field.name}" not in NOT_WORDS
        ]
        for row in model._base_manager.all() if fields else ():
            stored = {field: getattr(row, field.name) for field in fields}
            changed = {f.name: new for f, old in stored.items() if (new := _for_column(f, old)) != old}
            if changed:
                redact(model._base_manager.filter(pk=row.pk), **changed)


def _for_column(field, value):
    if isinstance(field, models.JSONField):
        return _marked(value, field.name if isinstance(value, list) else "")
    return _marked(value, field.name)[: field.max_length] if value is not None else None


def _marked(value, name):
    if isinstance(value, dict):
        return {key: _marked(inner, key.removesuffix("_en")) for key, inner in value.items()}
    if isinstance(value, list):
        return [_marked(inner, name) for inner in value]
    return f"{value[:8]}{MARK}" if isinstance(value, str) and name in WORDS and MARK not in value else value


class Page(HTMLParser):
    """`faults` is what ran away, `loads` what a browser would fetch or post to unasked, `text` what shows."""

    def __init__(self, html):
        super().__init__()
        self.faults, self.loads, self.text = [], [], ""
        self.feed(html)
        if "<x-tag" in html:
            self.faults.append(html[max(0, html.index("<x-tag") - 120) :][:130])
        if "&lt;x-tag" in self.text:
            self.faults.append("escaped twice")

    def handle_starttag(self, tag, attrs):
        values = {name: value or "" for name, value in attrs}
        self.faults += [f"<{tag} {name}>" for name in values if name.startswith(("x-attr", "on", "style"))]
        if values.get("href", "").strip().lower().startswith(("javascript:", "data:", "vbscript:")):
            self.faults.append(values["href"])
        if tag == "style" or (
            tag == "script" and "src" not in values and "json" not in values.get("type", "")
        ):
            self.faults.append(f"inline {tag}")
        fetched = ("src", "action", "hx-get", "hx-post", *(["href"] if tag == "link" else []))
        self.loads += [values[name] for name in fetched if name in values]

    def handle_data(self, data):
        self.text += data
