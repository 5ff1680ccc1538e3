"""One person's onboarding, and their leaving."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access, leaving, team
from annotation.api.base import Body, Endpoint, Text
from annotation.models import OnboardingPlan, Role, Step, User
from annotation.projects import settings_in
from review.onboarding import recording
from review.onboarding.activation import activate_if_ready
from review.onboarding.checklist import checklist, plan_of
from review.quality.quiz import restart_quiz


class OnboardingPlanShape(serializers.ModelSerializer[OnboardingPlan]):
    class Meta:
        model = OnboardingPlan
        fields = recording.PLAN_FIELDS

    def to_representation(self, instance: OnboardingPlan) -> dict[str, Any]:
        data = super().to_representation(instance)
        return {name: data[name] for name in settings_in(instance.project, data)}


class CriterionAnswerShape(Body):
    criterion = serializers.IntegerField()
    text = serializers.CharField(read_only=True)
    met = serializers.BooleanField(allow_null=True)


class StepShape(Body):
    step = serializers.ChoiceField(Step.choices)
    done = serializers.BooleanField()
    waived = serializers.BooleanField()
    failed = serializers.BooleanField()
    note = serializers.CharField()
    detail = serializers.CharField(
        source="record.detail", allow_null=True, help_text="For a waiver, its reason."
    )


class ChecklistShape(Body):
    user = serializers.CharField()
    in_training = serializers.BooleanField()
    eligibility = CriterionAnswerShape(many=True)
    steps = StepShape(many=True)


class EligibilityShape(Body):
    answers = CriterionAnswerShape(many=True)


class ConfirmationShape(Body):
    step = serializers.ChoiceField(recording.CONFIRMED_STEPS)
    detail = Text(
        help_text='For the workshop, "live" or "recorded". Else the licence or version that was shown.'
    )


class WaiverShape(Body):
    step = serializers.ChoiceField(Step.choices)
    reason = serializers.CharField()


class ReassignmentShape(Body):
    to = serializers.CharField(write_only=True, help_text="An active annotator's username.")
    reassigned = serializers.IntegerField(read_only=True)


class AnonymisingShape(Body):
    username = serializers.CharField(
        help_text="Send the person's username to confirm. The reply has the new one."
    )
    write_off = serializers.BooleanField(
        default=False, write_only=True, help_text="Never pay what they are still owed."
    )


def _checklist(mine: access.Standing, user: User) -> Response:
    steps = checklist(mine.project, user)
    answers = [{"criterion": each.pk, "text": each.text, "met": met} for each, met in steps.answers]
    state = {
        "user": user.username,
        "in_training": steps.in_training,
        "eligibility": answers,
        "steps": steps.checks,
    }
    return Response(ChecklistShape(state).data)


@extend_schema(tags=["onboarding"])
class Plan(Endpoint):
    @extend_schema(summary="What newcomers must do", responses=OnboardingPlanShape)
    def get(self, request: Request, slug: str) -> Response:
        return Response(OnboardingPlanShape(plan_of(self.enter(slug).project)).data)

    @extend_schema(summary="Change it", request=OnboardingPlanShape, responses=OnboardingPlanShape)
    def patch(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        plan = recording.change_plan(self.actor, project, **self.read(OnboardingPlanShape, partial=True))
        return Response(OnboardingPlanShape(plan).data)


@extend_schema(tags=["onboarding"])
class OwnSteps(Endpoint):
    @extend_schema(summary="Your own steps", responses=ChecklistShape)
    def get(self, request: Request, slug: str) -> Response:
        mine = self.enter(slug)
        activate_if_ready(self.actor, mine.project, self.actor)
        return _checklist(mine, self.actor)

    @extend_schema(summary="Confirm one of your steps", request=ConfirmationShape, responses=ChecklistShape)
    def post(self, request: Request, slug: str) -> Response:
        mine = self.enter(slug)
        recording.confirm_step(self.actor, mine.project, **self.read(ConfirmationShape))
        return _checklist(mine, self.actor)


@extend_schema(tags=["onboarding"])
class PersonSteps(Endpoint):
    @extend_schema(summary="A person's steps, for admins and for that person", responses=ChecklistShape)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        mine = self.enter(slug)
        return _checklist(mine, team.person(mine, pk))

    @extend_schema(summary="Record their eligibility", request=EligibilityShape, responses=ChecklistShape)
    def patch(self, request: Request, slug: str, pk: int) -> Response:
        mine = self.enter(slug)
        user = team.person(mine, pk)
        given = self.read(EligibilityShape)["answers"]
        answers = {each["criterion"]: each["met"] for each in given if each["met"] is not None}
        recording.record_eligibility(self.actor, mine.project, user, answers)
        return _checklist(mine, user)


@extend_schema(tags=["onboarding"])
class Waivers(Endpoint):
    @extend_schema(summary="Waive a step", request=WaiverShape, responses=ChecklistShape)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        mine = self.enter(slug).require(Role.ADMIN)
        user = team.person(mine, pk)
        recording.waive_step(self.actor, mine.project, user, **self.read(WaiverShape))
        return _checklist(mine, user)


@extend_schema(tags=["onboarding"])
class QuizRestart(Endpoint):
    @extend_schema(summary="Let someone take the quiz again", request=None, responses=ChecklistShape)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        mine = self.enter(slug).require(Role.ADMIN)
        user = team.person(mine, pk)
        restart_quiz(self.actor, user, mine.project)
        return _checklist(mine, user)


@extend_schema(tags=["people"])
class Reassignment(Endpoint):
    @extend_schema(
        summary="Hand on a suspended person's unfinished questions",
        request=ReassignmentShape,
        responses=ReassignmentShape,
    )
    def post(self, request: Request, slug: str, pk: int) -> Response:
        mine = self.enter(slug).require(Role.ADMIN)
        user = team.person(mine, pk)
        heir = team.person_named(mine.project, self.read(ReassignmentShape)["to"], "to")
        return Response({"reassigned": leaving.reassign_drafts(self.actor, mine.project, user, heir)})


@extend_schema(tags=["people"])
class Anonymising(Endpoint):
    @extend_schema(
        summary="Anonymise a person, for good", request=AnonymisingShape, responses=AnonymisingShape
    )
    def post(self, request: Request, slug: str, pk: int) -> Response:
        mine = self.enter(slug).require(Role.ADMIN)
        user = team.person(mine, pk)
        return Response(
            {
                "username": leaving.anonymise(
                    self.actor, mine.project, user, **self.read(AnonymisingShape)
                ).username
            }
        )
