"""Routes for running the team: progress, pay and onboarding."""

from django.urls import path

from review.pages import onboarding, pay, periods, person, progress

urlpatterns = [
    path("p/<slug:slug>/progress/", progress.progress_page, name="progress"),
    path("p/<slug:slug>/progress/balance/", progress.balance_page, name="balance"),
    path("p/<slug:slug>/progress/people/", progress.people_page, name="people_progress"),
    path("p/<slug:slug>/countries/<slug:code>/", progress.country_page, name="country"),
    path("p/<slug:slug>/people/<int:pk>/", person.person_page, name="person"),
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
