import zipfile
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.core.management import CommandParser

from annotation.items.changes import clean_text
from annotation.jobs.running import finish_job
from annotation.management.base import DatabaseCommand, counted, find_project, progress_bar, unusable
from annotation.models import Project, User
from exports.formats import packing
from exports.formats.manifest import NotARelease
from exports.management.admins import acting_admin
from exports.models import HoldReason, Release, Variant
from exports.releases import publishing, selection
from exports.releases.building import rebuild_release
from exports.releases.freezing import OPTIONS, TEXTS, freeze_release


class Command(DatabaseCommand):
    help = "Freeze a release if it is new, and write its files to a folder."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--project", required=True, help="the project's short name")
        parser.add_argument("--name", required=True, help="such as v1.0")
        parser.add_argument("--output", required=True, type=Path, help="a new folder, or an earlier release")
        parser.add_argument("--public", action="store_true", help="write the variant without the test keys")
        parser.add_argument("--rebuild", action="store_true", help="build the stored files again first")
        parser.add_argument("--publish", action="store_true", help="open its public page too")
        parser.add_argument(
            "--end-hidden-test", action="store_true", help="let other releases show its keys, for good"
        )
        parser.add_argument("--dry-run", action="store_true", help="only say what freezing would hold")
        parser.add_argument("--admin", help="who is recorded as freezing it; default: the first admin")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        new = parser.add_argument_group("for a new release").add_argument
        new("--description")
        new("--licence", help="of the questions, such as CC-BY-4.0; default: the project's")
        new("--creator", help="the team or institution to credit; default: the project's name")
        new("--url", help="where it will be published; default: its public page")
        new("--locale", action="append", help="only this one, such as IN-hi; may be repeated")
        new("--modality", choices=list(selection.MODALITIES))
        new("--complete-in", action="append", metavar="hi,ta", help="only families with all these languages")
        new("--tag", action="append", metavar="AXIS=TERM", help="only questions with it; may be repeated")
        new(
            "--extra",
            action="append",
            dest="extra_columns",
            metavar="HEADER",
            help="put this imported column in the full variant; may be repeated",
        )
        new("--dev-percent", type=int, help="put about this much of each country in a dev split")
        new("--seed", type=int, help="for balancing and splitting; default: 0")
        for flag, text in {
            "--balance-keys": "spread the right options evenly over the letters",
            "--withhold-keys": "also make a public variant without the test keys",
            "--omit-passages": "leave out the source passages",
            "--canary": "put a string in every record, by which training on it can be detected",
        }.items():
            new(flag, action="store_true", default=None, help=text)

    def run(self, **options: Any) -> None:
        project = find_project(options["project"])
        admin = acting_admin(project, options["admin"])
        if options["dry_run"]:
            withhold_keys = bool(options["withhold_keys"])
            found = selection.preview(admin, project, _filters(options), withhold_keys=withhold_keys)
            self._preview(found, options["json"])
            return
        variant, output = Variant.PUBLIC if options["public"] else Variant.FULL, options["output"]
        try:
            # Before freezing, which cannot be undone.
            packing.require_room(output)
            release = _built(admin, _frozen(admin, project, options), options["rebuild"])
            if options["end_hidden_test"]:
                publishing.end_hidden_test(admin, release)
            if options["publish"]:
                publishing.publish_release(admin, release, True)
            archive = release.archives[variant]
            with default_storage.open(archive["stored"]) as file, progress_bar("Writing") as watch:
                packing.unpack(file, output, watch)
        except NotARelease as error:
            raise unusable(str(error)) from error
        except zipfile.BadZipFile as error:
            raise unusable(f"The stored files are damaged ({error}). Run this with --rebuild.") from error
        result = {"name": release.name, "items": release.item_count, "sha256": archive["content_sha256"]}
        if options["json"]:
            self.print_json(result | _families(release.item_count, release.family_count))
            return
        self.stdout.write(f"Wrote {counted(release.item_count, 'item')} of {release.name} to {output}.")
        self._count_families(release.item_count, release.family_count)
        self.stdout.write(f"Content hash: {result['sha256']}")
        self._list_left_out(release.facts["held_back"], release.facts.get("unlicensed_passages", 0))

    def _preview(self, found: selection.Preview, as_json: bool) -> None:
        to_ask = {row["user"].username: row["items"] for row in found.to_ask}
        if as_json:
            counts = {"items": found.count, "unlicensed_passages": found.unlicensed_passages}
            counts |= _families(found.count, found.families)
            self.print_json(counts | {"held_back": found.reasons, "to_ask": to_ask})
            return
        self.stdout.write(f"A release frozen now would hold {counted(found.count, 'item')}.")
        self._count_families(found.count, found.families)
        self._list_left_out(found.reasons, found.unlicensed_passages)
        for username, count in to_ask.items():
            self.stdout.write(f"Ask {username} to agree to the licence. Items that wait: {count}")

    def _count_families(self, items: int, families: int) -> None:
        if families != items:
            self.stdout.write(f"With translations counted as one: {families}")

    def _list_left_out(self, reasons: dict[str, int], passages: int) -> None:
        if passages:
            self.stdout.write(f"Passages left out: {passages} (no licence)")
        for reason, count in sorted(reasons.items()):
            self.stdout.write(f"Held back: {count} ({HoldReason(reason).label.lower()})")


