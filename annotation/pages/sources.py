"""The source queue, and a source's page."""

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.core import pictures
from annotation.files.limits import MAX_FIELD_LENGTH, MAX_PASSAGE_LENGTH
from annotation.items.drafts import can_edit, save_draft, suffix_to_translate
from annotation.items.records import listed
from annotation.models import Item, Project, Role, Source
from annotation.pages.forms import PICTURE_TYPES, LocaleField, LongText, filled_later, offer_locales
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show
from annotation.sources import collecting
from annotation.sources.corrections import can_correct
from annotation.sources.missing_pictures import supply_picture

Relevance = Source.Relevance
KIND_CHOICES = [("", _("Choose…")), *Source.Kind.choices]


class DetailsForm(forms.Form):
    kind = forms.ChoiceField(label=_("Kind of source"), choices=KIND_CHOICES)
    url = forms.CharField(
        label=_("Web address"), required=False, widget=forms.URLInput, max_length=MAX_FIELD_LENGTH
    )
    licence = forms.CharField(
        label=_("Licence"),
        required=False,
        help_text=_("A picture needs one before it can be published."),
        widget=forms.TextInput({"list": "licences"}),
        max_length=MAX_FIELD_LENGTH,
    )
    credit = forms.CharField(
        label=_("Credit"),
        required=False,
        help_text=_("The author or photographer."),
        widget=forms.TextInput({"dir": "auto"}),
        max_length=MAX_FIELD_LENGTH,
    )


def _offer_kinds(form: DetailsForm, project: Project) -> None:
    field = form.fields["kind"]
    assert isinstance(field, forms.ChoiceField)
    about_dance = project.axes.filter(code="dance", retired=False).exists()
    hidden = {Source.Kind.BLOG if about_dance else Source.Kind.DANCE_BLOG} - {form.initial.get("kind")}
    field.choices = [pair for pair in KIND_CHOICES if pair[0] not in hidden]


class PictureField(forms.FileField):
    def __init__(self, *, required: bool) -> None:
        limits = _("JPEG, PNG, WebP or HEIC, up to %(size)d MB and %(pixels)d megapixels.")
        super().__init__(
            label=_("Picture"),
            required=required,
            help_text=filled_later(
                limits, {"size": pictures.MAX_MEGABYTES, "pixels": pictures.MAX_MEGAPIXELS}
            ),
            widget=forms.FileInput({"accept": PICTURE_TYPES, "data-max-megabytes": pictures.MAX_MEGABYTES}),
        )


class SourceForm(DetailsForm):
    locale = LocaleField()
    passage = LongText(label=_("Passage"), required=False, rows=7, max_length=MAX_PASSAGE_LENGTH)
    image = PictureField(required=False)


class RejectForm(forms.Form):
    reason = forms.CharField(
        label=_("Why is it not relevant?"),
        required=False,
        widget=forms.TextInput({"dir": "auto"}),
        max_length=500,
    )


class PictureForm(forms.Form):
    image = PictureField(required=True)


@page("GET")
def source_list(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug)
    if not member.can_collect:
        member.require(Role.ANNOTATOR, Role.ADMIN, Role.ANALYST)
    found = collecting.matching(member, request.GET.get("locale", ""), request.GET.get("q", ""))
    counts = found.aggregate(**{value: Count("pk", filter=Q(relevance=value)) for value in Relevance.values})
    chosen = request.GET.get("relevance", "")
    if chosen not in Relevance.values:
        chosen = Relevance.PENDING if counts[Relevance.PENDING] else Relevance.ACCEPTED
    rows = paginate(
        request, found.filter(relevance=chosen).order_by("pk" if chosen == Relevance.PENDING else "-pk")
    )
    shown = {source.first_version_id or source.pk: source.pk for source in rows}
    versions = Source.objects.filter(Q(pk__in=shown) | Q(first_version__in=shown))
    counted = member.project.items.filter(source__in=versions, copy_of=None, original=None).values_list(
        Coalesce("source__first_version", "source")
    )
    written = {shown[first]: count for first, count in counted.annotate(Count("pk"))}
    tabs = [(value, label, counts[value]) for value, label in Relevance.choices]
    reached = member.source_locales() | member.collecting_locales()
    locales = member.project.locales.all() if member.browses_all else reached
    return show(
        request,
        member,
        "sources/list.html",
        rows=rows,
        tabs=tabs,
        chosen=chosen,
        written=written,
        locales=locales,
    )


@page("GET", "POST")
def new_source(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require_collector()
    form = SourceForm(posted(request), request.FILES or None)
    draft = _draft_to_return_to(request, member)
    offer_locales(
        form, member.writing_locales().filter(pk=draft.locale_id) if draft else member.collecting_locales()
    )
    _offer_kinds(form, member.project)
    if form.is_valid():
        with errors_on(form):
            source = collecting.add_source(request.user, **form.cleaned_data)
            if not draft:
                return redirect("source", source.public_id)
            save_draft(request.user, draft, {"source": source})
            if collecting.earlier_copy(source):
                messages.warning(request, _("This passage or picture was already a source here."))
            return redirect("editor", slug, draft.public_id)
    picture_lost = bool(request.FILES) and "image" not in form.errors
    return show(request, member, "sources/new.html", form=form, picture_lost=picture_lost, draft=draft)


def _draft_to_return_to(request: Request, member: access.Member) -> Item | None:
    item = access.items(member).filter(public_id=request.GET.get("draft", "")).first()
    return item if item and can_edit(member, item) and suffix_to_translate(member, item) is None else None


@page("GET", "POST")
def source_page(request: Request, public_id: str) -> HttpResponse:
    member, source = access.source(request.user, public_id)
    action = request.POST.get("action")
    reject = RejectForm(request.POST if action == "reject" else None)
    details = DetailsForm(request.POST if action == "details" else None, initial=vars(source))
    _offer_kinds(details, member.project)
    picture = PictureForm(*((request.POST, request.FILES) if action == "picture" else ()))
    can_write = member.writes_from(source).exists()
    if action == "accept":
        collecting.decide_relevance(request.user, source, relevant=True)
        if not can_write:
            return redirect("source", public_id)
        return redirect(f"{reverse('write', args=[member.project.slug])}?source={public_id}")
    if reject.is_valid():
        with errors_on(reject):
            collecting.decide_relevance(request.user, source, relevant=False, **reject.cleaned_data)
            return _next_pending(request, member, source)
    if details.is_valid():
        with errors_on(details):
            collecting.change_source(request.user, source, **details.cleaned_data)
            messages.success(request, _("The details are saved."))
            return redirect("source", public_id)
    if picture.is_valid():
        with errors_on(picture):
            supply_picture(request.user, source, picture.cleaned_data["image"])
            return redirect("source", public_id)
    return show(
        request,
        member,
        "sources/detail.html",
        source=source,
        reject=reject,
        details=details,
        picture=picture,
        earlier=collecting.earlier_copy(source),
        items=listed(access.items(member).filter(source__in=source.versions(), original=None))[:50],
        latest=source.latest_version(),
        can_correct=not source.retired and can_correct(member, source),
        can_write=can_write,
        can_decide=can_write or source.locale_id in member.open_locale_ids,
    )


def _next_pending(request: Request, member: access.Member, rejected: Source) -> HttpResponse:
    messages.success(request, _("The source is set aside."))
    following = (
        access.sources(member)
        .filter(locale__in=rejected.locale.siblings(), relevance=Relevance.PENDING)
        .order_by("pk")
        .first()
    )
    return redirect("source", following.public_id) if following else redirect("sources", member.project.slug)
