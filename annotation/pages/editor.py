"""The editor. One view serves the page, its autosaves, and the form when there is no JavaScript."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from annotation import access
from annotation.checks import GlossaryEntry, glossary_hits
from annotation.core.answer_formats import FALSE, TRUE
from annotation.core.diffs import Change, diff
from annotation.core.errors import Blocked, EditConflict, Unchanged
from annotation.core.records import LETTERS, ORIGINAL, Record
from annotation.families.originals import changes_to_follow
from annotation.files.limits import unstorable
from annotation.items import alignment, history
from annotation.items.autosave import autosave
from annotation.items.changes import Changes, changed_record
from annotation.items.checking import check_item, with_reasons
from annotation.items.drafts import blank_item, can_edit, suffix_to_translate
from annotation.items.records import draft_record, revision_record
from annotation.items.sending import next_state, submit_item
from annotation.items.shortfall import format_shortfall, shortfall
from annotation.items.translation import take_translation
from annotation.models import Item, Role, Source, State, Verb
from annotation.models.base import new_public_id
from annotation.pages import editor_form
from annotation.pages.frame import Request, page, show
from annotation.pages.problems import wants_json
from annotation.pages.translating import about_the_original, leave_editor
from annotation.projects.locales import locale_with_code
from annotation.projects.terms import MAX_CODE, Vocabulary, missing_tags

SOURCES_OFFERED = 25
SENDING = ("send", "send_another")
REMOVING = {"remove": "", "remove_en": "_en"}
# Named in the page, so that a slow line fetches them together and not one import after another.
MODULES = [f"js/editor/{name}.js" for name in ("fields", "saving", "tools", "view")]


@dataclass
class PostResult:
    """What came of a POST."""

    item: Item
    status: int = 200
    errors: dict[str, str] = field(default_factory=dict)
    saved: bool = False
    go_to: str = ""


@page("GET")
def write(request: Request, slug: str) -> HttpResponse:
    """Give the new question its id now, so that a reload or a repeated save finds the same one."""
    member = access.enter(request.user, slug).require_writer()
    locales = member.writing_locales()
    if not {"source", "locale"} & request.GET.keys() and len(locales) != 1:
        return show(request, member, "editor/choose_country.html", locales=locales)
    return redirect(
        f"{reverse('editor', args=[slug, new_public_id()])}?{request.GET.urlencode()}".rstrip("?")
    )


@page("GET", "POST")
def editor(request: Request, slug: str, public_id: str) -> HttpResponse:
    # The script takes its token from the cookie, so an open tab would pass for whoever signed in next.
    if request.POST.get("writer", request.user.pseudonym) != request.user.pseudonym:
        return JsonResponse({"detail": _("Someone else is signed in on this device.")}, status=401)
    member = access.enter(request.user, slug).require_writer()
    item = _stored_or_blank(request, member, public_id)
    if request.method != "POST":
        if item.pk and not can_edit(member, item):
            return show(request, member, "editor/closed.html", item=item)
        access.note_reveals(request.user, [item])
        return _page(request, member, PostResult(item), editor_form.stored_values(item))
    result = _post(request, member, item)
    if wants_json(request):
        return JsonResponse(_reply(member, result), status=result.status)
    if result.status == 200:
        return redirect(result.go_to or request.path)
    return _page(request, member, result, {name: str(request.POST[name]) for name in request.POST})


def _stored_or_blank(request: Request, member: access.Member, public_id: str) -> Item:
    if stored := access.items(member).filter(public_id=public_id).first():
        stored.project = member.project
        return stored
    if Item.objects.filter(public_id=public_id).exists():
        raise Http404
    asked = request.GET
    source = (
        get_object_or_404(access.sources(member), public_id=asked["source"]) if "source" in asked else None
    )
    locales = member.writes_from(source) if source else member.writing_locales()
    code = None if source else asked.get("locale")
    if not (locale := locale_with_code(locales, code) if code else locales.first()):
        raise Http404
    item = blank_item(member, locale, public_id)
    item.version = 0
    # A colleague may have corrected the source, or set it aside, since this page was opened.
    source = source and source.latest_version()
    item.source = source if source and source.relevance != Source.Relevance.REJECTED else None
    if model := access.items(member).filter(public_id=asked.get("like", "")).first():
        item.tags = model.tags
        item.format = model.format if model.format in member.project.formats else item.format
    # An assignment links here with what it asks for.
    item.format = asked["format"] if asked.get("format") in member.project.formats else item.format
    if tags := {name.removeprefix("tag-"): asked[name] for name in asked if name.startswith("tag-")}:
        axes = {axis.code for axis in member.vocabulary.live_axes()}
        item.tags = {
            axis: str(code)[:MAX_CODE]
            for axis, code in tags.items()
            if axis in axes and not unstorable(str(code))
        }
    return item


def _post(request: Request, member: access.Member, item: Item) -> PostResult:
    result = PostResult(item)
    action = request.POST.get("action")
    try:
        changes = editor_form.read_changes(request.POST, item, suffix_to_translate(member, item))
        if action == "attach":
            chosen = access.sources(member).filter(
                public_id=request.POST.get("new_source", "").replace("\0", "")
            )
            changes |= {"source": chosen.first(), "evidence": ""}
            result.go_to = request.path
        elif action == "add_source":
            result.go_to = f"{reverse('new_source', args=[member.project.slug])}?draft={item.public_id}"
        elif action in REMOVING:
            changes |= editor_form.removal(item, REMOVING[action])
            result.go_to = request.path
        if not (action in SENDING and _sent_as_it_is(member, item, changes)):
            result.item = autosave(request.user, item, changes, editor_form.read_stamp(request.POST))
        result.saved = True
        if action in SENDING and not (result.item.is_stale and can_edit(member, result.item)):
            _send(request, member, result, another=action == "send_another")
        elif item.original_id:
            result.go_to = leave_editor(request, result.item, action)
    except ValidationError as error:
        result.status, result.go_to = 400, ""
        result.errors = {name: " ".join(texts) for name, texts in error.message_dict.items()}
    except Blocked as blocked:
        result.status = 400
        result.item.draft.findings = with_reasons(blocked.findings, result.item.draft)
    except Unchanged as unchanged:
        if unchanged.final or item.state == State.IN_TRANSLATION:
            result.status, result.errors = 400, {"general": str(unchanged)}
        else:
            messages.info(request, str(unchanged))
            result.go_to = reverse("appeal", args=[item.public_id])
    except EditConflict as conflict:
        result.status = 409
        result.item = access.item(request.user, item.public_id)[1]
        result.errors = {"general": f"{conflict} {_('Save again to replace it with the text below.')}"}
    return result


def _sent_as_it_is(member: access.Member, item: Item, changes: Changes) -> bool:
    """A request whose reply was lost comes again, when the item is no longer open to its sender."""
    if can_edit(member, item):
        return False
    record = draft_record(item)
    return changed_record(record, changes, Vocabulary(item.project_id)) == record


def _send(request: Request, member: access.Member, result: PostResult, *, another: bool) -> None:
    item = result.item
    if missing := missing_tags(item):
        raise ValidationError({axis.code: _("Choose one before you send.") for axis in missing})
    item = result.item = submit_item(request.user, item, version=item.version)
    queued = item.state == State.IN_TRANSLATION
    messages.success(request, _("Sent for translation.") if queued else _("Sent for review."))
    result.go_to = reverse("home", args=[member.project.slug])
    if another and item.original_id:
        if member.has(Role.ANNOTATOR) and (taken := take_translation(request.user, item.project_id)):
            result.go_to = reverse("editor", args=[member.project.slug, taken.public_id])
    elif another:
        place = {"source": item.source.public_id} if item.source else {"locale": item.locale.code}
        query = urlencode({**place, "like": item.public_id})
        result.go_to = f"{reverse('editor', args=[member.project.slug, new_public_id()])}?{query}"


def _live_parts(item: Item, findings: list[dict[str, Any]], errors: dict[str, str]) -> dict[str, Any]:
    """The parts of the page that change while someone types."""
    record = draft_record(item)
    terms = {GlossaryEntry(term.english, term.native): term for term in item.locale.glossary.all()}
    return {
        "item": item,
        "record": record,
        "notes": editor_form.notes_by_slot(item, findings, errors),
        "suggested": [terms[entry] for entry in glossary_hits(record, tuple(terms))],
        "glossary": list(terms.values()),
        "edits": {
            mark.field: [Change(mark.label, mark.suffix, diff(mark.before, mark.now))]
            for mark in alignment.marks(item.draft.alignment, record)
        },
        "unfinished": _unfinished_side(item, record),
        "send_label": _send_label(item, record),
    }


def _send_label(item: Item, record: Record) -> str:
    if item.original_id and item.revision and item.state == State.IN_TRANSLATION:
        as_sent = revision_record(item, item.revision).native == record.native
        if as_sent and changes_to_follow(item):
            return _("Confirm: it still fits")
    to_translators = bool(record.sides()) and item.state != State.IN_TRANSLATION == next_state(item, record)
    return _("Send for translation") if to_translators else _("Send for review")


def _unfinished_side(item: Item, record: Record) -> dict[str, str] | None:
    """A language that is only begun, beside one that could be sent without it."""
    sides = record.sides()
    if len(sides) < 2 or item.state == State.IN_TRANSLATION:
        return None
    rows = max(editor_form.options_wanted(item), *(len(side.wording.options) for side in sides))
    rows, texts = rows if record.format.shuffles else 0, [text for text in record.texts if text.required]
    boxes = [
        [*(getattr(at.wording, text.attribute) for text in texts), *at.wording.options[:rows]] for at in sides
    ]
    filled, whole = [sum(bool(text.strip()) for text in own) for own in boxes], len(texts) + rows
    if not min(filled) < max(filled) == whole:
        return None
    suffix = sides[filled.index(min(filled))].suffix
    return {"suffix": suffix, "language": _("English") if suffix else item.locale.language_name}


def _reply(member: access.Member, result: PostResult) -> dict[str, Any]:
    item = result.item
    if result.status == 409:
        theirs = editor_form.stored_values(item)
        if item.source_id in member.sealed_source_ids:
            del theirs["evidence"]
        return {"version": item.version, "theirs": theirs}
    parts = _live_parts(item, item.draft.findings, result.errors)
    slots = {
        name: render_to_string("editor/notes.html", {**parts, "member": member, "here": notes})
        for name, notes in parts["notes"].items()
    }
    slots |= {name: render_to_string(f"editor/{name}.html", parts) for name in ("glossary", "unfinished")}
    return {
        "version": item.version,
        "saved": result.saved,
        "slots": slots,
        "send_label": parts["send_label"],
        "go_to": result.go_to,
    }


def _sources_on_offer(member: access.Member, item: Item) -> QuerySet[Source]:
    usable = access.sources(member).filter(locale__in=item.locale.siblings())
    usable = usable.exclude(relevance=Source.Relevance.REJECTED)
    return usable.exclude(pk=item.source_id or 0).order_by("-pk")[:SOURCES_OFFERED]


def _first_side(item: Item) -> str:
    """A translator reads the original first. Anyone else gets the order that they last chose."""
    if item.state != State.IN_TRANSLATION:
        return ""
    return "english" if item.draft.text.get("origin_en") == ORIGINAL else "native"


def _for_an_author(member: access.Member, item: Item) -> dict[str, Any]:
    vocabulary = Vocabulary(item.project_id)
    return {
        "sources": _sources_on_offer(member, item),
        # Once a translator has done the second language, there is nothing to correct.
        "asks_original": not (item.pk and item.events.filter(verb=Verb.TRANSLATED).exists()),
        "tag_fields": editor_form.tag_fields(item, vocabulary),
        "needs": shortfall(item.locale, vocabulary, item.item_kind.main_axis)[:2],
        "format_needs": format_shortfall(member.project, item.locale)[:2],
    }


def _page(
    request: Request, member: access.Member, result: PostResult, values: dict[str, str]
) -> HttpResponse:
    item = result.item
    findings = item.draft.findings
    if item.pk and request.method != "POST":
        findings = with_reasons(check_item(member, item, draft_record(item)), item.draft)
    returned = item.state == State.CHANGES_REQUESTED or (item.original_id and item.revision_id)
    response = show(
        request,
        member,
        "editor/editor.html",
        values=values,
        source_hidden=item.source_id in member.sealed_source_ids,
        translating=suffix_to_translate(member, item),
        modules=MODULES,
        truths=[(str(TRUE), _("True")), (str(FALSE), _("False"))],
        formats=(formats := editor_form.formats_offered(item)),
        chosen=next((each for each in formats if each.code == values.get("format")), item.item_format),
        first=_first_side(item),
        suffixes=editor_form.suffixes(item),
        rows=[(str(at), LETTERS[at]) for at in range(editor_form.row_count(item))],
        feedback=history.feedback(item) if returned else [],
        tried=result.status != 200 or bool((item.batch_id or item.revision_id) and item.state == State.DRAFT),
        **_live_parts(item, findings, result.errors),
        **(about_the_original(item) if item.original_id else _for_an_author(member, item)),
    )
    response.status_code = result.status
    return response
