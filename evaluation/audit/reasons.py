"""Why the ranking doubts an item."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext_lazy as _

from evaluation.audit.core.ranking import Doubt
from evaluation.audit.core.signals import VARIANT_OF, Reason, Votes, backing
from evaluation.audit.evidence import Evidence

# These become a note that validators read, so none names an option.
REASONS = {
    Reason.AGREED_WRONG: _("Models agree on another option"),
    Reason.LANGUAGE_FLIP: _("Models are right in one language only"),
    Reason.SOLVED_WITHOUT_QUESTION: _("Models are right without the question"),
    Reason.SOLVED_WITHOUT_IMAGE: _("Models are right without the image"),
    Reason.CHECK_FINDING: _("An automatic check warns of it"),
}


@dataclass(frozen=True, slots=True)
class Signal:
    """`models`, out of the `asked` that have a say, did this. For a flip, `language` is where they fail."""

    reason: Reason
    language: str
    models: tuple[str, ...]
    asked: int
    # The wrong option that they agree on.
    option: int | None = None


def signals_of(evidence: Evidence, doubt: Doubt, votes: Mapping[str, Votes], item: int) -> list[Signal]:
    """The item's reasons that come from models, strongest first, for each language that shows them."""
    signals, voters, found = evidence.ranking.signals, evidence.voters, []
    backed = backing(evidence.keys, signals, votes)
    for reason in (reason for reason in doubt.reasons(item) if reason in backed):
        heard, own = votes[VARIANT_OF[reason]], backed[reason]
        option = int(signals.rival[item]) if reason == Reason.AGREED_WRONG else None
        for language in np.unique(own.language[own.item == item]):
            models = own.model[(own.item == item) & (own.language == language)]
            asked = signals.has_say[heard.model[(heard.item == item) & (heard.language == language)]].sum()
            labels = tuple(sorted(voters.labels[model] for model in models))
            found.append(Signal(reason, voters.languages[language], labels, int(asked), option))
    return found
