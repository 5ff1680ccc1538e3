"""The admin's list of people."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation import access, accounts, mail, team
from annotation.models import Membership, Role
from annotation.pages.forms import LocaleField, offer_locales
from annotation.pages.frame import Request, errors_on, page, posted, show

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
    locale = LocaleField(required=False, help_text=_("Annotators and validators need one."))
    skip_training = forms.BooleanField(
        label=_("Active at once"),
        required=False,
        help_text=_("Otherwise a new annotator or validator starts as a trainee."),
    )


def link_url(request: HttpRequest, secret: str) -> str:
    return request.build_absolute_uri(reverse("welcome", args=[secret]))


@page("GET", "POST")
def people(request: Request, slug: str) -> HttpResponse:
    mine = access.enter(request.user, slug).require(Role.ADMIN)
    form = MemberForm(posted(request))
    roles = [(role.value, role.label) for role in mine.project.roles]
    form.fields["role"] = forms.ChoiceField(label=_("Role"), choices=roles)
    offer_locales(form, mine.project.locales.all())
    if form.is_valid():
        with errors_on(form):
            values = form.cleaned_data
            if not values.pop("skip_training"):
                values["status"] = team.first_status(mine.project, values["username"], values["role"])
            member, secret = team.add_member(request.user, mine.project, **values)
            if secret:
                return _send_link(request, member, secret)
            messages.success(request, _("%(name)s has the new role.") % {"name": member.user})
            return redirect("people", slug)
    return show(request, mine, "settings/people.html", form=form, memberships=team.memberships(mine))


@page("POST")
def member_status(request: Request, slug: str, pk: int) -> HttpResponse:
    mine = access.enter(request.user, slug)
    member = team.set_member_status(request.user, team.membership(mine, pk), request.POST.get("status", ""))
    messages.success(request, f"{member.user}: {member.get_status_display()}")
    return redirect("start") if member.user == request.user else redirect("person", slug, member.user_id)


@page("GET", "POST")
def password_link(request: Request, slug: str, pk: int) -> HttpResponse:
    """POST makes a link, and GET shows the one that this browser has just made."""
    mine = access.enter(request.user, slug)
    member = team.membership(mine, pk)
    if request.method == "POST":
        return _send_link(request, member, team.issue_password_link(request.user, member))
    kept = request.get_signed_cookie(LINK_COOKIE, "", salt=_salt(request), max_age=LINK_SHOWN_SECONDS)
    secret, _dot, emailed = (kept or "").partition(".")
    if not accounts.is_live_link(member.user, secret):
        messages.info(request, _("That link is no longer shown. If they need one, make a new link."))
        return redirect("person", slug, member.user_id)
    context = {"link": link_url(request, secret), "days": accounts.LINK_DAYS, "emailed": bool(emailed)}
    undelivered = settings.SENDS_MAIL and member.user.email and not emailed
    return show(request, mine, "settings/link.html", member=member, undelivered=undelivered, **context)


def _send_link(request: Request, member: Membership, secret: str) -> HttpResponse:
    """A redirect, or a reload would make another link and end this one. The server keeps no secret for it."""
    emailed = mail.send_links(member.project, {member.user.username: secret})
    response = redirect("password_link", member.project.slug, member.pk)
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
