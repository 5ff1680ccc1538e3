"""A translator's day: taking, writing, sending, mending and being paid. The text is model-written."""

from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from annotation.access import get_member
from annotation.core.errors import Conflict
from annotation.items.drafts import save_draft
from annotation.items.sending import reopen_item, submit_item
from annotation.items.translation import take_translation, waiting
from annotation.models import Draft, Item, Phase, State
from annotation.people.offboarding import anonymise
from annotation.projects import configuration
from review.models import LedgerEntry
from tests.translating import WORDS, member, translation
from tests.world import PromptWorld, picture, question, together

TAMIL = {"question": WORDS["ta"][0] + " (1)", "options": WORDS["ta"][1]}


class Desk:
    """One approved question, asked for in Tamil."""

    def __init__(self, world, **changes):
        self.world, self.tamil = world, world.add_locale("LK", "ta")
        self.original = world.approved(**changes)
        self.item = translation(world, self.original, self.tamil, State.IN_TRANSLATION)
        self.first, self.validator = (member(world, self.tamil, role) for role in ("annotator", "validator"))
        self.second = world.person("second", ["annotator"], self.tamil)
        self.url = f"/api/items/{self.item.public_id}/"
        self.editor = f"/p/{world.slug}/write/{self.item.public_id}/"

    def take(self, user=None):
        return self.world.api(user or self.first).post(f"/api/projects/{self.world.slug}/translations/")

    def write(self, changes, user=None):
        return self.world.api(user or self.first).patch(self.url, changes, format="json")

    def do(self, action, user=None, **body):
        return self.world.api(user or self.first).post(f"{self.url}{action}/", body, format="json")

    def send(self, user=None, **changes):
        assert self.take(user).json()["id"] == self.item.public_id
        assert self.write(TAMIL | changes, user).status_code == 200
        sent = self.do("submit", user)
        assert sent.status_code == 200, sent.json()
        return sent.json()

    def review(self, decision="approve"):
        defects = {} if decision == "approve" else {"defects": ["bad-translation"]}
        return self.world.review(decision, self.validator, **defects)

    def change_original(self, **changes):
        world = self.world
        reopen_item(world.admin, self.original, "Say it more exactly.")
        submit_item(world.annotator, save_draft(world.annotator, self.original, changes))
        world.review()

    def paid(self):
        entries = LedgerEntry.objects.filter(item=self.item).exclude(activity="validation")
        return sorted(entries.values_list("user", "activity", "amount"))


@pytest.fixture
def desk(world):
    return Desk(world)


def leave_idle():
    long_ago = timezone.now() - timedelta(days=3)
    Draft.objects.update(saved_at=long_ago)
    Item.objects.update(state_since=long_ago)


REWORDED = {
    "question": "कथक नर्तक नाचते समय पैरों में क्या बाँधते हैं? (1)",
    "question_en": "What do Kathak dancers tie to their ankles on stage? (1)",
}


def test_a_translation_is_taken_written_sent_and_paid_on_approval(desk):
    taken = desk.take().json()
    assert (taken["original_id"], taken["question"]) == (desk.original.public_id, None)
    assert taken["original"]["options"] == question()["options"]
    assert taken["original"]["options_en"] == question()["options_en"]
    assert desk.take(desk.second).status_code == 204
    sent = desk.send()
    assert (sent["state"], sent["author"], sent["origin"]) == (
        "in_review",
        "dance-lk-ta-annotator",
        "human_translation",
    )
    assert (sent["country"], sent["answer"], sent["question_en"]) == ("IN", "B", None)
    assert desk.paid() == []
    desk.review()
    assert desk.paid() == [(desk.first.pk, "translation", 15)]


@pytest.mark.parametrize(
    "changes",
    [
        {"answer": "A"},
        {"question_en": "Which?"},
        {"dance": "Odissi"},
        {"source_id": None},
        {"evidence": "Kathak"},
    ],
)
def test_only_the_wording_can_change_even_for_an_admin(world, changes):
    desk = Desk(world, source=world.source())
    desk.take()
    for user in (desk.first, world.admin):
        assert desk.write(TAMIL | changes, user).status_code == 403
    assert Draft.objects.get(item=desk.item).language_count == 0


def test_the_whole_record_may_come_back_with_the_words_filled_in(world):
    desk = Desk(world, source=world.source(), evidence="ghungroo")
    assert desk.write(desk.take().json() | TAMIL).json()["options"] == TAMIL["options"]
    assert desk.write({"origin": "original"}).status_code == 400


