from typing import Any

from django.utils.translation import gettext as _
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from annotation.models import User
from annotation.people import accounts


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Any]:
        if user := accounts.token_owner(key):
            return user, None
        raise AuthenticationFailed(_("This token is unknown, or has been revoked."))
