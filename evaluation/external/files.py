"""Reading files of answers, each by what it holds."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path, PurePath
from typing import Any

from django.conf import settings

from annotation.checks.translation import gettext as _
from annotation.files import Refusal, limits, open_table
from annotation.files.errors import excerpt
from annotation.files.formats.archive import Archive, is_litter
from annotation.files.formats.decoding import decode
from annotation.files.formats.documents import is_json, read_documents
from annotation.files.formats.opening import OLD_OFFICE, TABLE_EXTENSIONS, ZIP
from annotation.files.tables import Table
from evaluation.external import harness_logs
from evaluation.external.lines import FIELDS, Line, own_line
from evaluation.scores.answers import grouped

# lm-eval ends the name of each file of one run with the time that it began.
_LM_EVAL_TIME = re.compile(r"_(\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl?$")
LOGS = ("samples_*.jsonl", "*.eval", "????-??-??T*.json")
INSPECT_LISTS = ("logs.json", "eval-set.json", "listing.json")
EXTENSIONS = (*TABLE_EXTENSIONS, ".eval")
File = tuple[Path, str]


def logs_in(folder: Path) -> list[Path]:
    if found := sorted(path for pattern in LOGS for path in folder.rglob(pattern)):
        return found
    raise Refusal(
        str(folder), _("This folder holds no log of lm-eval or Inspect. Name the files themselves.")
    )


def read_files(files: Sequence[File]) -> list[Line]:
    """Each file is a path, and the name that its user knows it by."""
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as spare:
        files = [each for file in files for each in _unpacked(*file, Path(spare))]
        paths = {PurePath(name): path for path, name in files}
        files, lines = _with_answers(files), []
        for (path, name), source in zip(files, _sources([name for _path, name in files]), strict=True):
            found = list(_read(path, excerpt(name, 250), source, _lm_eval_model(path, name, paths)))
            if not found:
                raise Refusal(name, _("There are no answers in this file. Check that it is the right one."))
            lines += found
    if not lines:
        raise Refusal(_("lm-eval's results file holds only totals. Add the files that --log_samples writes."))
    return lines


def _start(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(4)


def _unpacked(path: Path, name: str, spare: Path) -> Iterator[File]:
    """The files of a zipped folder, or else the file itself."""
    if _start(path) not in ZIP or harness_logs.is_inspect_archive(path, name):
        yield path, name
        return
    with closing(Archive(path, name)) as archive:
        if archive.is_workbook:
            yield path, name
            return
        members = sorted(each for each in archive.members if _is_readable(each))
        if not members:
            raise Refusal(name, _("There are no answers in this file. Check that it is the right one."))
        size = sum(archive.members[member].file_size for member in members)
        limits.require_size(size, limits.MAX_UNPACKED_TABLE_BYTES, name)
        folder = Path(tempfile.mkdtemp(dir=spare))
        for number, member in enumerate(members):
            (copy := folder / str(number)).write_bytes(archive.read(member))
            yield copy, f"{name}/{member}"


def _is_readable(member: str) -> bool:
    # Beside answers in a ZIP, a text file is a note for people.
    return PurePath(member.lower()).suffix in {*EXTENSIONS} - {".txt"} and not is_litter(member)


def _with_answers(files: Sequence[File]) -> list[File]:
    """Without the totals and lists that the harnesses write beside their logs."""
    logged = any(PurePath(name).match(pattern) for _path, name in files for pattern in LOGS)
    return [
        (path, name)
        for path, name in files
        if not (PurePath(name).match("results_*.json") and _LM_EVAL_TIME.search(name))
        and not (logged and PurePath(name).name in INSPECT_LISTS)
    ]


def _sources(names: Sequence[str]) -> list[str]:
    """What to call each file's model if nothing names it. Folders tell files of one name apart."""
    paths = [Path(name).absolute() for name in names]
    namesakes = grouped(paths, lambda path: path.stem)
    shared = {stem: os.path.commonpath([path.parent for path in same]) for stem, same in namesakes.items()}
    return [(path.parent / path.stem).relative_to(shared[path.stem]).as_posix() for path in paths]


def _lm_eval_model(path: Path, name: str, given: dict[PurePath, Path]) -> str:
    """Samples do not name their model. The results file beside them does."""
    if began := _LM_EVAL_TIME.search(name):
        results = f"results_{began[1]}.json"
        if (summary := given.get(PurePath(name).with_name(results), path.with_name(results))).is_file():
            for place, data in _objects(_text(summary, results), results):
                return harness_logs.lm_eval_model(data, place)
    return ""


def _read(path: Path, file: str, source: str, lm_eval_model: str) -> Iterator[Line]:
    start = _start(path)
    if start in ZIP and harness_logs.is_inspect_archive(path, file):
        yield from harness_logs.read_inspect_archive(path, file)
    elif start not in (*ZIP, OLD_OFFICE, b"PAR1") and is_json(text := _text(path, file)):
        yield from _json_lines(text, file, source, lm_eval_model)
    else:
        yield from _table_lines(path, file, source)


def _text(path: Path, file: str) -> str:
    limits.require_size(path.stat().st_size, limits.MAX_FILE_BYTES, file)
    return decode(path.read_bytes(), "", file)[0]


def _objects(text: str, file: str) -> Iterator[tuple[str, dict[str, Any]]]:
    table = Table(file)
    for line, document in read_documents(text, table):
        for number, data in enumerate(document, 1) if isinstance(document, list) else [(line, document)]:
            if not isinstance(data, dict):
                raise Refusal(table.place(number), _("This is not an object. Write each answer as {...}."))
            yield table.place(number), data


def _json_lines(text: str, file: str, source: str, lm_eval_model: str) -> Iterator[Line]:
    began = _LM_EVAL_TIME.search(file)
    for place, data in _objects(text, file):
        if "eval" in data and "plan" in data:
            yield from harness_logs.inspect_lines(data, data.get("samples") or (), file)
        elif "doc" in data and "resps" in data:
            unnamed = f"lm-eval {began[1]}" if began else source
            yield harness_logs.lm_eval_line(data, place, unnamed, lm_eval_model)
        else:
            yield own_line(data, place, source)


def _table_lines(path: Path, file: str, source: str) -> list[Line]:
    columns = dict.fromkeys(FIELDS, ())
    with open_table(path, columns, name=file, longest=limits.MAX_FILE_BYTES) as table:
        if table.entries and not any(each.values["choice"] or each.values["reply"] for each in table.entries):
            raise Refusal(
                file, _("No row has a “choice” or a “reply”. Give the answers one of those headers.")
            )
        return [own_line(entry.values, entry.place, source) for entry in table.entries]
