from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.accounts import Secret, keep_session
from annotation.api.base import Endpoint, PlainSerializer
from annotation.people import second_step


class SecondStepSerializer(PlainSerializer):
    on = serializers.BooleanField()
    recovery_codes_left = serializers.IntegerField()


class AuthenticatorSerializer(PlainSerializer):
    key = serializers.CharField(help_text="In base 32.")
    address = serializers.CharField(help_text="The otpauth: address, for a QR code.")


class ProofSerializer(PlainSerializer):
    password = Secret()
    code = serializers.CharField(max_length=second_step.MAX_CODE)


class RecoveryCodesSerializer(PlainSerializer):
    recovery_codes = serializers.ListField(child=serializers.CharField(), help_text="Given once.")


@extend_schema(tags=["account"])
class SecondStep(Endpoint):
    @extend_schema(summary="Whether two-step sign-in is on", responses=SecondStepSerializer)
    def get(self, request: Request) -> Response:
        left = second_step.recovery_codes_left(self.actor)
        return Response({"on": second_step.is_on(self.actor), "recovery_codes_left": left})

    @extend_schema(summary="Get a key for your app", request=None, responses={201: AuthenticatorSerializer})
    def post(self, request: Request) -> Response:
        app = second_step.begin(self.actor)
        return Response({"key": app.key, "address": second_step.app_address(app)}, 201)


@extend_schema(tags=["account"])
class TurnOn(Endpoint):
    @extend_schema(
        summary="Turn two-step sign-in on", request=ProofSerializer, responses=RecoveryCodesSerializer
    )
    def post(self, request: Request) -> Response:
        second_step.require_offered(self.actor)
        codes = second_step.turn_on(self.actor, **self.read(ProofSerializer))
        keep_session(request, self.actor)
        return Response({"recovery_codes": codes})


@extend_schema(tags=["account"])
class TurnOff(Endpoint):
    @extend_schema(summary="Turn two-step sign-in off", request=ProofSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        second_step.turn_off(self.actor, **self.read(ProofSerializer))
        return Response(status=204)


@extend_schema(tags=["account"])
class RecoveryCodes(Endpoint):
    @extend_schema(
        summary="Replace your recovery codes", request=ProofSerializer, responses=RecoveryCodesSerializer
    )
    def post(self, request: Request) -> Response:
        codes = second_step.renew_recovery_codes(self.actor, **self.read(ProofSerializer))
        return Response({"recovery_codes": codes})


ROUTES = [
    path("me/second-step/", SecondStep.as_view(), name="api_second_step"),
    path("me/second-step/on/", TurnOn.as_view(), name="api_second_step_on"),
    path("me/second-step/off/", TurnOff.as_view(), name="api_second_step_off"),
    path("me/second-step/recovery-codes/", RecoveryCodes.as_view(), name="api_recovery_codes"),
]
