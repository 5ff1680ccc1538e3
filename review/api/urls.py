from django.urls import path, re_path

from review.api import (
    assignments,
    claims,
    item_actions,
    pay,
    people,
    periods,
    progress,
    quality,
    samples,
    tables,
    translations,
)
from review.downloads import TABLES

PROJECT = "projects/<slug:slug>"
PERSON = f"{PROJECT}/people/<int:pk>"
FILE = r"^projects/(?P<slug>[-\w]+)/%s\.(?P<extension>csv|xlsx)$"

urlpatterns = [
    path(f"{PROJECT}/claims/", claims.Claims.as_view(), name="api_claims"),
    path("claims/<int:pk>/answer/", claims.AnswerView.as_view(), name="api_answer"),
    path("claims/<int:pk>/verdict/", claims.GiveVerdict.as_view(), name="api_verdict"),
    path("claims/<int:pk>/skip/", claims.Skip.as_view(), name="api_skip"),
    path(f"{PROJECT}/queues/", claims.Queues.as_view(), name="api_queues"),
    path(f"{PROJECT}/assignments/", assignments.Assignments.as_view(), name="api_assignments"),
    path(f"{PROJECT}/assignments/<int:pk>/", assignments.AssignmentDetail.as_view(), name="api_assignment"),
    path(f"{PROJECT}/items/priority/", assignments.Priority.as_view(), name="api_priority"),
    *item_actions.ACTION_ROUTES,
    path("items/<slug:public_id>/gold/", item_actions.MakeGold.as_view(), name="api_make_gold"),
    path(f"{PROJECT}/gold/", item_actions.GoldItems.as_view(), name="api_gold"),
    path(f"{PROJECT}/samples/", samples.Samples.as_view(), name="api_samples"),
    path(f"{PROJECT}/samples/plan/", samples.SamplePlan.as_view(), name="api_sample_plan"),
    path("samples/<int:pk>/", samples.SampleDetail.as_view(), name="api_sample"),
    path("samples/<int:pk>/checks/", samples.SampleChecks.as_view(), name="api_sample_checks"),
    path("samples/<int:pk>/abandon/", samples.Abandon.as_view(), name="api_abandon_sample"),
    path("samples/<int:pk>/send-back/", samples.SendBack.as_view(), name="api_send_back"),
    path(f"{PROJECT}/quality/", quality.Quality.as_view(), name="api_quality"),
    path(f"{PROJECT}/quality/shortcuts/", quality.ShortcutsView.as_view(), name="api_shortcuts"),
    path(f"{PROJECT}/quality/items/", quality.Drilldown.as_view(), name="api_quality_items"),
    path(f"{PROJECT}/progress/", progress.ProgressView.as_view(), name="api_progress"),
    path(f"{PROJECT}/progress/plan/", progress.ScheduleView.as_view(), name="api_schedule"),
    path(f"{PROJECT}/progress/balance/", progress.BalanceView.as_view(), name="api_balance"),
    path(f"{PROJECT}/progress/weeks/", progress.Weeks.as_view(), name="api_weeks"),
    path(f"{PROJECT}/progress/people/", progress.OutputView.as_view(), name="api_output"),
    path(
        f"{PROJECT}/progress/translations/", translations.Languages.as_view(), name="api_translation_progress"
    ),
    path(
        f"{PROJECT}/translation-requests/", translations.Requests.as_view(), name="api_translation_requests"
    ),
    path(
        f"{PROJECT}/translation-requests/preview/",
        translations.Preview.as_view(),
        name="api_translation_preview",
    ),
    path(f"{PROJECT}/translation-rules/", translations.Rules.as_view(), name="api_translation_rules"),
    path(f"{PROJECT}/translation-rules/<int:pk>/", translations.Rule.as_view(), name="api_translation_rule"),
    path(f"{PROJECT}/ledger/", pay.Ledger.as_view(), name="api_ledger"),
    path(f"{PROJECT}/ledger/<int:pk>/reversal/", pay.Reversal.as_view(), name="api_reversal"),
    path(f"{PROJECT}/earnings/", pay.EarningsView.as_view(), name="api_earnings"),
    path(f"{PROJECT}/rates/", pay.Rates.as_view(), name="api_rates"),
    path(f"{PROJECT}/rates/<int:pk>/end/", pay.EndRate.as_view(), name="api_end_rate"),
    path(f"{PROJECT}/currencies/<slug:code>/", pay.CurrencyDetail.as_view(), name="api_currency"),
    path(f"{PROJECT}/budget/", pay.BudgetView.as_view(), name="api_budget"),
    path(f"{PROJECT}/periods/", periods.Periods.as_view(), name="api_periods"),
    path(f"{PROJECT}/periods/<int:number>/payment/", periods.PaymentView.as_view(), name="api_payment"),
    path(f"{PROJECT}/statements/", periods.Statements.as_view(), name="api_statements"),
    re_path(FILE % "periods/(?P<number>[0-9]{1,9})/payout", tables.Payout.as_view(), name="payout"),
    re_path(FILE % f"tables/(?P<name>{'|'.join(TABLES)})", tables.TableView.as_view(), name="team_table"),
    path(f"{PROJECT}/onboarding/", people.OwnSteps.as_view(), name="api_onboarding"),
    path(f"{PROJECT}/onboarding/plan/", people.PlanView.as_view(), name="api_onboarding_plan"),
    path(f"{PERSON}/onboarding/", people.PersonSteps.as_view(), name="api_person_onboarding"),
    path(f"{PERSON}/waivers/", people.Waivers.as_view(), name="api_waivers"),
    path(f"{PERSON}/quiz/restart/", people.QuizRestart.as_view(), name="api_quiz_restart"),
    path(f"{PERSON}/reassign/", people.Reassignment.as_view(), name="api_reassign"),
    path(f"{PERSON}/anonymise/", people.Anonymising.as_view(), name="api_anonymise"),
]
