"""Every format in review: the blind answer, verdicts, fixes, gold, figures and pay."""

import json
import re

import pytest
from django.core.exceptions import ValidationError

from annotation import access
from annotation.core.answer_formats import FORMATS, KEY_FIELDS
from annotation.core.errors import Conflict
from annotation.items.fixes import accept_fix
from annotation.items.records import draft_record
from evaluation.audit.opening import open_audit
from exports.errata.entries import errata
from exports.releases.freezing import freeze_release
from exports.takedowns.erasing import REMOVED
from exports.takedowns.taking_down import take_down
from exports.verdicts import verdict_rows
from review.models import LedgerEntry
from review.pay.budget import outlook
from review.quality import gold, quiz
from review.quality.evidence import evidence_for
from review.quality.gold_queue import copy_for
from review.reviewing.claims import answer_claim, display_order
from review.reviewing.verdicts import record_verdict
from tests.annotation.test_importing import import_list
from tests.formats.making import FRENCH
from tests.translating import translation
from tests.world import PASSAGE, WRITTEN

TYPED = [code for code, format in FORMATS.items() if format.key_texts]


def key_texts(code):
    """Without those that the question itself holds."""
    written = WRITTEN[code]()
    values = [value for name, value in written.items() if name in KEY_FIELDS]
    texts = [text for value in values for text in (value if isinstance(value, list) else [value])]
    return [text for text in texts if text not in written["question"] + written["question_en"]]


@pytest.mark.parametrize("code", TYPED)
def test_a_typed_key_is_hidden_until_the_validator_has_typed_an_answer(world, code):
    item = world.submitted(format=code, source=world.source())
    api, browser, secrets = world.api(world.validator), world.browser(world.validator), key_texts(code)
    claim = api.post("/api/projects/dance/claims/", {}, format="json").json()
    page, answer = f"/claims/{claim['id']}/", f"/api/claims/{claim['id']}/answer/"
    refused = [api.post(answer, body, format="json") for body in ({}, {"choice": 0}, {"text": " "})]
    early = {"decision": "revise", "fix": {"question_en": "What is it?"}}
    refused.append(api.post(f"/api/claims/{claim['id']}/verdict/", early, format="json"))
    assert [reply.status_code for reply in refused] == [400] * 4
    replies = [browser.get(page), browser.post(page, {"decision": "approve"}), *refused]
    replies += [browser.get(f"/items/{item.public_id}/"), api.get(f"/api/items/{item.public_id}/")]
    seen = json.dumps(claim, ensure_ascii=False) + "".join(reply.content.decode() for reply in replies)
    assert claim["format"] == code and len(secrets) >= 4
    assert [text for text in (*secrets, PASSAGE) if text in seen] == []

    revealed = api.post(answer, {"text": "ghungroo!"}, format="json").json()
    assert revealed["matched"] is {"short_answer": True, "long_answer": None}[code]
    for shown in (json.dumps(revealed, ensure_ascii=False), browser.get(page).content.decode()):
        assert all(text in shown for text in secrets)
    with pytest.raises(Conflict):
        answer_claim(world.validator, claim["id"], "Manjira")
    with pytest.raises(ValidationError, match="several-right-options"):
        record_verdict(world.validator, claim["id"], "revise", defects=["several-right-options"])
    assert browser.post(page, {"decision": "approve"}).status_code == 302
    item.refresh_from_db()
    assert item.state == "approved"


def test_true_comes_first_and_a_passage_of_the_question_comes_unmarked(world):
    world.configure(passage_in_question=True)
    world.submitted(format="true_false", source=world.source(), evidence="every step is heard")
    claim = world.api(world.validator).post("/api/projects/dance/claims/", {}, format="json").json()
    assert (claim["options_en"], claim["passage"]) == (["True", "False"], PASSAGE)
    assert PASSAGE in world.browser(world.validator).get(f"/claims/{claim['id']}/").content.decode()
    assert all(display_order(world.claim().revision) == [0, 1] for _each in range(20))


