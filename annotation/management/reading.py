"""The arguments of every command that reads question files."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotation.core.kinds import Kind
from annotation.files import ReadOptions
from annotation.files.layout.names import language_code

# Whether a passage is part of its question.
PASSAGES = {"question": True, "evidence": False}


def add_passages_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--passages",
        choices=list(PASSAGES),
        help="part of the question, as in a reading test, or only evidence that those who answer never see",
    )


def add_reading_arguments(parser: ArgumentParser, nargs: str = "+") -> None:
    parser.add_argument(
        "paths", nargs=nargs, type=Path, metavar="FILE", help="a question file, a ZIP or a folder"
    )
    parser.add_argument("--language", default="", help="the language of text that does not state its own")
    parser.add_argument("--key-base", type=int, choices=(0, 1), help="what numbered answers count from")
    parser.add_argument("--encoding", default="", help="the encoding of text files, if the guess is wrong")
    parser.add_argument(
        "--images", action="append", default=[], type=Path, metavar="DIR", help="another folder of pictures"
    )
    parser.add_argument("--skip-sheet", action="append", default=[], metavar="NAME", help="leave a sheet out")
    parser.add_argument(
        "--map",
        action="append",
        default=[],
        metavar="HEADER=FIELD",
        help="what a column holds: a field such as question or option_a, tag:NAME, extra or ignore",
    )


def reading_options(options: dict[str, Any], kind: Kind | None) -> ReadOptions:
    for folder in options["images"]:
        if not folder.is_dir():
            raise CommandError(f"--images: {folder} is not a folder.", returncode=2)
    return ReadOptions(
        language_code(options["language"]),
        options["key_base"],
        options["encoding"],
        mappings={sheet: {"skip": True} for sheet in options["skip_sheet"]},
        picture_dirs=options["images"],
        kind=kind,
        columns=dict(map(_header_and_field, options["map"])),
    )


def _header_and_field(text: str) -> tuple[str, str]:
    header, _sign, field = text.rpartition("=")
    if not (header.strip() and field.strip()):
        raise CommandError(f"--map: write {text!r} as HEADER=FIELD.", returncode=2)
    return header, field.strip()
