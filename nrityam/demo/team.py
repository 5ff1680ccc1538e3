"""The demo's pay period, bonus, budget and trainee."""

from annotation.models import Membership, Project, Role, Step, User
from annotation.people import accounts, team
from nrityam.demo import cast
from review.onboarding.recording import confirm_step, record_eligibility
from review.pay import adjustments, budget, periods


def add_team_states(admin: User, project: Project) -> None:
    india = project.locales.get(country="IN")
    budget.set_budget(admin, project, amount=600_000, currency="USD")
    periods.mark_paid(admin, periods.close_period(admin, project), "Demo transfer 1")
    writer = User.objects.get(username=cast.DANCE.local_name(india, "annotator-1"))
    reason = "Demo bonus: for help with the glossary."
    adjustments.adjust(admin, project, writer, activity="bonus", amount=500, currency="USD", reason=reason)

    trainee = accounts.create_user(cast.TRAINEE, name="India trainee", is_demo=True)
    team.add_member(
        admin,
        project,
        username=cast.TRAINEE,
        role=Role.ANNOTATOR,
        locale=india,
        status=Membership.Status.TRAINEE,
    )
    record_eligibility(trainee, project, trainee, {each.pk: True for each in project.criteria.all()})
    for step in (Step.LICENCE, Step.GUIDELINES):
        confirm_step(trainee, project, step)