def test_two_validators_variants_both_reach_the_list(world):
    world.configure(quorum=2)
    item = world.submitted(format="short_answer")
    for user, text in ((world.validator, "Ghungru"), (world.both, "Nupur")):
        page, browser = f"/claims/{world.claim(user).pk}/", world.browser(user)
        assert 'value="accepted_en"' in browser.post(page, {"text": text}, follow=True).content.decode()
        assert "Say why" in browser.post(page, {"decision": "approve"}).content.decode()
        refused = browser.post(page, {"decision": "approve", "variant": "accepted_en"}).text
        assert re.search(r'<details class="card"\s+open\s*>.*To send your fix', refused, re.DOTALL)
        assert browser.post(page, {"decision": "revise", "variant": "accepted_en"}).status_code == 302
    record = draft_record(accept_fix(world.annotator, item))
    assert record.english.accepted == ["Ghungroo", "Ankle bells", "Ghungru", "Nupur"]
    assert record.native.accepted == WRITTEN["short_answer"]()["accepted"]


@pytest.mark.parametrize("code", TYPED)
def test_an_adjudicator_answers_blind_then_reads_the_typed_answers(world, code):
    world.configure(quorum=2)
    world.submitted(format=code)
    world.review()
    record_verdict(world.both, world.answered(world.both, right=False), "reject", defects=["wrong-key"])
    page, browser = f"/claims/{world.claim(world.analyst, 'adjudication').pk}/", world.browser(world.analyst)
    blind = browser.get(page).content.decode()
    assert not any(text in blind for text in (*key_texts(code), "Something else"))
    assert "Something else" in browser.post(page, {"text": "Bells"}, follow=True).content.decode()


def test_gold_carries_a_planted_typed_key_and_the_quiz_asks_only_what_it_can_mark(world):
    items = {code: world.approved(format=code) for code in FORMATS}
    spoiled = world.approved(format="long_answer")
    for item in items.values():
        gold.make_gold(world.analyst, item)
    trainee = world.trainee()
    asked = [world.answered(trainee, stage=quiz.STAGE).revision.item.format for _each in range(3)]
    assert asked[-1] == "short_answer" and quiz.quiz_result(trainee, world.project) == (3, 3, 3)

    gold.make_gold(world.analyst, spoiled, "wrong-key", {"reference_en": "They keep the feet warm."})
    world.configure(gold_percent=50)
    copy = copy_for(access.get_member(world.both, world.project.pk))
    while copy.copy_of != spoiled:
        gold.retire_gold(world.analyst, copy.copy_of)
        copy = copy_for(access.get_member(world.both, world.project.pk))
    assert (copy.revision.answer_index, draft_record(copy).english.reference) == (
        None,
        "They keep the feet warm.",
    )


def test_blind_agreement_keeps_formats_apart_each_with_its_chance(world):
    world.configure(fewest_options=2)
    pair = {"options": ["मंजीरा", "घुँघरू"], "options_en": ["Manjira", "Ghungroo"]}
    items = [world.approved(**pair), *(world.approved(format=code) for code in FORMATS)]
    items.append(world.submitted(format="short_answer"))
    record_verdict(world.validator, world.answered(right=False), "approve", note="Mine was wrong.")
    figures = world.api(world.admin).get("/api/projects/dance/quality/").json()["overall"]
    by_format = figures["blind_agreement_by_format"]
    assert {code: (each["count"], each["n"], each["chance"]) for code, each in by_format.items()} == {
        "choice": (2, 2, 0.375),
        "true_false": (1, 1, 0.5),
        "short_answer": (1, 2, None),
    }
    assert figures["blind_agreement"]["n"] == 2
    evidence = evidence_for(world.project, [item.revision_id for item in items])
    assert evidence["blind_agreement_by_format"] == by_format
    assert (
        "measure=blind-short_answer" in world.browser(world.admin).get("/p/dance/quality/").content.decode()
    )
    header, *rows = verdict_rows(access.get_member(world.admin, world.project.pk))
    columns = [header.index(name) for name in ("format", "option_count", "blind_answer", "matched_key")]
    assert [[row[at] for at in columns] for row in rows] == [
        ["choice", 2, "B", 1],
        ["choice", 4, "B", 1],
        ["true_false", 2, "A", 1],
        ["short_answer", None, None, 1],
        ["long_answer", None, None, None],
        ["short_answer", None, None, 0],
    ]


