from pathlib import Path
from typing import Any

from babel.messages import Catalog
from babel.messages.pofile import PoFileError, write_po
from django.conf import settings
from django.core.management import CommandError, CommandParser

from annotation.core import catalogues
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
            help="update adds new messages, drops old ones, and makes a file that does not exist",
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
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)


def _blank(tag: str) -> Catalog:
    blank = Catalog(tag.replace("-", "_"), header_comment="#", project="NRITYAM", version="", fuzzy=False)
    if (shipped := settings.CATALOGUE_DIRS[0] / f"{tag}.po").exists():
        blank.mime_headers = catalogues.read(shipped).mime_headers
    return blank
