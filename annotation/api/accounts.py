from django.contrib.auth import update_session_auth_hash
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, PlainSerializer, Text
from annotation.api.team import MembershipSerializer
from annotation.models import User
from annotation.people import accounts


class MeSerializer(PlainSerializer):
    id = serializers.IntegerField(read_only=True)
    username = serializers.CharField(read_only=True)
    name = Text()
    email = Text()
    daily_email = serializers.BooleanField(required=False)
    credit_name = Text(max_length=120, help_text="The name that later releases list. Empty, they list none.")
    pseudonym = serializers.CharField(read_only=True)
    memberships = MembershipSerializer(many=True, read_only=True)


class Secret(serializers.CharField):
    def __init__(self) -> None:
        super().__init__(trim_whitespace=False, max_length=accounts.MAX_PASSWORD)


class NewPasswordSerializer(PlainSerializer):
    old_password = Secret()
    new_password = Secret()


class TokenSerializer(PlainSerializer):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField()
    created_at = serializers.DateTimeField(read_only=True)
    key = serializers.CharField(
        read_only=True, required=False, help_text="Given once, when the token is made."
    )


def keep_session(request: Request, user: User) -> None:
    """The session that asked outlives the others."""
    if isinstance(request.successful_authenticator, SessionAuthentication):
        update_session_auth_hash(request, user)


@extend_schema(tags=["account"])
class Ping(Endpoint):
    @extend_schema(summary="Check that your token works", responses={204: None})
    def get(self, request: Request) -> Response:
        return Response(status=204)


@extend_schema(tags=["account"])
class Me(Endpoint):
    @extend_schema(summary="Who you are, and your roles", responses=MeSerializer)
    def get(self, request: Request) -> Response:
        return Response(MeSerializer(self.actor).data)

    @extend_schema(summary="Change your own details", request=MeSerializer, responses=MeSerializer)
    def patch(self, request: Request) -> Response:
        user = accounts.change_profile(self.actor, **self.read(MeSerializer, partial=True))
        return Response(MeSerializer(user).data)


@extend_schema(tags=["account"])
class Password(Endpoint):
    @extend_schema(summary="Change your password", request=NewPasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        accounts.change_password(self.actor, **self.read(NewPasswordSerializer))
        keep_session(request, self.actor)
        return Response(status=204)


@extend_schema(tags=["account"])
class Tokens(Endpoint):
    @extend_schema(summary="List your API tokens", responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.listing_of(self.actor.tokens.order_by("pk"), TokenSerializer)

    @extend_schema(summary="Make an API token", request=TokenSerializer, responses={201: TokenSerializer})
    def post(self, request: Request) -> Response:
        token, key = accounts.create_token(self.actor, **self.read(TokenSerializer))
        return Response({**TokenSerializer(token).data, "key": key}, 201)


@extend_schema(tags=["account"])
class Token(Endpoint):
    @extend_schema(summary="Revoke an API token", responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        accounts.revoke_token(self.actor, pk)
        return Response(status=204)