def test_a_formats_own_rate_prices_its_work_and_the_cost_to_finish(world):
    targets = {"choice": 75, "long_answer": 25}
    world.configure(formats=list(targets), format_targets=targets, second_review_percent=0)
    form = {"activity": "authoring", "format": "long_answer", "amount": "1.00", "currency": "USD"}
    page = world.browser(world.admin).post("/p/dance/settings/rates/", form, follow=True)
    assert "Long answer</td>" in page.content.decode()
    for code in targets:
        world.approved(format=code, difficulty="hard")
    paid = LedgerEntry.objects.filter(activity="authoring").order_by("pk")
    assert [entry.amount for entry in paid] == [50, 100]
    (spend,) = outlook(access.get_member(world.admin, world.project.pk), []).currencies
    assert spend.to_finish_low == 89 * (20 + 10) + 29 * (100 + 10)


def test_a_formats_rate_comes_back_from_its_download_and_a_file_sets_one(world):
    rows = b"activity,format,amount,currency\nauthoring,Short_Answer,0.40,USD\nauthoring,,0.20,USD\n"
    first = import_list(world, "rates", "rates.csv", rows)
    assert (first["added"], first["unchanged"], world.project.rates.latest("pk").format) == (
        1,
        1,
        "short_answer",
    )
    download = world.api(world.admin).get("/api/projects/dance/tables/rates.csv").getvalue()
    assert import_list(world, "rates", "rates.csv", download)["unchanged"] == world.project.rates.count()


def test_an_audit_corrects_a_typed_key_and_a_takedown_erases_the_typed_answers(world):
    item = world.approved(format="short_answer")
    open_audit(world.analyst, freeze_release(world.admin, world.project, "v1"))
    fix = {"accepted": ["पायल"], "accepted_en": ["Payal"]}
    item = world.review("revise", world.both, "audit", defects=["wrong-key"], fix=fix)
    assert (item.state, draft_record(item).english.accepted) == ("approved", ["Payal"])
    take_down(world.admin, world.project, "question", item.public_id, "Asked for by its author.")
    assert set(world.project.claims.values_list("typed", flat=True)) == {REMOVED}


@pytest.mark.parametrize(
    ("accepted", "defect", "languages"),
    [(["Ghungroo", "Ankle bells", "Payal"], "missing-variant", 1), (["Payal"], "wrong-key", 2)],
)
def test_an_auditor_s_change_to_the_list_names_its_defect(world, accepted, defect, languages):
    item = world.approved(format="short_answer")
    translation(world, item, world.add_locale("FR", "fr"), **FRENCH["short_answer"])
    release = freeze_release(world.admin, world.project, "v1")
    audit = open_audit(world.analyst, release)
    world.review("revise", world.both, "audit", fix={"accepted_en": accepted})
    assert [each.defects for each in errata(release)] == [[defect]] * languages
    assert audit.items.filter(status="defective").count() == languages


def test_one_more_accepted_answer_mends_no_wrong_one(world):
    world.approved(format="short_answer")
    audit = open_audit(world.analyst, freeze_release(world.admin, world.project, "v1"))
    fix = {"accepted_en": ["Ghungroo", "Ankle bells", "Payal"]}
    item = world.review("revise", world.both, "audit", defects=["wrong-key"], fix=fix)
    assert (item.state, audit.items.get().corrected) == ("changes_requested", None)
