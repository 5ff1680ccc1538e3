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
                return _show_link(request, mine, member, secret)
            messages.success(request, _("%(name)s has the new role.") % {"name": member.user})
            return redirect("people", slug)
    return show(request, mine, "settings/people.html", form=form, memberships=team.memberships(mine))


@page("POST")
def member_status(request: Request, slug: str, pk: int) -> HttpResponse:
    mine = access.enter(request.user, slug)
    member = team.set_member_status(request.user, team.membership(mine, pk), request.POST.get("status", ""))
    messages.success(request, f"{member.user}: {member.get_status_display()}")
    return redirect("start") if member.user == request.user else redirect("person", slug, member.user_id)


@page("POST")
def password_link(request: Request, slug: str, pk: int) -> HttpResponse:
    mine = access.enter(request.user, slug)
    member = team.membership(mine, pk)
    return _show_link(request, mine, member, team.issue_password_link(request.user, member))


def _show_link(request: Request, mine: access.Standing, member: Membership, secret: str) -> HttpResponse:
    emailed = bool(mail.send_links(mine.project, {member.user.username: secret}))
    context = {"link": link_url(request, secret), "days": accounts.LINK_DAYS, "emailed": emailed}
    undelivered = settings.SENDS_MAIL and member.user.email and not emailed
    return show(request, mine, "settings/link.html", member=member, undelivered=undelivered, **context)
