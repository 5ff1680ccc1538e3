"""A small project's life, by the real rules, that leaves a row in each table. The text is model-written."""

import base64
from contextlib import suppress
from datetime import date, timedelta

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django_otp.oath import TOTP

from annotation.access import get_member
from annotation.activity.announcements import send_announcement
from annotation.core.answer_formats import FORMATS
from annotation.core.records import Side, Wording
from annotation.families.standing import add_rules
from annotation.importing import batches
from annotation.items.amending import amend_item
from annotation.items.drafts import save_draft
from annotation.items.sending import submit_item
from annotation.items.translation import take_translation
from annotation.jobs.running import finish_job
from annotation.machine_drafts.storing import store_draft
from annotation.models.versions import fingerprint
from annotation.people import accounts, second_step
from annotation.people.offboarding import anonymise
from annotation.projects import configuration
from annotation.projects.versions import save_version
from evaluation.audit.doubts import dismiss_suspect
from evaluation.audit.opening import open_audit
from evaluation.baseline.answers import STAGE
from evaluation.baseline.samples import draw_baseline
from evaluation.results.public import publish_rows
from exports.errata.entries import report_erratum
from exports.errata.withdrawals import withdraw_erratum
from exports.exporting import start_export
from exports.releases.publishing import publish_release
from exports.takedowns.taking_down import take_down
from review.assignments.giving import give_assignment
from review.onboarding.recording import change_plan, confirm_step, record_eligibility
from review.pay import adjustments, budget, periods
from review.pay.rates import end_rate
from review.progress.timeline import set_schedule
from review.quality import appeals, gold, samples, sensitivity
from tests.audit.making import answer
from tests.evaluation.making import evaluated
from tests.evaluation.server import ModelServer
from tests.exports.making import built, finish_jobs, imported, sourced
from tests.judging import making as judging
from tests.matrix.scene import CSV
from tests.operating.facts import PASSWORD
from tests.translating import WORDS, member, translation
from tests.world import PASSAGE, PromptWorld, World, picture

ARABIC = {"question": "بماذا يتبارز الراقصان في التحطيب؟", "options": ["بالسيف", "بالعصا", "بالرمح", "بالدف"]}
IN_ENGLISH = {
    "question_en": "What do the two dancers of tahtib duel with?",
    "options_en": ["A sword", "A stick", "A spear", "A frame drum"],
}


def tell_story():
    world = World()
    set_up(world)
    guard_an_account(world)
    approved = write_and_review(world)
    release = publish(world, approved)
    evaluate(world, release)
    check_quality(world, approved)
    pay(world)
    report_erratum(world.admin, release, approved[1].public_id, ["unclear-question"], "It fits two dances.")
    leave_work_open(world)
    open_prompts()
    larger = World("larger")
    translate_and_audit(larger)
    lead(larger)


def set_up(world):
    admin, project = world.admin, world.project
    accounts.use_link(accounts.issue_link(admin), PASSWORD)
    accounts.create_token(admin, "A script")
    configuration.publish_guideline(admin, project, "Ask what a dancer would know.")
    world.save(configuration.GLOSSARY, locale=world.india, english="drum", native="ढोल")
    criterion = world.save(configuration.CRITERIA, text="Has studied a dance of the country.")
    change_plan(admin, project, licence="CC-BY-4.0")
    confirm_step(world.annotator, project, "licence")
    trainee = world.trainee()
    record_eligibility(trainee, project, trainee, {criterion.pk: True})


def guard_an_account(world):
    deputy = world.person("deputy", ["admin"])
    deputy = accounts.use_link(accounts.issue_link(deputy), PASSWORD)
    clock = TOTP(base64.b32decode(second_step.begin(deputy).key))
    second_step.turn_on(deputy, PASSWORD, f"{clock.token():06}")
    with suppress(ValidationError):
        accounts.require_password(deputy, "a wrong guess")


def write_and_review(world):
    pictured = world.source(passage=PASSAGE, image=picture(), licence="CC0-1.0", credit="Drawn by a test")
    approved = [
        world.approved(source=pictured),
        world.approved(),
        world.approved(explanation="घुँघरू ताल देते हैं।"),
    ]
    world.submitted()
    world.review("revise", defects=["unclear-options"], note="Two of the options are close.")
    return approved + imported(world, [ARABIC | IN_ENGLISH | {"source": sourced(1)}], world.egypt)


def publish(world, approved):
    release = built(
        world, licence="CC0-1.0", description="Model-written questions, kept for tests.", canary=True
    )
    slip = report_erratum(world.admin, release, approved[0].public_id, ["duplicate"])
    withdraw_erratum(world.admin, release, slip.id, "The id was mistyped.")
    take_down(world.admin, world.project, "passage", approved[3].public_id, "A trial of the takedown.")
    finish_jobs(world)
    finish_job(start_export(world.admin, world.project, "csv"))
    release.refresh_from_db()
    return release


