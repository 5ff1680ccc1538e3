"""Asking for a translation, and reading the reply. No prompt holds a key, an explanation or a source."""

import json
from collections.abc import Sequence
from typing import Any

from annotation.checks import AgreedTerm, terms_in
from annotation.core.countries import language_name
from annotation.core.kinds import Kind
from annotation.core.records import Record, Wording
from annotation.machine_drafts.outcomes import NoDraft
from evaluation.protocol.json_replies import objects_in, without_wrapping
from evaluation.providers import Prompt, Reply

# A token is seldom less than a byte, and the same words take up to twice the bytes in another script.
TOKENS_PER_BYTE, SPARE_TOKENS, MOST_TOKENS = 2, 256, 4096
LONGEST_REPLY = 40_000


def prompt_for(original: Record, language: str, glossary: Sequence[AgreedTerm]) -> Prompt:
    kind, sources = original.kind, original.sides()
    terms = [f"{each.term} = {each.preferred}" for each in terms_in(original, glossary)]
    texts = [json.dumps(_fields(kind, side.wording), ensure_ascii=False) for side in sources]
    lines = [
        f"Translate this {kind.noun} into {language_name(language)} ({language}).",
        "Keep the meaning, the names and the numbers. Do not answer it, and add no hint or comment.",
    ]
    if options := sources[0].wording.options:
        lines.append(f"Keep all {len(options)} options, in the same order.")
    if terms:
        lines += ["", "Use these agreed translations:", *terms]
    for side, text in zip(sources, texts, strict=True):
        lines += ["", f"In {language_name(side.language)}:", text]
    lines += ["", f"Reply with one JSON object that has the same fields, in {language_name(language)}."]
    room = SPARE_TOKENS + TOKENS_PER_BYTE * max(len(text.encode()) for text in texts)
    return Prompt("\n".join(lines), max_tokens=min(room, MOST_TOKENS))


def read_draft(original: Record, reply: Reply) -> Wording | NoDraft:
    kind, sources = original.kind, original.sides()
    if reply.refused or reply.truncated or reply.error:
        return NoDraft.REFUSED if reply.refused else NoDraft.CUT_OFF if reply.truncated else NoDraft.ERROR
    objects = objects_in(without_wrapping(reply.text)) if len(reply.text) <= LONGEST_REPLY else ()
    found = [wording for data, _source in objects if (wording := _wording(kind, data))]
    # A model may repeat the original before it translates.
    given = [_wording(kind, _fields(kind, side.wording)) for side in sources]
    found = [each for each in found if each not in given] or found[:1]
    return found[0] if found and all(each == found[0] for each in found) else NoDraft.UNREADABLE


def _fields(kind: Kind, wording: Wording) -> dict[str, Any]:
    texts = {text.name: getattr(wording, text.attribute) for text in kind.required_texts}
    return texts | ({"options": wording.options} if wording.options else {})


def _wording(kind: Kind, data: dict[str, Any]) -> Wording | None:
    texts = {text.attribute: data.get(text.name, "") for text in kind.required_texts}
    options = data.get("options", []) if kind.has_key else []
    # A year may come back as a number. A fraction would have lost its zeros, so it is not taken.
    if not isinstance(options, list) or any(
        type(each) not in (str, int) for each in (*texts.values(), *options)
    ):
        return None
    stripped: dict[str, Any] = {name: str(text).strip() for name, text in texts.items()}
    return Wording(options=[str(option).strip() for option in options], **stripped)
