"""Collecting the messages that a catalogue must hold."""

import ast
import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from babel.messages import Catalog
from django.conf import settings
from django.utils.translation import templatize

from annotation.models.versions import PRESET
from nrityam import presets
from nrityam.cli import OWN_APPS
from nrityam.localisation.english import stays_english

# What each marking function takes first: a context, a message, a plural.
MARKERS = {
    **dict.fromkeys(("_", "gettext", "gettext_lazy", "gettext_noop"), ("message",)),
    **dict.fromkeys(("ngettext", "ngettext_lazy"), ("message", "plural")),
    **dict.fromkeys(("pgettext", "pgettext_lazy"), ("context", "message")),
    **dict.fromkeys(("npgettext", "npgettext_lazy"), ("context", "message", "plural")),
}
_STRING = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
CALL = re.compile(rf"(?:_|n?p?gettext)\({_STRING}(?:, {_STRING})*(?:, count)?\)")


def template() -> Catalog:
    """Every message outside what stays English, in the order of the files, with the translators' notes."""
    catalogue = Catalog()
    for file, marked in (*_in_code(), *_in_templates()):
        words = (marked["message"], marked["plural"]) if "plural" in marked else marked["message"]
        catalogue.add(words, locations=[(file, 0)], context=marked.get("context"))
    for text, note in presets.translatable():
        catalogue.add(text, auto_comments=[note], context=PRESET)
    for words, note in notes().items():
        if message := catalogue.get(words):
            message.auto_comments = [note]
    return catalogue


def notes() -> dict[str, str]:
    return tomllib.loads(files(__package__).joinpath("notes.toml").read_text(encoding="utf-8"))


def _in_code() -> Iterator[tuple[str, dict[str, str]]]:
    root = settings.PACKAGE_DIR.parent
    for path in (path for app in reversed(OWN_APPS) for path in sorted((root / app).rglob("*.py"))):
        file, source = path.relative_to(root).as_posix(), path.read_text(encoding="utf-8")
        for statement in ast.parse(source).body if "gettext" in source else []:
            if not stays_english(file, _name(statement)):
                yield from ((file, marked) for marked in _marked(statement))


def _in_templates() -> Iterator[tuple[str, dict[str, str]]]:
    root: Path = settings.PAGES_DIR
    for path in sorted((root / "templates").rglob("*.*")):
        file = path.relative_to(root).as_posix()
        if not stays_english(file):
            # Django writes each message as a call, and blots out the rest.
            calls = CALL.findall(templatize(path.read_text(encoding="utf-8")))
            yield from ((file, marked) for call in calls for marked in _marked(ast.parse(call)))


def _name(statement: ast.stmt) -> str:
    if isinstance(statement, ast.Assign):
        return ast.unparse(statement.targets[0])
    if isinstance(statement, ast.AnnAssign):
        return ast.unparse(statement.target)
    return getattr(statement, "name", "")


def _marked(code: ast.AST) -> Iterator[dict[str, str]]:
    calls = [node for node in ast.walk(code) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        parts = MARKERS.get(getattr(call.func, "id", ""), ())
        texts = [str(each.value) for each in call.args[: len(parts)] if isinstance(each, ast.Constant)]
        if parts and len(texts) == len(parts):
            yield dict(zip(parts, texts, strict=True))
