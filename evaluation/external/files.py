"""Reading files of answers, each by what it holds."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import Any

from annotation.checks.translation import gettext as _
from annotation.files import Refusal, limits, open_table
from annotation.files.errors import excerpt
from annotation.files.formats.decoding import decode
from annotation.files.formats.documents import is_json, read_documents
from annotation.files.formats.opening import OLD_OFFICE, ZIP
from annotation.files.tables import Table
from evaluation.external import harness_logs
from evaluation.external.lines import FIELDS, Line, clean, own_line

# lm-eval ends the name of each file of one run with the time that it began.
_LM_EVAL_TIME = re.compile(r"_(\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl?$")
LOGS = ("samples_*.jsonl", "*.eval", "????-??-??T*.json")


def logs_in(folder: Path) -> list[Path]:
    if found := sorted(path for pattern in LOGS for path in folder.rglob(pattern)):
        return found
    raise Refusal(
        str(folder), _("This folder holds no log of lm-eval or Inspect. Name the files themselves.")
    )


def read_files(files: Sequence[tuple[Path, str]]) -> list[Line]:
    """Each file is a path, and the name that its user knows it by."""
    paths = {name: path for path, name in files}
    lines = []
    for path, name in files:
        if _is_lm_eval_summary(name):
            continue
        if not (found := list(_read(path, excerpt(name, 250), _lm_eval_model(path, name, paths)))):
            raise Refusal(name, _("There are no answers in this file. Check that it is the right one."))
        lines += found
    if not lines:
        raise Refusal(_("lm-eval's results file holds only totals. Add the files that --log_samples writes."))
    return lines


def _is_lm_eval_summary(name: str) -> bool:
    return PurePath(name).match("results_*.json") and bool(_LM_EVAL_TIME.search(name))


def _lm_eval_model(path: Path, name: str, uploaded: dict[str, Path]) -> str:
    """Samples do not name their model. The results file beside them does."""
    if began := _LM_EVAL_TIME.search(name):
        results = f"results_{began[1]}.json"
        if (summary := uploaded.get(results, path.with_name(results))).is_file():
            for _number, data in _objects(_text(summary, results), results):
                return clean(str(data.get("model_name") or data.get("model_source") or ""))
    return ""


def _read(path: Path, file: str, lm_eval_model: str) -> Iterator[Line]:
    with path.open("rb") as stream:
        start = stream.read(4)
    if start in ZIP and (logged := harness_logs.read_inspect_archive(path, file)) is not None:
        yield from logged
    elif start not in (*ZIP, OLD_OFFICE, b"PAR1") and is_json(text := _text(path, file)):
        yield from _json_lines(text, file, lm_eval_model)
    else:
        yield from _table_lines(path, file)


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


def _json_lines(text: str, file: str, lm_eval_model: str) -> Iterator[Line]:
    source, began = PurePath(file).stem, _LM_EVAL_TIME.search(file)
    for place, data in _objects(text, file):
        if "eval" in data and "plan" in data:
            yield from harness_logs.inspect_lines(data, data.get("samples") or (), file)
        elif "doc" in data and "resps" in data:
            unnamed = f"lm-eval {began[1]}" if began else source
            yield harness_logs.lm_eval_line(data, place, unnamed, lm_eval_model)
        else:
            yield own_line(data, place, source)


def _table_lines(path: Path, file: str) -> list[Line]:
    columns = dict.fromkeys(FIELDS, ())
    with open_table(path, columns, name=file, longest=limits.MAX_FILE_BYTES) as table:
        if table.entries and not any(each.values["choice"] or each.values["reply"] for each in table.entries):
            raise Refusal(
                file, _("No row has a “choice” or a “reply”. Give the answers one of those headers.")
            )
        return [own_line(entry.values, entry.place, PurePath(file).stem) for entry in table.entries]
