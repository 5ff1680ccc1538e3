"""The second demo's open prompts, each taken to its state by the real rules."""

import io
from typing import Any

from annotation.core.records import MACHINE_TRANSLATION
from annotation.items.drafts import create_item
from annotation.items.sending import submit_item
from annotation.models import Locale, Project, State, User
from annotation.projects import configuration
from annotation.sources.collecting import add_source
from nrityam.demo.cast import PROMPTS
from nrityam.demo.history import History, Story
from nrityam.demo.objects import draw_object
from nrityam.demo.release import add_release
from nrityam.demo.reviews import decide, person, take
from nrityam.demo.work import read_content
from review.reviewing.checklist import Confirmation

DETAILS = {"kind": "other", "licence": "CC0-1.0", "credit": "Drawn by the demo"}
VERDICTS: dict[str, dict[str, Any]] = {
    State.APPROVED: {"decision": "approve"},
    State.CHANGES_REQUESTED: {
        "decision": "revise",
        "defects": ["wrong-norm"],
        "note": "Demo feedback: say who keeps this custom, and why.",
    },
}


def add_prompts(admin: User, project: Project, history: History) -> None:
    entries = read_content("prompts")["prompts"]
    locales = {locale.code: locale for locale in project.locales.all()}
    for code, locale in locales.items():
        targets = {"text_target": 0, "image_target": 1 + sum(entry["locale"] == code for entry in entries)}
        configuration.save_row(admin, project, configuration.LOCALES, targets, locale)
    for at, entry in enumerate(entries):
        history.begin(5 + 2 * at, _write(history, locales[entry.pop("locale")], **entry))
    add_release(admin, project, history)


def _write(history: History, locale: Locale, state: str, picture: str, **fields: str) -> Story:
    author, validator = (person(PROMPTS.local_name(locale, part)) for part in ("annotator-1", "validator"))
    source = add_source(author, locale, image=io.BytesIO(draw_object(picture)), **DETAILS)
    # No person translated these.
    origins = {"origin": MACHINE_TRANSLATION} if {"prompt", "prompt_en"} <= fields.keys() else {}
    item = create_item(author, locale, {**fields, **origins, "source": source})
    yield history.between(5, 25, "minutes")
    if state != State.DRAFT:
        submit_item(author, item)
    if state in VERDICTS:
        yield history.between(2, 30, "hours")
        yield from decide(history, take(validator, item), confirmed=Confirmation.values, **VERDICTS[state])
