"""A small project's life, by the real rules, that leaves a row in each table. The text is model-written."""

import base64
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django_otp.oath import TOTP

from annotation.importing import batches
from annotation.items.drafts import save_draft
from annotation.jobs.running import finish_job
from annotation.people import accounts, second_step
from annotation.projects import configuration
from evaluation.baseline.answers import STAGE
from evaluation.baseline.samples import draw_baseline
from exports.errata.entries import report_erratum
from exports.errata.withdrawals import withdraw_erratum
from exports.exporting import start_export
from exports.takedowns.taking_down import take_down
from review.onboarding.recording import change_plan, confirm_step, record_eligibility
from review.pay import adjustments, budget, periods
from review.pay.rates import end_rate
from review.quality import appeals, gold, samples, sensitivity
from tests.evaluation.making import evaluated
from tests.evaluation.server import ModelServer
from tests.exports.making import built, finish_jobs, imported, sourced
from tests.judging import making as judging
from tests.matrix.scene import CSV
from tests.operating.facts import PASSWORD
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
