"""Importing people, glossaries and sources. Each row goes through the rule that adds one by hand."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from annotation import access
from annotation.activity import mail
from annotation.files import ListEntry, ReadOptions, Refusal, open_table
from annotation.importing import uploads
from annotation.jobs.queue import enqueue
from annotation.jobs.running import Watcher
from annotation.models import Job, Locale, Project, Role, Source, User
from annotation.models.projects import PROJECT_ROLES
from annotation.people import team
from annotation.projects import configuration
from annotation.projects.locales import locale_with_code
from annotation.sources import collecting

JOB = "import_list"
MAX_PEOPLE = 500
WHERE = {"locale": ("country", "country code")}


@dataclass
class ListOutcome:
    added: int = 0
    unchanged: int = 0
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Username -> the secret of a new account's link. It is shown once and never stored.
    secrets: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ListLine:
    actor: User
    project: Project
    locale: Locale | None
    entry: ListEntry
    outcome: ListOutcome
    link_seed: str

    def required_locale(self) -> Locale:
        if not self.locale:
            raise ValidationError(
                _("The row names no country. Add a country column, or choose one for the file.")
            )
        return self.locale


@dataclass(frozen=True)
class ListKind:
    """`add` returns whether the row changed anything."""

    label: StrOrPromise
    columns: Mapping[str, Sequence[str]]
    required: tuple[str, ...]
    add: Callable[[ListLine], bool]


def _add_person(line: ListLine) -> bool:
    values = line.entry.values
    role = values["role"].casefold()
    if role not in Role.values:
        raise ValidationError(_("The role must be one of: %(known)s.") % {"known": ", ".join(Role.values)})
    locale = None if role in PROJECT_ROLES else line.locale
    username = User.normalize_username(values["username"] or values["email"])
    person = {"username": username, "name": values["name"], "email": values["email"]}
    known = team.existing_account(**person)
    if known and line.project.memberships.filter(user=known, role=role, locale=locale).exists():
        return False
    status = values["status"].casefold() or team.first_status(line.project, username, role)
    _member, secret = team.add_member(
        line.actor, line.project, role=role, locale=locale, status=status, link_seed=line.link_seed, **person
    )
    if secret:
        line.outcome.secrets[username] = secret
    return True


def _add_term(line: ListLine) -> bool:
    values = {name: line.entry.values[name] for name in ("english", "native", "note")}
    locale = line.required_locale()
    known = locale.glossary.filter(english=values["english"]).first()
    if known:
        values["note"] = values["note"] or known.note
        if (known.native, known.note) == (values["native"], values["note"]):
            return False
    configuration.save_row(
        line.actor, line.project, configuration.GLOSSARY, {"locale": locale, **values}, known
    )
    return True


def _add_source(line: ListLine) -> bool:
    _place, values, picture = line.entry
    if values["image"] and not picture:
        raise ValidationError(_("The picture “%(name)s” is not among the files.") % {"name": values["image"]})
    details = {name: values[name] for name in ("passage", "url", "licence", "credit")}
    kind = values["kind"] and (collecting.kind_named(values["kind"]) or Source.Kind.OTHER)
    image = io.BytesIO(picture.read()) if picture else None
    return collecting.ensure_source(line.actor, line.required_locale(), image=image, kind=kind, **details)[1]


KINDS = {
    "sources": ListKind(
        gettext_lazy("Sources"),
        {
            **WHERE,
            "passage": ("text", "context", "paragraph"),
            "image": ("picture", "photo", "file", "image name"),
            "kind": ("type", "source type", "kind of source"),
            "url": ("link", "address", "web address"),
            "licence": ("license",),
            "credit": ("author", "attribution", "photographer"),
        },
        (),
        _add_source,
    ),
    "glossary": ListKind(
        gettext_lazy("Glossary"),
        {
            **WHERE,
            "english": ("en", "term"),
            "native": ("translation", "local"),
            "note": ("notes", "meaning"),
        },
        ("english", "native"),
        _add_term,
    ),
    "people": ListKind(
        gettext_lazy("People"),
        {
            **WHERE,
            "username": ("user", "login"),
            "name": ("full name",),
            "email": ("e-mail", "mail"),
            "role": (),
            "status": (),
        },
        ("role",),
        _add_person,
    ),
}


def start_list(
    actor: User,
    project: Project,
    what: str,
    files: Sequence[UploadedFile],
    locale: Locale | None,
    link_seed: str = "",
) -> Job | ListOutcome:
    """People are added at once, because their links must not be stored. The rest become a job."""
    access.require_admin(actor, project.pk)
    stored = uploads.store_uploads(files)
    if what != "people":
        return enqueue(actor, project, JOB, what=what, files=stored, locale=locale and locale.pk)
    try:
        outcome = import_list(actor, project, what, stored, locale, _refuse_a_crowd, link_seed)
    finally:
        uploads.discard(stored)
    if mailed := mail.send_links(project, outcome.secrets):
        outcome.notes.append(_("Links were emailed to: %(people)s.") % {"people": ", ".join(mailed)})
    return outcome


def import_list(
    actor: User,
    project: Project,
    what: str,
    files: list[uploads.Stored],
    default: Locale | None,
    watch: Watcher,
    link_seed: str = "",
) -> ListOutcome:
    access.require_admin(actor, project.pk)
    kind, outcome, locales = KINDS[what], ListOutcome(), list(project.locales.all())
    with uploads.laid_out(files) as folder:
        options = ReadOptions(beside=False, picture_dirs=[folder.pictures])
        picture_field = "image" if "image" in kind.columns else ""
        for path, name in folder.tables:
            try:
                with open_table(
                    path, kind.columns, kind.required, name=name, picture_field=picture_field, options=options
                ) as table:
                    outcome.notes += table.notes
                    for done, entry in enumerate(table.entries):
                        watch(done, len(table.entries))
                        _add_row(kind, ListLine(actor, project, default, entry, outcome, link_seed), locales)
            except Refusal as refusal:
                if len(folder.tables) == 1:
                    raise
                outcome.problems.append(str(refusal))
    return outcome


def _add_row(kind: ListKind, line: ListLine, locales: list[Locale]) -> None:
    outcome = line.outcome
    try:
        if written := line.entry.values["locale"]:
            line = replace(line, locale=_named_locale(locales, written))
        added = kind.add(line)
    except ValidationError as error:
        by_field = error.message_dict.items() if hasattr(error, "error_dict") else [("", error.messages)]
        causes = (f"{name}: {' '.join(texts)}".removeprefix(": ") for name, texts in by_field)
        outcome.problems.append(f"{line.entry.place}: {' '.join(causes)}")
    except Refusal as refusal:
        outcome.problems.append(f"{line.entry.place}: {refusal}")
    else:
        outcome.added += added
        outcome.unchanged += not added


def _named_locale(locales: list[Locale], written: str) -> Locale:
    if locale := locale_with_code(locales, written):
        return locale
    name = written.casefold()
    named = [at for at in locales if name in (at.country.casefold(), at.country_name.casefold())]
    if len(named) > 1:
        message = _("“%(written)s” has several languages here. Write one of: %(known)s.")
        raise ValidationError(message % {"written": written, "known": ", ".join(at.code for at in named)})
    if not named:
        message = _("“%(written)s” is not one of the project's countries: %(known)s.")
        raise ValidationError(message % {"written": written, "known": ", ".join(at.code for at in locales)})
    return named[0]


def _refuse_a_crowd(done: int, total: int) -> None:
    if total > MAX_PEOPLE:
        raise Refusal(_("Import at most %(limit)d people at a time.") % {"limit": MAX_PEOPLE})
