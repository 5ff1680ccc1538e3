from io import BytesIO
from pathlib import Path
from typing import Any

from babel.messages import Catalog
from babel.messages.pofile import PoFileError, write_po
from django.conf import settings
from django.core.management import CommandError, CommandParser

from annotation.core import catalogues
from annotation.core.atomic_write import write_whole
from annotation.core.language_tags import LANGUAGE_TAG
from annotation.management.base import DatabaseCommand, unusable
from nrityam.localisation import checking, extracting


class Command(DatabaseCommand):
    help = "Check the interface's translations, or bring them up to date."
    needs_current_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "action",
            choices=["check", "update"],
            help="update adds new messages, sets old ones aside, and makes a file that does not exist",
        )
        parser.add_argument(
            "files",
            nargs="*",
            type=Path,
            help="each named for its language, as in ta.po (default: every one that is in use)",
        )

    def run(self, **options: Any) -> None:
        template = extracting.template()
        in_use = [path for folder in settings.CATALOGUE_DIRS for path in sorted(folder.glob("*.po"))]
        faulty = 0
        for path in options["files"] or in_use:
            if path.suffix != ".po" or not LANGUAGE_TAG.fullmatch(path.stem) or path.stem == "en":
                raise unusable(f"{path}: name it for a language other than English, as in ta.po or pt-BR.po.")
            try:
                if options["action"] == "update":
                    _update(path, template)
                    continue
                faults = list(checking.faults(path, template))
            except (PoFileError, ValueError) as error:
                raise unusable(f"{path} cannot be read: {error}") from error
            self.stdout.write("\n".join(f"{path}: {line}" for line in faults or ["nothing to mend"]))
            faulty += len(faults)
        if faulty:
            raise CommandError(f"Messages to mend: {faulty}.")


def _update(path: Path, template: Catalog) -> None:
    catalogue = catalogues.read(path) if path.exists() else _blank(path.stem)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    for message in catalogue:
        # Babel keeps a message's earlier notes, and takes "100% right" for a format.
        if fresh := message.id and template.get(message.id, message.context):
            message.auto_comments = fresh.auto_comments
            message.flags &= {"fuzzy"}
    # Ours have their history in Git. A team's words stay at the end of their file, to be used again.
    ours = path.parent.resolve() == settings.CATALOGUE_DIRS[0].resolve()
    catalogue.obsolete = {key: old for key, old in catalogue.obsolete.items() if any(catalogues.forms(old))}
    write_po(written := BytesIO(), catalogue, width=0, ignore_obsolete=ours, include_lineno=False)
    # An installed package may be read-only, and its catalogues are up to date.
    if not path.exists() or path.read_bytes() != written.getvalue():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, [written.getvalue()])


def _blank(tag: str) -> Catalog:
    blank = Catalog(tag.replace("-", "_"), header_comment="#", project="NRITYAM", version="", fuzzy=False)
    if (shipped := settings.CATALOGUE_DIRS[0] / f"{tag}.po").exists():
        blank.mime_headers = catalogues.read(shipped).mime_headers
    return blank
