"""The list of people, for admins and leads."""

import io
from secrets import token_urlsafe

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.activity import mail
from annotation.files.writing import write_table
from annotation.models import Membership, Role
from annotation.pages.forms import LocaleField, offer_locales
from annotation.pages.frame import Request, errors_on, page, posted, show
from annotation.people import accounts, team
from annotation.projects.locales import locale_with_code

LINK_COOKIE = "link"
LINK_SHOWN_SECONDS = 3600


class MemberForm(forms.Form):
    username = forms.CharField(
        label=_("Username"),
        help_text=_("A new one makes an account. An existing one gives that person another role."),
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off"}),
        max_length=80,
    )
    name = forms.CharField(label=_("Name"), required=False, max_length=120)
    email = forms.EmailField(label=_("Email"), required=False)
    role = forms.ChoiceField(label=_("Role"), choices=Role)
    locale = LocaleField(required=False, help_text=_("Annotators, validators and leads need one."))
    skip_training = forms.BooleanField(
        label=_("Active at once"),
        required=False,
        help_text=_("Otherwise a new annotator or validator starts as a trainee."),
    )


@page("GET", "POST")
def people(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require_manager()
    form = MemberForm(posted(request))
    roles = [(role.value, role.label) for role in team.grantable_roles(member)]
    form.fields["role"] = forms.ChoiceField(label=_("Role"), choices=roles)
    if not member.is_admin:
        form.fields["locale"] = LocaleField()
    offer_locales(form, locales := member.managed_locales())
    # Progress and the inbox link here with the role that is lacking.
    if role := request.GET.get("role"):
        form.initial = {"role": role}
        if locale := locale_with_code(locales, request.GET.get("locale", "")):
            form.initial["locale"] = locale
    if form.is_valid():
        with errors_on(form):
            values = form.cleaned_data
            if not values.pop("skip_training"):
                values["status"] = team.first_status(member.project, values["username"], values["role"])
            membership, secret = team.add_member(request.user, member.project, **values)
            if secret:
                return _send_link(request, membership, secret)
            messages.success(request, _("%(name)s has the new role.") % {"name": membership.user})
            return redirect("people", slug)
    return show(
        request,
        member,
        "settings/people.html",
        form=form,
        memberships=team.memberships(member),
        invited=team.invited(member).count(),
        seed=token_urlsafe(),
        days=accounts.LINK_DAYS,
    )


@page("POST")
def invitations(request: Request, slug: str) -> HttpResponse:
    project = access.enter(request.user, slug).project
    made = team.issue_pending_links(
        request.user, project, accounts.digest(request.POST.get("seed") or token_urlsafe())
    )
    rows = [[user.username, user.name, user.email, accounts.link_url(request, made[user])] for user in made]
    write_table(["username", "name", "email", "link"], rows, stream := io.BytesIO(), "csv")
    saved_as = {"Content-Disposition": f'attachment; filename="{slug}-invitations.csv"'}
    return HttpResponse(stream.getvalue(), "text/csv; charset=utf-8", headers=saved_as)


@page("POST")
def member_status(request: Request, slug: str, pk: int) -> HttpResponse:
    member = access.enter(request.user, slug)
    membership = team.set_member_status(
        request.user, team.membership(member, pk), request.POST.get("status", "")
    )
    messages.success(request, f"{membership.user}: {membership.get_status_display()}")
    return (
        redirect("start") if membership.user == request.user else redirect("person", slug, membership.user_id)
    )


@page("GET", "POST")
def password_link(request: Request, slug: str, pk: int) -> HttpResponse:
    """POST makes a link, and GET shows the one that this browser has just made."""
    member = access.enter(request.user, slug)
    membership = team.membership(member, pk)
    if request.method == "POST":
        return _send_link(request, membership, team.issue_password_link(request.user, membership))
    kept = request.get_signed_cookie(LINK_COOKIE, "", salt=_salt(request), max_age=LINK_SHOWN_SECONDS)
    secret, _dot, emailed = (kept or "").partition(".")
    if not accounts.is_live_link(membership.user, secret):
        messages.info(request, _("That link is no longer shown. If they need one, make a new link."))
        return redirect("person", slug, membership.user_id)
    context = {
        "link": accounts.link_url(request, secret),
        "days": accounts.LINK_DAYS,
        "emailed": bool(emailed),
    }
    undelivered = settings.SENDS_MAIL and membership.user.email and not emailed
    return show(
        request, member, "settings/link.html", membership=membership, undelivered=undelivered, **context
    )


def _send_link(request: Request, membership: Membership, secret: str) -> HttpResponse:
    """A redirect, or a reload would make another link and end this one. The server keeps no secret for it."""
    emailed = mail.send_links(membership.project, {membership.user.username: secret})
    response = redirect("password_link", membership.project.slug, membership.pk)
    response.set_signed_cookie(
        LINK_COOKIE,
        f"{secret}.emailed" if emailed else secret,
        salt=_salt(request),
        max_age=LINK_SHOWN_SECONDS,
        path=response["Location"],
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def _salt(request: Request) -> str:
    return f"link made by {request.user.pk}"
