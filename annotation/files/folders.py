"""Reading the files and folders named on a command line."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from annotation.checks.translation import gettext as _
from annotation.files.errors import NoQuestions, Refusal
from annotation.files.formats.archive import is_litter
from annotation.files.formats.opening import TABLE_EXTENSIONS
from annotation.files.reading import read_file
from annotation.files.rows import Reading, ReadOptions

_EXTENSIONS = {*TABLE_EXTENSIONS, ".zip"}


def read_paths(paths: Sequence[Path], options: ReadOptions) -> Iterator[Reading | Refusal]:
    """One result a file. In a folder, a file with no questions in it gives only a note."""
    unseen = set(options.columns)
    for result in _read_each(paths, options):
        # A file that was refused may have them all.
        unseen -= result.named if isinstance(result, Reading) else unseen
        yield result
    for header in sorted(unseen):
        yield Refusal("--map", _("No column has the header “%(header)s”.") % {"header": header})


def _read_each(paths: Sequence[Path], options: ReadOptions) -> Iterator[Reading | Refusal]:
    names = Counter(path.name for path in paths)
    for path in paths:
        if path.is_dir():
            yield from _read_folder(path, options)
        else:
            yield _attempt(path, options, path.name if names[path.name] == 1 else path.as_posix())


def _attempt(path: Path, options: ReadOptions, name: str) -> Reading | Refusal:
    try:
        return read_file(path, options, name=name)
    except Refusal as refusal:
        return refusal


def _read_folder(folder: Path, options: ReadOptions) -> Iterator[Reading | Refusal]:
    files = sorted(Path(parent, name) for parent, _folders, names in os.walk(folder) for name in names)
    found = False
    for path in files:
        relative = path.relative_to(folder).as_posix()
        if path.suffix.lower() in _EXTENSIONS and path.is_file() and not is_litter(relative):
            result = _attempt(path, options, f"{folder.resolve().name}/{relative}")
            found = found or not isinstance(result, NoQuestions)
            yield Reading(notes=[str(result)]) if isinstance(result, NoQuestions) else result
    if not found:
        yield NoQuestions(str(folder), _("This folder has no file of a format that can be read."))
