"""Turning two-step sign-in on and off."""

import re

import segno
from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation.pages.frame import Request, page, posted, show
from annotation.pages.signing_in import CodeField, PasswordField, refusals_on, renew, slowed
from annotation.people import second_step


class SetUpForm(forms.Form):
    password = PasswordField(_("Your password"))
    code = CodeField(_("The six digits that the app now shows."))


class ProofForm(SetUpForm):
    code = CodeField(_("From your app, or one of your recovery codes."))


@page("GET", "POST")
def second_step_page(request: Request) -> HttpResponse:
    return slowed(request, _manage(request) if second_step.is_on(request.user) else _set_up(request))


def _set_up(request: Request) -> HttpResponse:
    second_step.require_offered(request.user)
    if request.POST.get("action") == "begin":
        second_step.begin(request.user)
        return redirect("second_step")
    form = SetUpForm(posted(request))
    if form.is_valid():
        with refusals_on(request, form):
            return renew(
                request, _show_codes(request, second_step.turn_on(request.user, **form.cleaned_data))
            )
    if not (app := second_step.begun(request.user)):
        return show(request, None, "accounts/second_step_set_up.html")
    if form.errors:
        # On a phone, the form is below the picture and out of sight.
        form.fields["code" if "code" in form.errors else "password"].widget.attrs["autofocus"] = True
    address = second_step.app_address(app)
    picture = segno.make_qr(address).svg_data_uri(scale=5, light="#fff")
    context = {"address": address, "picture": picture, "key": " ".join(re.findall("....", app.key))}
    return show(request, None, "accounts/second_step_set_up.html", form=form, **context)


def _manage(request: Request) -> HttpResponse:
    action = request.POST.get("action")
    form = ProofForm(request.POST if action in ("codes", "off") else None)
    if form.is_valid():
        with refusals_on(request, form):
            if action == "codes":
                return _show_codes(
                    request, second_step.renew_recovery_codes(request.user, **form.cleaned_data)
                )
            second_step.turn_off(request.user, **form.cleaned_data)
            messages.success(request, _("Two-step sign-in is off."))
            return redirect("account")
    left = second_step.recovery_codes_left(request.user)
    return show(request, None, "accounts/second_step.html", form=form, left=left)


def _show_codes(request: Request, codes: list[str]) -> HttpResponse:
    return show(request, None, "accounts/recovery_codes.html", codes=codes)
