"""What every endpoint shares."""

import copy
import functools
from collections.abc import Callable, Sequence
from typing import Any, cast

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.exceptions import APIException
from rest_framework.fields import empty
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.limits import limit_fields
from annotation.files.limits import unstorable
from annotation.models import Locale, User
from annotation.projects.locales import locale_with_code


class PlainSerializer(serializers.Serializer[Any]):
    """The shape of a request or a reply. It never saves anything."""

    def get_fields(self) -> dict[str, Any]:
        """Making a field costs more than checking it, so one that a JSON request leaves out is not made."""
        if type(sent := getattr(self, "initial_data", None)) is not dict:
            return super().get_fields()
        return {
            name: copy.deepcopy(field)
            for name, field in _all_fields(type(self)).items()
            if name in sent or field.required or field.default is not empty
        }


@functools.cache
def _all_fields(serializer: type[PlainSerializer]) -> dict[str, Any]:
    return serializers.Serializer.get_fields(serializer())


class Text(serializers.CharField):
    """Optional, and kept as typed. Null is taken as empty."""

    def __init__(self, **options: Any) -> None:
        super().__init__(
            **{
                "required": False,
                "allow_blank": True,
                "allow_null": True,
                "trim_whitespace": False,
                **options,
            }
        )

    def run_validation(self, *args: Any, **kwargs: Any) -> str:
        return super().run_validation(*args, **kwargs) or ""


class TextByName(serializers.DictField):
    child = Text()

    def to_internal_value(self, data: Any) -> dict[Any, Any]:
        if isinstance(data, dict) and any(len(name) > 40 or unstorable(name) for name in data):
            raise serializers.ValidationError(_("A name here is too long, or is not plain text."))
        return super().to_internal_value(data)


class LocaleCode(serializers.CharField):
    """A locale of the project in the URL, written like IN-hi."""

    def run_validation(self, *args: Any, **kwargs: Any) -> Any:
        code = super().run_validation(*args, **kwargs)
        if not code:
            return None
        locales = self.context["project"].locales.all()
        if locale := locale_with_code(locales, code):
            return locale
        known = ", ".join(locale.code for locale in locales)
        raise serializers.ValidationError(_("Choose one of: %(known)s.") % {"known": known})

    def to_representation(self, value: Any) -> str:
        return value.code if isinstance(value, Locale) else str(value)


class Endpoint(GenericAPIView[Any]):
    @property
    def actor(self) -> User:
        return cast(User, self.request.user)

    def enter(self, slug: str) -> access.Member:
        return access.enter(self.actor, slug)

    def read(
        self,
        serializer: type[serializers.Serializer[Any]],
        member: access.Member | None = None,
        **options: Any,
    ) -> dict[str, Any]:
        body = serializer(data=self.request.data, context={"project": member and member.project}, **options)
        limit_fields(body)
        body.is_valid(raise_exception=True)
        return dict(body.validated_data)

    def read_query(self, serializer: type[serializers.Serializer[Any]]) -> dict[str, Any]:
        query = serializer(data=self.request.query_params)
        query.is_valid(raise_exception=True)
        return dict(query.validated_data)

    def read_for(
        self, serializer: type[serializers.Serializer[Any]], find: Callable[[], object]
    ) -> dict[str, Any]:
        """For a rule that finds its own subject. What `find` cannot reach is a 404, whatever the body."""
        try:
            return self.read(serializer)
        except APIException:
            find()
            raise

    def listing(self, rows: Any, describe: Callable[[Sequence[Any]], Any]) -> Response:
        return self.get_paginated_response(describe(self.paginate_queryset(rows) or []))

    def listing_of(self, rows: Any, serializer: type[serializers.Serializer[Any]]) -> Response:
        return self.listing(rows, lambda page: serializer(page, many=True).data)


class Download(Endpoint):
    """Replies with a file, whatever type the client says that it accepts."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)
