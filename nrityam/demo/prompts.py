"""The second demo's open prompts, each taken to its state by the real rules."""

import io
import tomllib
from importlib.resources import files
from typing import Any

from annotation.core.records import MACHINE_TRANSLATION
from annotation.items.drafts import create_item
from annotation.items.sending import submit_item
from annotation.jobs.running import Watcher
from annotation.models import Locale, Project, State, User
from annotation.sources.collecting import add_source
from nrityam.demo.cast import PROMPTS
from nrityam.demo.objects import draw_object
from review.reviewing.checklist import Confirmation
from review.reviewing.claims import claim_next
from review.reviewing.verdicts import record_verdict

DETAILS = {"kind": "other", "licence": "CC0-1.0", "credit": "Drawn by the demo"}
VERDICTS: dict[str, dict[str, Any]] = {
    State.APPROVED: {"decision": "approve"},
    State.CHANGES_REQUESTED: {
        "decision": "revise",
        "defects": ["wrong-norm"],
        "note": "Demo feedback: say who keeps this custom, and why.",
    },
}


def add_prompts(admin: User, project: Project, watch: Watcher) -> None:
    entries = tomllib.loads((files(__package__) / "content" / "prompts.toml").read_text("utf-8"))["prompts"]
    locales = {locale.code: locale for locale in project.locales.all()}
    for done, entry in enumerate(entries, 1):
        _add(locales[entry.pop("locale")], **entry)
        watch(done, len(entries))


def _add(locale: Locale, state: str, picture: str, **fields: str) -> None:
    author, validator = (
        User.objects.get(username=PROMPTS.local_name(locale, part)) for part in ("annotator-1", "validator")
    )
    source = add_source(author, locale, image=io.BytesIO(draw_object(picture)), **DETAILS)
    # No person translated these.
    origins = {"origin": MACHINE_TRANSLATION} if {"prompt", "prompt_en"} <= fields.keys() else {}
    item = create_item(author, locale, {**fields, **origins, "source": source})
    if state != State.DRAFT:
        submit_item(author, item)
    if state in VERDICTS:
        claim = claim_next(validator, locale.project_id)
        assert claim
        record_verdict(validator, claim, confirmed=Confirmation.values, **VERDICTS[state])
