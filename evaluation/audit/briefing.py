"""What an auditor is told after their blind answer: the models' votes, and why the item is doubted."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from annotation.core.formatting import language_label
from annotation.core.records import LETTERS
from annotation.models import Item
from annotation.projects.terms import Vocabulary
from evaluation.audit.core.ranking import BadGroup
from evaluation.audit.core.signals import Reason, Votes
from evaluation.audit.evidence import COLUMN, TAG, Evidence, stored_evidence
from evaluation.audit.models import audit_id
from evaluation.audit.ordering import doubt_after_verdicts
from evaluation.audit.reasons import REASONS, Signal, signals_of
from evaluation.audit.votes import read_votes
from evaluation.protocol import PLAIN
from exports.models import ReleaseItem
from review.models import Claim


def briefing(claim: Claim, item: Item) -> dict[str, Any]:
    pin = ReleaseItem.objects.defer("line").get(release__audit=audit_id(claim.subject), item=item)
    evidence = stored_evidence(pin.release_id)
    if (index := evidence.index.get(pin.pk)) is None:
        return {"votes": [], "reasons": []}
    # Without this item's verdicts, so that its reviews stay independent.
    doubt = doubt_after_verdicts(pin.release_id, evidence, without=pin.pk)
    votes = read_votes(evidence.voters, evidence.pins, [pin.pk])
    reasons = [_signal_in_words(each) for each in signals_of(evidence, doubt, votes, index)]
    if Reason.CHECK_FINDING in doubt.reasons(index):
        reasons.append(f"{REASONS[Reason.CHECK_FINDING]}.")
    vocabulary = Vocabulary(item.project_id)
    reasons += [_group_in_words(each, item, vocabulary) for each in doubt.bad_groups(index)]
    tallies = _tallies(evidence, votes[PLAIN], pin, claim) if claim.has_options else ()
    return {"votes": list(tallies), "reasons": reasons}


def _tallies(evidence: Evidence, votes: Votes, pin: ReleaseItem, claim: Claim) -> Iterator[dict[str, Any]]:
    """By language. `letter` is as on the verdict's screen, and `choice` as in the blind answer."""
    voters, has_say = evidence.voters, evidence.ranking.signals.has_say
    for language in sorted(set(votes.language.tolist()), key=voters.languages.__getitem__):
        own = votes.language == language
        options = []
        for position in range(len(claim.order)):
            models = votes.model[own & (votes.option == pin.option_order.index(str(position)))]
            options.append(
                {
                    "letter": LETTERS[position],
                    "choice": claim.order.index(position),
                    "is_key": position == claim.revision.answer_index,
                    "models": sorted(voters.labels[model] for model in models),
                }
            )
        ignored = sorted(voters.labels[model] for model in votes.model[own] if not has_say[model])
        yield {
            "language": voters.languages[language],
            "asked": int(own.sum()),
            "options": options,
            "near_chance": ignored,
        }


def _signal_in_words(signal: Signal) -> str:
    words = _("%(reason)s: %(n)d of %(asked)d, in %(language)s.")
    if signal.reason == Reason.LANGUAGE_FLIP:
        words = _("%(reason)s: %(n)d of %(asked)d are wrong in %(language)s.")
    counts = {"n": len(signal.models), "asked": signal.asked}
    return words % {"reason": REASONS[signal.reason], "language": language_label(signal.language), **counts}


def _group_in_words(group: BadGroup, item: Item, vocabulary: Vocabulary) -> str:
    if group.axis.startswith(TAG):
        others = _("questions tagged “%s”") % vocabulary.label(group.axis.removeprefix(TAG), group.value)
    elif group.axis.startswith(COLUMN):
        others = _("questions with the same “%s”") % group.axis.removeprefix(COLUMN)
    else:
        others = {
            "author": _("questions by its author"),
            "source": _("questions from its source"),
            "import": _("questions of its import"),
            "locale": _("questions of %s") % item.locale,
        }[group.axis]
    if not group.defects:
        return _("Models often agree against the keys of %(others)s.") % {"others": others}
    words = _("Among %(others)s, reviewers have found defects in %(defects)d of %(reviewed)d.")
    return words % {"others": others, "defects": group.defects, "reviewed": group.reviewed}
