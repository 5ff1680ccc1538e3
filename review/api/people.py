"""One person's onboarding, and their leaving."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Endpoint, PlainSerializer, Text
from annotation.models import OnboardingPlan, Role, Step, User
from annotation.people import offboarding, team
from annotation.projects.configuration import settings_in
from review.onboarding import recording
from review.onboarding.activation import activate_if_ready
from review.onboarding.checklist import plan_of, shown_checklist
from review.quality.quiz import restart_quiz


class OnboardingPlanSerializer(serializers.ModelSerializer[OnboardingPlan]):
    class Meta:
        model = OnboardingPlan
        fields = recording.PLAN_FIELDS

    def to_representation(self, instance: OnboardingPlan) -> dict[str, Any]:
        data = super().to_representation(instance)
        return {name: data[name] for name in settings_in(instance.project, data)}


class CriterionAnswerSerializer(PlainSerializer):
    criterion = serializers.IntegerField()
    text = serializers.CharField(read_only=True)
    met = serializers.BooleanField(allow_null=True)


class StepSerializer(PlainSerializer):
    step = serializers.ChoiceField(Step.choices)
    done = serializers.BooleanField()
    waived = serializers.BooleanField()
    failed = serializers.BooleanField()
    note = serializers.CharField()
    detail = serializers.CharField(
        source="record.detail", allow_null=True, help_text="For a waiver, its reason."
    )


class ChecklistSerializer(PlainSerializer):
    user = serializers.CharField()
    in_training = serializers.BooleanField()
    eligibility = CriterionAnswerSerializer(many=True)
    steps = StepSerializer(many=True)


class EligibilitySerializer(PlainSerializer):
    answers = CriterionAnswerSerializer(many=True)


class ConfirmationSerializer(PlainSerializer):
    step = serializers.ChoiceField(recording.CONFIRMED_STEPS)
    detail = Text(
        help_text='For the workshop, "live" or "recorded". Else the licence or version that was shown.'
    )


class WaiverSerializer(PlainSerializer):
    step = serializers.ChoiceField(Step.choices)
    reason = serializers.CharField()


class ReassignmentSerializer(PlainSerializer):
    to = serializers.CharField(write_only=True, help_text="An active annotator's username.")
    reassigned = serializers.IntegerField(read_only=True)


class AnonymisingSerializer(PlainSerializer):
    username = serializers.CharField(
        help_text="Send the person's username to confirm. The reply has the new one."
    )
    write_off = serializers.BooleanField(
        default=False, write_only=True, help_text="Never pay what they are still owed."
    )


def _checklist(member: access.Member, user: User) -> Response:
    steps = shown_checklist(member, user)
    answers = [{"criterion": each.pk, "text": each.text, "met": met} for each, met in steps.answers]
    state = {
        "user": user.username,
        "in_training": steps.in_training,
        "eligibility": answers,
        "steps": steps.checks,
    }
    return Response(ChecklistSerializer(state).data)


@extend_schema(tags=["onboarding"])
class PlanView(Endpoint):
    @extend_schema(summary="What newcomers must do", responses=OnboardingPlanSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return Response(OnboardingPlanSerializer(plan_of(self.enter(slug).project)).data)

    @extend_schema(summary="Change it", request=OnboardingPlanSerializer, responses=OnboardingPlanSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        plan = recording.change_plan(self.actor, project, **self.read(OnboardingPlanSerializer, partial=True))
        return Response(OnboardingPlanSerializer(plan).data)


@extend_schema(tags=["onboarding"])
class OwnSteps(Endpoint):
    @extend_schema(summary="Your own steps", responses=ChecklistSerializer)
    def get(self, request: Request, slug: str) -> Response:
        member = self.enter(slug)
        activate_if_ready(self.actor, member.project, self.actor)
        return _checklist(member, self.actor)

    @extend_schema(
        summary="Confirm one of your steps", request=ConfirmationSerializer, responses=ChecklistSerializer
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug)
        recording.confirm_step(self.actor, member.project, **self.read(ConfirmationSerializer))
        return _checklist(member, self.actor)


@extend_schema(tags=["onboarding"])
class PersonSteps(Endpoint):
    @extend_schema(
        summary="A person's steps, for admins, their leads and that person", responses=ChecklistSerializer
    )
    def get(self, request: Request, slug: str, pk: int) -> Response:
        member = self.enter(slug)
        return _checklist(member, team.person(member, pk))

    @extend_schema(
        summary="Record their eligibility", request=EligibilitySerializer, responses=ChecklistSerializer
    )
    def patch(self, request: Request, slug: str, pk: int) -> Response:
        member = self.enter(slug)
        user = team.person(member, pk)
        if not team.sees_private(member, user):
            member.require(Role.ADMIN)
        given = self.read(EligibilitySerializer)["answers"]
        answers = {each["criterion"]: each["met"] for each in given if each["met"] is not None}
        recording.record_eligibility(self.actor, member.project, user, answers)
        return _checklist(member, user)


@extend_schema(tags=["onboarding"])
class Waivers(Endpoint):
    @extend_schema(summary="Waive a step", request=WaiverSerializer, responses=ChecklistSerializer)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        member = self.enter(slug).require(Role.ADMIN)
        user = team.person(member, pk)
        recording.waive_step(self.actor, member.project, user, **self.read(WaiverSerializer))
        return _checklist(member, user)


@extend_schema(tags=["onboarding"])
class QuizRestart(Endpoint):
    @extend_schema(summary="Let someone take the quiz again", request=None, responses=ChecklistSerializer)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        member = self.enter(slug).require_manager()
        user = team.person(member, pk)
        restart_quiz(self.actor, user, member.project)
        return _checklist(member, user)


@extend_schema(tags=["people"])
class Reassignment(Endpoint):
    @extend_schema(
        summary="Hand on a suspended person's unfinished questions",
        request=ReassignmentSerializer,
        responses=ReassignmentSerializer,
    )
    def post(self, request: Request, slug: str, pk: int) -> Response:
        member = self.enter(slug).require_manager()
        user = team.person(member, pk)
        heir = team.person_named(member.project, self.read(ReassignmentSerializer)["to"], "to")
        return Response({"reassigned": offboarding.reassign_drafts(self.actor, member.project, user, heir)})


@extend_schema(tags=["people"])
class Anonymising(Endpoint):
    @extend_schema(
        summary="Anonymise a person, for good", request=AnonymisingSerializer, responses=AnonymisingSerializer
    )
    def post(self, request: Request, slug: str, pk: int) -> Response:
        member = self.enter(slug).require(Role.ADMIN)
        user = team.person(member, pk)
        former = offboarding.anonymise(self.actor, member.project, user, **self.read(AnonymisingSerializer))
        return Response({"username": former.username})