@pytest.mark.parametrize("changes", [{}, {**TAMIL, "options": TAMIL["options"][:3]}, {"question": "எது?"}])
def test_an_unfinished_translation_is_not_sent(desk, changes):
    desk.take()
    desk.write(changes)
    assert desk.do("submit").status_code == 400
    assert Item.objects.get(pk=desk.item.pk).state == State.IN_TRANSLATION


def test_the_translator_sees_the_original_s_picture(world):
    desk = Desk(world, source=world.source(image=picture()))
    browser, url = world.browser(desk.first), desk.take().json()["image_url"]
    assert url.replace("original", "medium") in browser.get(desk.editor).text
    assert browser.get(url).status_code == 200


def test_two_glossaries_join_through_english(desk):
    for locale, native in ((desk.world.india, "घुँघरू"), (desk.tamil, "கெச்சை")):
        desk.world.save(configuration.GLOSSARY, locale=locale, english="ankle bells", native=native)
    desk.take()
    assert [(f["code"], f["field"]) for f in desk.write(TAMIL).json()["findings"]] == [
        ("glossary", "options.1")
    ]
    offered = desk.world.api(desk.first).get(f"{desk.url}suggestions/").json()["glossary"]
    assert offered == [{"language": "hi", "term": "घुँघरू", "agreed": "கெச்சை", "note": ""}]


def test_one_that_is_given_back_or_left_goes_to_the_next_person_who_alone_is_paid(desk):
    desk.take()
    desk.write({"question": "கதக்"})
    desk.do("give-back")
    assert desk.take(desk.second).json()["question"] == "கதக்"
    assert desk.write(TAMIL).status_code == desk.do("submit").status_code == 403
    leave_idle()
    desk.send()
    desk.review()
    assert desk.paid() == [(desk.first.pk, "translation", 15)]


def test_a_translator_can_take_their_work_back_but_cannot_withdraw_it(desk):
    desk.send()
    assert desk.do("withdraw").status_code == 403
    assert desk.do("recall").json()["state"] == "in_translation"
    assert desk.take(desk.second).status_code == 204
    assert desk.do("submit").json()["state"] == "in_review"


def test_what_an_admin_sends_is_paid_to_the_translator_who_held_it(desk):
    desk.take()
    desk.write(TAMIL)
    desk.do("submit", desk.world.admin)
    desk.review()
    assert desk.paid() == [(desk.first.pk, "translation", 15)]


def test_a_returned_translation_is_its_translator_s_to_mend_and_is_paid_once(desk):
    desk.send()
    desk.review("revise")
    assert desk.take(desk.second).status_code == 204
    assert desk.do("submit").status_code == 409
    assert "Translation is not faithful" in desk.world.browser(desk.first).get(desk.editor).text
    desk.write({"question": "கதக் கலைஞர்கள் கணுக்காலில் எதைக் கட்டுவார்கள்? (1)"})
    desk.do("submit")
    desk.review()
    assert desk.paid() == [(desk.first.pk, "translation", 15)]


@pytest.mark.parametrize("how", ["given back", "left"])
def test_a_returned_translation_can_pass_on_but_not_unchanged(desk, how):
    desk.send()
    desk.review("revise")
    desk.do("give-back") if how == "given back" else leave_idle()
    assert desk.take(desk.second).status_code == 200
    assert "Translation is not faithful" in desk.world.browser(desk.second).get(desk.editor).text
    assert desk.do("submit", desk.second).status_code == 409
    assert desk.send(desk.second, question="கதக் கலைஞர்கள் எதைக் கட்டுவார்கள்? (1)")["author"] == "dance-second"
    desk.review()
    assert [user for user, *_ in desk.paid()] == [desk.first.pk, desk.second.pk]


def test_a_stale_translation_shows_the_change_and_is_confirmed_for_no_second_fee(desk):
    desk.send()
    desk.review()
    desk.change_original(**REWORDED)
    changes = desk.take().json()["original_changes"]
    assert [(each["language"], each["after"]) for each in changes] == list(
        zip(("hi", "en"), REWORDED.values(), strict=True)
    )
    page = desk.world.browser(desk.first).get(desk.editor).text
    assert "<ins> on stage</ins>" in page
    assert "Confirm: it still fits" in page
    sent = desk.do("submit").json()
    assert (sent["state"], sent["original_changes"]) == ("in_review", [])
    item = desk.review()
    assert (item.state, item.is_stale) == (State.APPROVED, False)
    assert desk.paid() == [(desk.first.pk, "translation", 15)]


