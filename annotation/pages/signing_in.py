"""Signing in: the password, then a code for those who turned that on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotation.models import User
from annotation.pages import languages
from annotation.pages.frame import errors_on, next_page, posted, show
from annotation.people import accounts, login_throttle, second_step

KNOWN_COOKIE = "known"
# A workshop's computer is shared.
MOST_KNOWN = 50
WAITING = "waits_for_code"
CODE_SECONDS = 600
FEW_RECOVERY_CODES = 3


class PasswordField(forms.CharField):
    def __init__(self, label: Any, *, new: bool = False, **options: Any) -> None:
        if new:
            options.setdefault("help_text", _("At least 8 characters."))
        widget = forms.PasswordInput({"autocomplete": "new-password" if new else "current-password"})
        super().__init__(label=label, strip=False, max_length=accounts.MAX_PASSWORD, widget=widget, **options)


class CodeField(forms.CharField):
    def __init__(self, help_text: Any) -> None:
        widget = forms.TextInput({"autocomplete": "one-time-code", "autocapitalize": "none", "dir": "ltr"})
        super().__init__(label=_("Code"), help_text=help_text, max_length=second_step.MAX_CODE, widget=widget)


class SignInForm(forms.Form):
    username = forms.CharField(
        label=_("Username"),
        max_length=80,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none", "autofocus": True}),
    )
    password = PasswordField(_("Password"))


class CodeForm(forms.Form):
    code = CodeField(_("The six digits in your authenticator app, or one of your recovery codes."))
    code.widget.attrs["autofocus"] = True


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(posted(request))
    onward = next_page(request)
    if form.is_valid():
        with refusals_on(request, form):
            return admit(request, _owner(request, **form.cleaned_data), onward)
    return slowed(request, show(request, None, "accounts/login.html", form=form, next=onward))


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def enter_code(request: HttpRequest) -> HttpResponse:
    if not (user := _waiting(request)):
        if request.session.pop(WAITING, None):
            messages.warning(request, _("That sign-in has expired. Start again with your password."))
        return redirect("login")
    form = CodeForm(posted(request))
    if form.is_valid():
        with refusals_on(request, form):
            second_step.pass_step(user, form.cleaned_data["code"])
            response = _let_in(request, user, request.session.pop(WAITING)["next"])
            if second_step.recovery_codes_left(user) <= FEW_RECOVERY_CODES:
                messages.warning(
                    request, _("Few recovery codes are left. Make new ones on your account page.")
                )
            return response
    return slowed(request, show(request, None, "accounts/code.html", form=form))


def admit(request: HttpRequest, user: User, onward: str = "") -> HttpResponse:
    """For someone who has just given their password, or set it through a link."""
    if not second_step.is_on(user):
        return _let_in(request, user, onward)
    auth.logout(request)
    until = timezone.now().timestamp() + CODE_SECONDS
    request.session[WAITING] = {"user": user.pk, "mark": _mark(user), "until": until, "next": onward}
    return redirect("login_code")


def renew(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """After the password's hash has changed, this browser stays signed in and known."""
    user = cast(User, request.user)
    auth.update_session_auth_hash(request, user)
    return _remember(request, user, response)


@contextmanager
def refusals_on(request: HttpRequest, form: forms.Form) -> Iterator[None]:
    try:
        with errors_on(form):
            yield
    except login_throttle.TooManyGuesses as refusal:
        form.add_error(None, str(refusal))
        request.META["nrityam.retry_after"] = refusal.seconds


def slowed(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """A 429, if `refusals_on` met too many guesses."""
    if seconds := request.META.get("nrityam.retry_after"):
        response.status_code, response["Retry-After"] = 429, str(seconds)
    return response


def _owner(request: HttpRequest, username: str, password: str) -> User:
    username = User.normalize_username(username)
    named = User.objects.filter(username=username).first()
    known = bool(named and _mark(named) in _marks(request))
    with login_throttle.counted(
        login_throttle.sign_in(username, request.META.get("REMOTE_ADDR", ""), known_browser=known)
    ):
        if not (user := auth.authenticate(request, username=username, password=password)):
            raise forms.ValidationError(_("The username or the password is wrong."))
    return user


def _waiting(request: HttpRequest) -> User | None:
    waiting = request.session.get(WAITING)
    if not waiting or waiting["until"] < timezone.now().timestamp():
        return None
    user = User.objects.filter(pk=waiting["user"], is_active=True).first()
    same_password = user and constant_time_compare(_mark(user), waiting["mark"])
    return user if user and same_password and second_step.is_on(user) else None


def _let_in(request: HttpRequest, user: User, onward: str) -> HttpResponse:
    auth.login(request, user)
    if picked := languages.picked(request):
        accounts.choose_language(user, picked)
    return _remember(request, user, HttpResponseRedirect(onward or reverse("start")))


def _mark(user: User) -> str:
    """What a browser keeps to show that it knew this password. It signs nobody in."""
    return salted_hmac("known browser", f"{user.pk} {user.password}", algorithm="sha256").hexdigest()[:24]


def _marks(request: HttpRequest) -> list[str]:
    return [
        mark for mark in request.COOKIES.get(KNOWN_COOKIE, "").split(".") if mark.isalnum() and mark.isascii()
    ]


def _remember(request: HttpRequest, user: User, response: HttpResponse) -> HttpResponse:
    marks = list(dict.fromkeys([_mark(user), *_marks(request)]))[:MOST_KNOWN]
    response.set_cookie(
        KNOWN_COOKIE,
        ".".join(marks),
        max_age=365 * 24 * 3600,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
