from django.utils import timezone

from evaluation.judging.models import Judging
from evaluation.models import Run
from exports.models import Release
from review.models import Claim
from tests.matrix.scene import BROWSERS, VALIDATORS, Route, project


def bare_release(scene):
    """Who gets through does not depend on the contents, which tests/judging fills in by the real rules."""
    return Release.objects.get_or_create(project=scene.project, name="judged", created_by=scene.admin)[0]


def release(scene):
    return [scene.slug, bare_release(scene).name]


def judging(scene):
    made = {"release": bare_release(scene), "created_by": scene.admin}
    run = Run.objects.get_or_create(label="m", scope={"task": "reply"}, state="done", **made)[0]
    return [Judging.objects.get_or_create(run=run, needed=2, audit_share=0, seed=0, **made)[0].pk]


def claim(scene):
    seat = {"revision": scene.held.revision, "stage": "reply_rating", "subject": "0", "seat": 0}
    rest = {"project": scene.project, "expires_at": timezone.now(), "order": []}
    return [Claim.objects.get_or_create(rest, user=scene.validator, **seat)[0].pk]


def each(names, methods, arguments):
    return [Route(name, methods, arguments, BROWSERS) for name in names.split()]


ROUTES = [
    *each("judgings api_judgings", "GET", project),
    *each("new_judging", "GET POST", release),
    *each("api_start_judging api_judging_estimate", "POST", release),
    *each("judging", "GET POST", judging),
    *each("api_judging", "GET PATCH", judging),
    *each("api_judging_cancel api_judging_resume api_judging_settle", "POST", judging),
    *each("judged_replies api_judged_replies", "GET", judging),
    *each("judging_ratings_file judging_results_file judging_table_file", "GET", judging),
    Route("reply_rating", "GET POST", project, VALIDATORS),
    Route("rate_reply", "GET POST", claim, {"validator"}, set()),
    *each("grading api_grading", "GET POST", release),
    Route("api_grade_answer", "POST", claim, {"validator"}, set()),
    Route("api_rate_reply", "POST", claim, {"validator"}, set()),
]