def _families(items: int, families: int) -> dict[str, int]:
    return {"families": families} if families != items else {}


def _filters(options: dict[str, Any]) -> selection.Filters:
    pairs = [tag.partition("=")[::2] for tag in options["tag"] or []]
    if len(dict(pairs)) < len(pairs):
        raise unusable("Give --tag once for each axis.")
    languages = [code for given in options["complete_in"] or [] for code in given.replace(",", " ").split()]
    chosen = {"locales": options["locale"], "modality": options["modality"]}
    return chosen | {"tags": dict(pairs), "complete_in": languages}


def _frozen(admin: User, project: Project, options: dict[str, Any]) -> Release:
    chosen = {
        name: options[name] for name in (*OPTIONS, "canary", "extra_columns") if options[name] is not None
    }
    # As they are stored, so that the same command can be run again.
    chosen |= {name: clean_text(name, chosen[name], 2000).strip() for name in TEXTS if name in chosen}
    chosen = {name: value for name, value in chosen.items() if value != ""}
    chosen |= {"extra_columns": sorted(set(chosen["extra_columns"]))} if "extra_columns" in chosen else {}
    filters = selection.clean_filters(project, _filters(options))
    named = project.releases.filter(name=options["name"].encode(errors="replace").decode())
    release = named.first()
    if options["public"] and not (release.withhold_keys if release else options["withhold_keys"]):
        raise unusable("Only a release that is frozen with --withhold-keys has a public variant.")
    if not release:
        try:
            return freeze_release(admin, project, options["name"], filters=filters, **chosen)
        except ValidationError:
            # Another command may have frozen it meanwhile.
            if not (release := named.first()):
                raise
    stored = {name: getattr(release, name) for name in (*OPTIONS, "extra_columns")}
    stored |= {"canary": bool(release.canary)}
    differing = [name for name in chosen if chosen[name] != stored[name]]
    if differing := differing + (["filters"] if filters and filters != release.filters else []):
        raise unusable(
            f"{release.name} is already frozen, and differs in {', '.join(differing)}. Use a new name."
        )
    return release


def _built(admin: User, release: Release, again: bool) -> Release:
    stored = [archive["stored"] for archive in release.archives.values()]
    if not again and stored and all(map(default_storage.exists, stored)):
        return release
    release = rebuild_release(admin, release)
    # More than once only if a takedown supersedes the build.
    while release.job:
        with progress_bar("Building") as watch:
            job = finish_job(release.job, watch)
        if job.error:
            raise unusable(f"{release.name} is frozen, but its files could not be built. {job.error}")
        release = Release.objects.get(pk=release.pk)
        if release.ready:
            break
    return release
