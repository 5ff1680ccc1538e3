"""One-time links, and a person's own account."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotation.models import User
from annotation.pages import languages
from annotation.pages.frame import Request, errors_on, page, posted, show
from annotation.pages.problems import problem
from annotation.pages.settings import model_form
from annotation.pages.signing_in import PasswordField, admit, refusals_on, renew, slowed
from annotation.people import accounts, second_step


class PasswordForm(forms.Form):
    password = PasswordField(_("Choose a password"), new=True)


class PasswordChangeForm(forms.Form):
    old_password = PasswordField(_("Old password"))
    new_password = PasswordField(_("New password"), new=True)
    again = PasswordField(_("The new password again"), new=True, help_text="")

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("new_password"):
            raise forms.ValidationError(_("The two new passwords differ."))


class FirstAdminForm(PasswordForm):
    name = forms.CharField(label=_("Your name"), required=False, max_length=120)
    username = forms.CharField(
        label=_("Username"),
        max_length=80,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    field_order = ["name", "username", "password"]


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What the token is for"), max_length=80)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        link = accounts.open_link(secret)
    except Http404:
        detail = _("It has been used, replaced, or has expired. Sign in, or ask an admin for a new link.")
        return problem(request, 404, str(_("This link no longer works")), str(detail))
    invited_in = accounts.preferred_language(link.user) if link.user else ""
    language = languages.speak_to_visitor(request, invited_in)
    form = (PasswordForm if link.user else FirstAdminForm)(posted(request))
    if form.is_valid():
        with errors_on(form):
            user = accounts.use_link(secret, **form.cleaned_data)
            accounts.choose_language(user, language)
            return admit(request, user)
    return show(request, None, "accounts/welcome.html", form=form, invited=link.user)


@page("GET", "POST")
def account(request: Request) -> HttpResponse:
    action = request.POST.get("action")
    password_form = PasswordChangeForm(request.POST if action == "password" else None)
    token_form = TokenForm(request.POST if action == "token" else None)
    details = [name for name in accounts.PROFILE if settings.SENDS_MAIL or name != "daily_email"]
    profile_form = model_form(
        User, tuple(details), request.POST if action == "profile" else None, request.user
    )
    profile_form.auto_id = "profile_%s"
    secret = ""
    if profile_form.is_valid():
        with errors_on(profile_form):
            accounts.change_profile(request.user, **profile_form.cleaned_data)
            messages.success(request, _("Your details are saved."))
            return redirect("account")
    if password_form.is_valid():
        with refusals_on(request, password_form):
            typed = password_form.cleaned_data
            accounts.change_password(request.user, typed["old_password"], typed["new_password"])
            messages.success(request, _("Your password is changed."))
            return renew(request, redirect("account"))
    if token_form.is_valid():
        with errors_on(token_form):
            secret = accounts.create_token(request.user, token_form.cleaned_data["name"])[1]
            token_form = TokenForm()
    response = show(
        request,
        None,
        "accounts/account.html",
        password_form=password_form,
        profile_form=profile_form,
        token_form=token_form,
        secret=secret,
        tokens=request.user.tokens.order_by("pk"),
        second_step_on=second_step.is_on(request.user),
        second_step_offered=second_step.is_offered(request.user),
    )
    return slowed(request, response)


@page("POST")
def revoke_token(request: Request, pk: int) -> HttpResponse:
    accounts.revoke_token(request.user, pk)
    messages.success(request, _("The token no longer works."))
    return redirect("account")