def test_a_stale_translation_is_open_to_anyone_after_their_own_unless_it_is_gold(desk):
    world = desk.world
    desk.send()
    desk.review()
    second = translation(world, world.approved(), desk.tamil, by=desk.second)
    Item.objects.filter(pk__in=[desk.item.pk, second.pk]).update(translates=second.revision)
    assert desk.take(desk.second).json()["id"] == second.public_id
    assert list(waiting(get_member(desk.second, world.slug))) == [desk.item]
    Item.objects.filter(pk=desk.item.pk).update(phase=Phase.GOLD)
    assert desk.take().status_code == 204


def test_a_translation_is_not_sent_past_a_change_that_its_translator_has_not_seen(desk):
    desk.take()
    desk.write(TAMIL)
    turned = {name: question()[name][::-1] for name in ("options", "options_en")}
    desk.change_original(**REWORDED, **turned, answer_index=2)
    # Until they go on, what they see and what they write keep the old order.
    assert desk.write(TAMIL).json()["original"]["options"] == question()["options"]
    assert desk.do("submit").status_code == 409
    followed = desk.do("follow").json()
    assert (followed["options"], followed["original"]["options"]) == (
        TAMIL["options"][::-1],
        turned["options"],
    )
    assert followed["original_changes"]
    assert desk.do("submit").json()["answer"] == "C"


def test_sending_from_the_editor_after_the_original_changed_shows_the_change_and_keeps_the_words(desk):
    desk.take()
    version = desk.write({"question": "கதக்"}).json()["version"]
    desk.change_original(**REWORDED)
    typed = {
        "question": TAMIL["question"],
        **{f"options.{at}": text for at, text in enumerate(TAMIL["options"])},
    }
    browser = desk.world.browser(desk.first)
    page = browser.post(desk.editor, {**typed, "version": version, "action": "send"}, follow=True).text
    assert all(text in page for text in ("It was not sent", "<ins> on stage</ins>", *typed.values()))
    assert Item.objects.get(pk=desk.item.pk).state == State.IN_TRANSLATION


def test_a_reported_fault_holds_the_translation_and_frees_its_translator_for_the_next(desk):
    world = desk.world
    other = translation(world, world.approved(), desk.tamil, State.IN_TRANSLATION)
    desk.take()
    desk.write(TAMIL)
    report = {"defects": ["wrong-key"], "note": "It is the third."}
    assert world.browser(desk.first).post(f"/items/{desk.item.public_id}/fault/", report).status_code == 302
    assert desk.do("report-fault", **report).status_code == 200
    assert Item.objects.get(pk=desk.original.pk).state == State.CHANGES_REQUESTED
    assert desk.do("submit").status_code == 409
    assert desk.take().json()["id"] == other.public_id
    leave_idle()
    assert desk.take(desk.second).json()["id"] == other.public_id


def test_a_translation_is_a_debt_once_it_is_sent(desk):
    world = desk.world
    desk.take(desk.second)
    anonymise(world.admin, world.project, desk.second, desk.second.username)
    desk.send()
    with pytest.raises(Conflict, match="1 item in review"):
        anonymise(world.admin, world.project, desk.first, desk.first.username)


def test_simultaneous_translators_get_different_translations(live_world):
    desk = Desk(live_world)
    other = translation(live_world, live_world.approved(), desk.tamil, State.IN_TRANSLATION)
    takers = (desk.first, desk.second)
    taken = together(*(partial(take_translation, user, live_world.project.pk) for user in takers))
    assert set(taken) == {desk.item, other}


def test_a_prompt_is_translated_into_english_with_its_norm_and_its_reply(db):
    world = PromptWorld()
    english = world.add_locale("GB", "en")
    item = translation(world, world.approved(), english, State.IN_TRANSLATION)
    user = member(world, english, "annotator")
    world.api(user).post(f"/api/projects/{world.slug}/translations/")
    browser, url = world.browser(user), f"/p/{world.slug}/write/{item.public_id}/"
    assert "चमड़े की चीज़ें" in browser.get(url).text
    typed = {"prompt": "May I give my host this? (1)", "norm": "Leather is no fit gift.", "action": "send"}
    assert browser.post(url, {**typed, "version": 1}).status_code == 400
    assert browser.post(url, {**typed, "good_reply": "Suggests another.", "version": 2}).status_code == 302
    text = Item.objects.get(pk=item.pk).revision.renditions.get()
    assert (text.language, text.good_reply, text.origin) == ("en", "Suggests another.", "human_translation")
