from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.activity import mail
from annotation.api.base import Endpoint, LocaleCode, PlainSerializer, Text
from annotation.models import Membership, Role
from annotation.people import team
from annotation.people.accounts import link_url


class MembershipSerializer(PlainSerializer):
    id = serializers.IntegerField()
    project = serializers.CharField(source="project.slug")
    person = serializers.IntegerField(source="user_id")
    username = serializers.CharField(source="user.username")
    name = serializers.CharField(source="user.name")
    role = serializers.ChoiceField(Role.choices)
    locale = LocaleCode(allow_null=True)
    status = serializers.ChoiceField(Membership.Status.choices)
    link = serializers.URLField(
        required=False, help_text="For a new account: where its owner sets a password."
    )
    emailed = serializers.BooleanField(required=False, help_text="Whether that link was also sent by email.")


class NewMemberSerializer(PlainSerializer):
    username = serializers.CharField()
    name = Text()
    email = Text()
    role = serializers.ChoiceField(Role.choices)
    locale = LocaleCode(required=False, allow_null=True)
    status = serializers.ChoiceField(
        Membership.Status.choices,
        required=False,
        help_text="Active by default. A trainee is onboarded first.",
    )


class StatusSerializer(PlainSerializer):
    status = serializers.ChoiceField(Membership.Status.choices)


class LinkSerializer(PlainSerializer):
    link = serializers.URLField()
    emailed = serializers.BooleanField()


class InvitationSerializer(PlainSerializer):
    username = serializers.CharField()
    name = serializers.CharField()
    email = serializers.CharField()
    link = serializers.URLField()


class InvitationsSerializer(PlainSerializer):
    links = InvitationSerializer(many=True)


def _deliver(request: Request, membership: Membership, secret: str) -> dict[str, object]:
    emailed = mail.send_links(membership.project, {membership.user.username: secret})
    return {"link": link_url(request, secret), "emailed": bool(emailed)}


@extend_schema(tags=["people"])
class Members(Endpoint):
    @extend_schema(summary="List people's roles", responses=MembershipSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(team.memberships(self.enter(slug)), MembershipSerializer)

    @extend_schema(
        summary="Add a person, or a role", request=NewMemberSerializer, responses={201: MembershipSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require_manager()
        membership, secret = team.add_member(
            self.actor, member.project, **self.read(NewMemberSerializer, member)
        )
        link = _deliver(request, membership, secret) if secret else {}
        return Response({**MembershipSerializer(membership).data, **link}, 201)


@extend_schema(tags=["people"])
class Invitations(Endpoint):
    @extend_schema(
        summary="Make a new link for everyone who has not chosen a password",
        request=None,
        responses=InvitationsSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        made = team.issue_pending_links(self.actor, self.enter(slug).project)
        links = [
            {
                "username": user.username,
                "name": user.name,
                "email": user.email,
                "link": link_url(request, secret),
            }
            for user, secret in made.items()
        ]
        return Response({"links": links})


@extend_schema(tags=["people"])
class MemberView(Endpoint):
    @extend_schema(
        summary="Suspend or activate a role", request=StatusSerializer, responses=MembershipSerializer
    )
    def patch(self, request: Request, slug: str, pk: int) -> Response:
        membership = team.membership(self.enter(slug), pk)
        changed = team.set_member_status(self.actor, membership, **self.read(StatusSerializer))
        return Response(MembershipSerializer(changed).data)


@extend_schema(tags=["people"])
class PasswordLink(Endpoint):
    @extend_schema(
        summary="Make a one-time link that sets a password", request=None, responses=LinkSerializer
    )
    def post(self, request: Request, slug: str, pk: int) -> Response:
        membership = team.membership(self.enter(slug), pk)
        return Response(_deliver(request, membership, team.issue_password_link(self.actor, membership)))