def evaluate(world, release):
    with ModelServer() as server:
        evaluated(world, release, server, "test-double")
    draw_baseline(world.analyst, release, size=2)
    world.answered(world.rater, stage=STAGE)


def check_quality(world, approved):
    analyst, project = world.analyst, world.project
    sensitivity.flag_item(world.validator, approved[2], "Would the dancers put it this way?")
    world.review(reviewer=analyst, stage="sensitivity")
    samples.abandon_sample(
        analyst, samples.draw_sample(analyst, project, samples.Design(size=1)), "Too small."
    )
    gold.make_gold(analyst, world.submitted())
    world.submitted()
    appeals.appeal_item(world.annotator, world.review("reject"), "The source supports it.")
    samples.draw_sample(analyst, project, samples.Design(size=2))
    world.review(reviewer=analyst, stage="spot_check")


def pay(world):
    admin, project = world.admin, world.project
    end_rate(admin, world.rate("authoring", 30, locale=world.egypt))
    budget.set_budget(admin, project, amount=50_000, currency="USD")
    bonus = {"activity": "bonus", "amount": 500, "currency": "INR", "reason": "For the glossary."}
    adjustments.adjust(admin, project, world.annotator, **bonus)
    periods.mark_paid(admin, periods.close_period(admin, project), "Transfer 1")
    adjustments.reverse_entry(
        admin, adjustments.adjust(admin, project, world.both, **bonus), "The wrong person."
    )


def leave_work_open(world):
    world.submitted()
    world.claim()
    save_draft(world.admin, world.draft(), {"question": "अधूरा प्रश्न", "answer_index": None})
    batch = batches.upload_batch(
        world.admin, world.project, [SimpleUploadedFile("a.csv", CSV + CSV.splitlines()[1])]
    )
    batches.adjust_batch(world.admin, batch, locale=world.india)
    finish_job(batches.check_batch(world.admin, batch).job)


def open_prompts():
    world = PromptWorld()
    release = judging.released(world)
    finish_jobs(world)
    with ModelServer() as server:
        judging.judge(world, release, server, judging.panel(judging.objects_to(1)))
    judging.rate(world)


def translate_and_audit(world):
    admin, project, french = world.admin, world.project, world.add_locale("FR", "fr")
    choices = imported(world, 6)
    translation(world, choices[0], french, "in_translation")
    translator, words = (
        member(world, french, "annotator"),
        dict(zip(("question", "options"), WORDS["fr"], strict=True)),
    )
    submit_item(translator, save_draft(translator, take_translation(translator, project.pk), words))
    world.review(reviewer=member(world, french, "validator"))
    release = built(world, balance_keys=True, dev_percent=30)
    doubted = {each.public_id for each in choices[1:3]}
    for name in ("one", "two"):
        answer(release, name, lambda record, _language: record.id in doubted)
    publish_release(admin, release, True)
    publish_rows(admin, release, [release.runs.first().pk])
    dismiss_suspect(admin, release, choices[1].public_id)
    open_audit(world.analyst, release)
    world.review("revise", stage="audit", defects=["wrong-key"], fix={"answer_index": 3})
    amend_item(admin, choices[3], {"dance": "Odissi"}, "It was mislabelled.")
    world.configure(formats=list(FORMATS))
    for code in ("true_false", "short_answer", "long_answer"):
        world.approved(format=code)
    waiting = translation(world, choices[4], french, "in_translation")
    store_draft(admin, waiting, Side("", "fr", Wording(*WORDS["fr"])), "test-double")
    add_rules(get_member(admin, project.pk), {"difficulty": "hard"}, [french])
    built(world, "v2")


def lead(world):
    admin, project, due = world.admin, world.project, date.today() + timedelta(days=14)
    leader = world.person("lead", ["lead"], world.india)
    set_schedule(admin, project, start=date.today(), end=due)
    asked = {"count": 2}, {"sources": [world.source().public_id]}, {"items": [world.submitted().public_id]}
    for each in asked:
        give_assignment(leader, project, locale=world.india, due=due, **each)
    send_announcement(leader, project, text="Please write the hard questions first.", locale=world.india)
    term = project.axes.get(code="difficulty").terms.get(code="hard")
    save_version(admin, project, "terms", term.pk, "de", {"label": ("Schwierig", fingerprint(term.label))})
    leaver = world.person("leaver", ["validator"], world.india)
    world.review(reviewer=leaver)
    periods.close_period(admin, project)
    anonymise(admin, project, leaver, leaver.username, write_off=True)
