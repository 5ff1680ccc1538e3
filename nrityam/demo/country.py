"""What can become of a question in the hands of one country's three people."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from annotation import access
from annotation.items.drafts import create_item, save_draft
from annotation.items.sending import submit_item, withdraw_item
from annotation.models import Item, Locale, State, User
from nrityam.demo.cast import DANCE
from nrityam.demo.history import History, Story
from nrityam.demo.reviews import decide, person, take
from review.quality import appeals, gold, gold_queue

Fields = dict[str, Any]
RETURNED: Fields = {
    "defects": ["unclear-options"],
    "note": "Demo feedback: could the wrong options be closer to the right one?",
}


@dataclass
class Country:
    history: History
    locale: Locale
    first: User
    # Also a validator.
    second: User
    validator: User


@dataclass
class Question:
    """Each public method is a fate."""

    country: Country
    author: User
    fields: Fields
    item: Item = field(init=False)
    # Where the author marked another option.
    true_key: int | None = None

    def draft(self) -> Story:
        self.item = create_item(self.author, self.country.locale, self.fields)
        yield self.country.history.between(5, 25, "minutes")

    def waiting(self) -> Story:
        yield from self.draft()
        submit_item(self.author, self.item)

    def withdrawn(self) -> Story:
        yield from self.draft()
        withdraw_item(self.author, self.item)

    def untranslated(self) -> Story:
        self.fields |= {"question": "", "options": []}
        yield from self.waiting()

    def approved(self) -> Story:
        yield from self.waiting()
        yield from self._review()

    def missed(self) -> Story:
        yield from self.waiting()
        yield from self._review(answer=self._wrong_option(), note="Demo note: the source proves me wrong.")

    def returned(self) -> Story:
        yield from self.waiting()
        yield from self._review("revise", **RETURNED)

    def mended(self) -> Story:
        wording = {name: self.fields[name] for name in ("question", "question_en")}
        self.fields |= {"question_en": wording["question_en"].replace("?", ", please?")}
        yield from self.waiting()
        yield from self._review(
            "revise", defects=["unclear-question"], note="Demo feedback: a word too many."
        )
        yield self.country.history.between(3, 20, "hours")
        submit_item(self.author, save_draft(self.author, self.item, wording))
        yield from self._review()

    def appealed(self) -> Story:
        yield from self.waiting()
        yield from self._review("reject", note="Demo feedback: rejected only to show an appeal.")
        yield self.country.history.between(3, 20, "hours")
        appeals.appeal_item(self.author, self.item, "Demo appeal: the source supports this question.")

    def rejected(self) -> Story:
        yield from self.waiting()
        yield from self._review("reject", note="Demo feedback: rejected only to show a rejection.")

    def adjudicated(self) -> Story:
        yield from self.waiting()
        yield from self._review_by(self.country.validator, "approve")
        yield from self._review_by(self.country.second, "revise", **RETURNED)
        yield self.country.history.between(3, 9, "hours")
        claim = take(person(DANCE.analyst), self.item, "adjudication")
        yield from decide(self.country.history, claim, note="Demo ruling: the options are fair.")

    def miskeyed(self) -> Story:
        """Its validator makes its author's mistake, which is left for the audit to find."""
        self.true_key = self.fields["answer_index"]
        self.fields |= {"answer_index": self._wrong_option()}
        yield from self.approved()

    def gold(self, *planted: Any) -> Story:
        yield from self.waiting()
        yield self.country.history.between(1, 3, "hours")
        gold.make_gold(person(DANCE.analyst), self.item, *planted)
        yield self.country.history.between(3, 30, "hours")
        copy = gold_queue.copy_for(access.get_member(self.country.validator, self.item.project_id))
        assert copy
        verdict: Fields = {"decision": "revise", "defects": planted[:1]} if planted else {}
        answer = self.fields["answer_index"]
        yield from decide(self.country.history, take(self.country.validator, copy), answer=answer, **verdict)

    def gold_with_a_defect(self) -> Story:
        return self.gold("wrong-key", {"answer_index": self._wrong_option()})

    def _review(self, decision: str = "approve", **verdict: Any) -> Story:
        """In the first week, every question needs a second verdict."""
        for reviewer in (self.country.validator, self.country.second):
            if Item.objects.filter(pk=self.item.pk, state=State.IN_REVIEW).exists():
                yield from self._review_by(reviewer, decision, **verdict)

    def _review_by(self, reviewer: User, decision: str, **verdict: Any) -> Story:
        yield self.country.history.between(2, 18, "hours")
        yield from decide(self.country.history, take(reviewer, self.item), decision, **verdict)

    def _wrong_option(self) -> int:
        return int(self.fields["answer_index"] + 1) % len(self.fields["options"])


Fate = Callable[[Question], Story]
