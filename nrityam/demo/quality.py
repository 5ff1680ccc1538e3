"""The demo's quality work: second reviews, an appeal, a flag, gold items and two spot checks."""

from typing import Any

from annotation import access
from annotation.models import Item, Project, State, User
from annotation.projects import configuration
from review.models import Claim
from review.quality import appeals, gold, gold_queue, samples, sensitivity
from review.reviewing import claims
from review.reviewing.verdicts import record_verdict
from review.stages import VALIDATION


def add_quality_work(admin: User, project: Project) -> None:
    """Each state is made in a country that has two questions waiting, so that no queue is left empty."""
    analyst = _person("demo-analyst")
    _second_reviews(admin, project)
    rejected = _first(project, "BR", State.REJECTED)
    appeals.appeal_item(rejected.author, rejected, "Demo appeal: the source supports this question.")
    reason = "Demo flag: would the dancers themselves describe it this way?"
    sensitivity.flag_item(_person("de-validator"), _first(project, "DE", State.APPROVED), reason)
    _gold(analyst, project, "JP", planted=True)
    _gold(analyst, project, "NZ", planted=False)
    configuration.change_project(admin, project, gold_percent=10)
    _spot_check(analyst, project, samples.Design(size=11, max_rate=0.25), checks=11)
    _spot_check(analyst, project, samples.Design(size=5, limits={"modality": "image"}), checks=2)


def _second_reviews(admin: User, project: Project) -> None:
    configuration.change_project(admin, project, second_review_percent=100)
    for username in ("fr-validator", "fr-annotator-2", "cn-validator"):
        _decide(claims.claim_next(_person(username), project.pk), "approve")
    note = "Demo feedback: I would answer this without the picture."
    claim = claims.claim_next(_person("cn-annotator-2"), project.pk)
    _decide(claim, "revise", defects=["image-not-needed"], note=note)
    configuration.change_project(admin, project, second_review_percent=0)


def _gold(analyst: User, project: Project, country: str, *, planted: bool) -> None:
    # Gold leaves the benchmark, and a country has only one image question to show.
    item = _first(project, country, State.IN_REVIEW, has_image=False)
    assert item.revision
    if planted:
        assert item.revision.answer_index is not None
        wrong = (item.revision.answer_index + 1) % project.option_count
        gold.make_gold(analyst, item, "wrong-key", {"answer_index": wrong})
    else:
        gold.make_gold(analyst, item)
    member = access.get_member(_person(f"{country.lower()}-validator"), project.pk)
    copy = gold_queue.copy_for(member)
    assert copy
    claim = claims.take_seat(member, VALIDATION, copy)
    _decide(claim, "revise" if planted else "approve", defects=["wrong-key"] if planted else [])


def _spot_check(analyst: User, project: Project, design: samples.Design, checks: int) -> None:
    samples.draw_sample(analyst, project, design)
    for _ in range(checks):
        _decide(claims.claim_next(analyst, project.pk, "spot_check"), "approve")


def _decide(claim: Claim | None, decision: str, **verdict: Any) -> None:
    assert claim
    claims.answer_claim(claim.user, claim, claim.order.index(claim.revision.answer_index))
    record_verdict(claim.user, claim, decision, **verdict)


def _first(project: Project, country: str, state: str, **facts: Any) -> Item:
    return project.items.filter(locale__country=country, state=state, **facts).earliest("pk")


def _person(username: str) -> User:
    return User.objects.get(username=username)
