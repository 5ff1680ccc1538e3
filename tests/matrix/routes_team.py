from review.pay import adjustments, periods
from tests.matrix.scene import ADMIN, LEAD, MANAGERS, MEMBERS, OVERSEERS, Route, project

THEMSELVES = {"author", "admin"}


def person(scene):
    return [scene.slug, scene.annotator.pk]


def entry(scene):
    bonus = {"activity": "bonus", "amount": 100, "currency": "USD", "reason": "Thanks", "key": "matrix"}
    return [scene.slug, adjustments.adjust(scene.admin, scene.project, scene.annotator, **bonus).pk]


def period(scene):
    entry(scene)
    return [scene.slug, periods.close_period(scene.admin, scene.project, number=1).number]


def statement(scene):
    period(scene)
    return [scene.slug, scene.project.pay_periods.get().statements.get(user=scene.annotator).pk]


def rate(scene):
    return [scene.slug, scene.rate("authoring", 30, locale=scene.india).pk]


def table(name):
    return lambda scene: [scene.slug, name, "csv"]


ROUTES = [
    *(
        Route(name, "GET", project, OVERSEERS)
        for name in ("progress", "balance", "people_progress", "api_balance", "api_weeks")
    ),
    Route("country", "GET", lambda scene: [scene.slug, "IN-hi"], OVERSEERS),
    *(
        Route(name, "GET", project, MEMBERS)
        for name in (
            "pay",
            "ledger",
            "api_progress",
            "api_output",
            "api_ledger",
            "api_earnings",
            "api_rates",
            "api_statements",
            "api_onboarding_plan",
        )
    ),
    *(Route(name, "POST", project, ADMIN) for name in ("pay", "api_rates", "api_ledger")),
    *(
        Route(name, "GET POST", project, ADMIN)
        for name in ("rates", "periods", "api_periods", "onboarding_plan")
    ),
    *(Route(name, "POST", rate, ADMIN) for name in ("end_rate", "api_end_rate")),
    Route("api_currency", "GET", lambda scene: [scene.slug, "USD"], MEMBERS),
    Route("api_inbox", "GET", project, MANAGERS),
    Route("progress", "POST", project, ADMIN),
    Route("api_schedule", "PUT", project, ADMIN),
    Route("api_budget", "GET PUT", project, ADMIN),
    Route("reversal", "GET POST", entry, ADMIN),
    Route("api_reversal", "POST", entry, ADMIN),
    Route("period", "GET POST", period, ADMIN),
    Route("api_payment", "POST", period, ADMIN),
    Route("payout", "GET", lambda scene: [*period(scene), "xlsx"], ADMIN),
    Route("statement", "GET", statement, THEMSELVES, set()),
    *(
        Route("team_table", "GET", table(name), OVERSEERS)
        for name in ("progress", "balance", "weeks", "output")
    ),
    *(
        Route("team_table", "GET", table(name), MEMBERS)
        for name in ("earnings", "ledger", "rates", "statements")
    ),
    Route("team_table", "GET", table("members"), MANAGERS),
    Route("team_table", "GET", table("audit"), ADMIN),
    *(Route(name, "GET POST", project, MEMBERS) for name in ("onboarding", "api_onboarding")),
    Route("api_onboarding_plan", "PATCH", project, ADMIN),
    Route("person", "GET", person, THEMSELVES | LEAD, set()),
    Route("api_person_onboarding", "GET", person, THEMSELVES | LEAD, set()),
    Route("api_person_onboarding", "PATCH", person, THEMSELVES, LEAD),
    *(Route(name, "POST", person, MANAGERS) for name in ("person", "api_quiz_restart", "api_reassign")),
    *(Route(name, "POST", person, ADMIN) for name in ("api_waivers", "api_anonymise")),
    Route("person", "POST", person, ADMIN, body=lambda scene: {"action": "adjustment"}),
]
