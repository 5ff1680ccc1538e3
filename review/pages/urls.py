from django.urls import path

from review.pages import (
    assignments,
    item_actions,
    onboarding,
    pay,
    periods,
    person,
    progress,
    quality,
    reviewing,
    samples,
    translations,
)
from review.stages import STAGES

urlpatterns = [
    *(
        path(f"p/<slug:slug>/review/{name}/", reviewing.queue, {"stage_name": name}, name=name)
        for name in STAGES
    ),
    path("claims/<int:pk>/", reviewing.claim_page, name="claim"),
    path("items/<slug:public_id>/flag/", item_actions.flag, name="flag"),
    path("items/<slug:public_id>/appeal/", item_actions.appeal, name="appeal"),
    path("items/<slug:public_id>/accept-fix/", item_actions.accept_fix, name="accept_fix"),
    path("items/<slug:public_id>/gold/", item_actions.make_gold, name="make_gold"),
    path("items/<slug:public_id>/retire-gold/", item_actions.retire_gold, name="retire_gold"),
    path("p/<slug:slug>/quality/", quality.overview, name="quality"),
    path("p/<slug:slug>/quality/people/", quality.people, name="quality_people"),
    path("p/<slug:slug>/quality/shortcuts/", quality.shortcut_page, name="shortcuts"),
    path("p/<slug:slug>/quality/items/", quality.drilldown_page, name="quality_items"),
    path("p/<slug:slug>/quality/gold/", quality.gold_list, name="gold"),
    path("p/<slug:slug>/samples/", samples.sample_list, name="samples"),
    path("p/<slug:slug>/samples/new/", samples.new_sample, name="new_sample"),
    path("samples/<int:pk>/", samples.sample_page, name="sample"),
    path("p/<slug:slug>/progress/", progress.progress_page, name="progress"),
    path("p/<slug:slug>/progress/balance/", progress.balance_page, name="balance"),
    path("p/<slug:slug>/progress/people/", progress.people_page, name="people_progress"),
    path("p/<slug:slug>/progress/translations/", translations.progress_page, name="translation_progress"),
    path("p/<slug:slug>/translations/ask/", translations.ask, name="ask_translations"),
    path(
        "p/<slug:slug>/translations/rules/<int:pk>/end/", translations.end_rule, name="end_translation_rule"
    ),
    path("p/<slug:slug>/countries/<slug:code>/", progress.country_page, name="country"),
    path("p/<slug:slug>/people/<int:pk>/", person.person_page, name="person"),
    path("p/<slug:slug>/assignments/", assignments.assignment_list, name="assignments"),
    path("p/<slug:slug>/assignments/items/", assignments.assign_items, name="assign_items"),
    path("p/<slug:slug>/assignments/sources/", assignments.assign_sources, name="assign_sources"),
    path("p/<slug:slug>/assignments/<int:pk>/", assignments.assignment_page, name="assignment"),
    path("p/<slug:slug>/pay/", pay.pay_page, name="pay"),
    path("p/<slug:slug>/pay/ledger/", pay.ledger_page, name="ledger"),
    path("p/<slug:slug>/pay/ledger/<int:pk>/reverse/", pay.reversal_page, name="reversal"),
    path("p/<slug:slug>/pay/periods/", periods.period_list, name="periods"),
    path("p/<slug:slug>/pay/periods/<int:number>/", periods.period_page, name="period"),
    path("p/<slug:slug>/pay/statements/<int:pk>/", periods.statement_page, name="statement"),
    path("p/<slug:slug>/settings/rates/", pay.rates_page, name="rates"),
    path("p/<slug:slug>/settings/rates/<int:pk>/end/", pay.end_rate, name="end_rate"),
    path("p/<slug:slug>/settings/onboarding/", onboarding.plan_page, name="onboarding_plan"),
    path("p/<slug:slug>/training/", onboarding.own_steps, name="onboarding"),
]
