"""Releases with models' answers, for audits. The text is model-written."""

from evaluation.models import Prediction
from evaluation.runs.scope import Scope, pinned
from evaluation.runs.starting import create_run


def answer(release, name, wrong=lambda record, language: False):
    """A model that knows every key, but takes the last option where `wrong` says so."""
    asked = [(pin, side.language) for pin in pinned(release) for side in pin.record.sides()]
    run = create_run(
        release.created_by, release, name, Scope(), spec=f"openai:{name}", state="done", done=len(asked)
    )
    rows = []
    for (pin, _position, record), language in asked:
        last = next(at for at, text in enumerate(record.sides()[-1].wording.options) if text in LAST)
        option = last if wrong(record, language) else record.answer_index
        facts = {"option": option, "correct": option == record.answer_index, "outcome": "answered"}
        rows.append(Prediction(run=run, pin_id=pin, language=language, variant="plain", round=1, **facts))
    Prediction.objects.bulk_create(rows)


LAST = ("Damaru", "உடுக்கை", "دامارو")
