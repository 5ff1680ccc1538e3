"""The logs of lm-evaluation-harness and Inspect. Only what the model said is read, never their scores."""

import json
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from annotation.checks.translation import gettext as _
from annotation.core.records import LETTERS
from annotation.files import Refusal, limits
from annotation.files.errors import excerpt
from evaluation.external.lines import Line, clean
from evaluation.protocol import Outcome
from exports.formats.reply_reader import follow_up_request

if sys.version_info >= (3, 14):
    import zipfile

    from compression import zstd
else:
    from backports import zstd
    from backports.zstd import zipfile

Data = Mapping[str, Any]
# A log that is still being written has only the second.
INSPECT_HEADERS = ("header.json", "_journal/start.json")
STOPS = {"max_tokens": Outcome.CUT_OFF, "model_length": Outcome.CUT_OFF, "content_filter": Outcome.REFUSED}


@contextmanager
def _reading(place: str, tool: str) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        cause = _("This is not a log that %(tool)s wrote for a release's task (%(error)s).")
        raise Refusal(place, cause % {"tool": tool, "error": excerpt(repr(error))}) from error


def lm_eval_model(results: Data, place: str) -> str:
    """lm-eval files a model's runs in one folder, however many examples each had."""
    with _reading(place, "lm-eval"):
        model = clean(results.get("model_name") or results.get("model_source") or "")
        shots = max((int(n or 0) for n in results.get("n-shot", {}).values()), default=0)
        return _("%(model)s, %(n)d-shot") % {"model": model, "n": shots} if shots else model


def lm_eval_line(sample: Data, place: str, source: str, model: str) -> Line:
    with _reading(place, "lm-eval"):
        doc, requests, said = sample["doc"], list(sample["arguments"].values()), sample["resps"]
        named = {name: clean(doc.get(name) or "") for name in ("id", "external_id", "language", "release")}
        line = Line(place, source, model=model, prompt=clean(doc.get("prompt") or requests[0]["arg_0"]))
        line.id, line.external_id, line.language, line.release = named.values()
        if isinstance(said[0][0], str):
            line.reply = clean(said[0][0])
        else:
            scores = [float(each[0][0]) for each in said]
            # A tie has no winner, as in a run made here. lm-eval takes the first.
            best = [at for at, score in enumerate(scores) if all(score >= other for other in scores)]
            line.choice, line.tied = LETTERS[best[0]] if len(best) == 1 else "", len(best) > 1
        return line


def inspect_lines(header: Data, samples: Iterable[Data], file: str) -> list[Line]:
    with _reading(file, "Inspect"):
        return [_inspect_line(header["eval"], sample, file) for sample in samples]


def _inspect_line(task: Data, sample: Data, file: str) -> Line:
    name, about, model = clean(sample["id"]), sample.get("metadata") or {}, clean(task["model"])
    if int(task["config"].get("epochs") or 1) > 1:
        model = _("%(model)s, epoch %(number)s") % {"model": model, "number": int(sample["epoch"])}
    language = clean(about.get("language") or "")
    line = Line(f"{file}, {excerpt(name)}", model, name.removesuffix(f"-{language}"), "", language, model)
    line.release = clean((task.get("metadata") or {}).get("release") or "")
    line.options = tuple(map(clean, sample.get("choices") or about.get("options") or ()))
    asked = sample["input"]
    line.prompt = _words(asked if isinstance(asked, str) else asked[-1]["content"])
    if sample.get("error") or not sample["output"]["choices"]:
        line.failure = Outcome.MISSING
    else:
        said = sample["output"]["choices"][0]
        line.reply, line.failure = _words(said["message"]["content"]), STOPS.get(said["stop_reason"])
        turns = [_words(turn["content"]) for turn in sample["messages"] if turn["role"] != "system"]
        if len(turns) == 4 and turns[2] == follow_up_request(line.options):
            line.reply, line.follow_up = turns[1], line.reply
    return line


def _words(content: str | list[Data]) -> str:
    """Without pictures and reasoning."""
    parts = [content] if isinstance(content, str) else [p["text"] for p in content if p["type"] == "text"]
    return clean("\n".join(parts))


@contextmanager
def _opened(path: Path, file: str) -> Iterator[zipfile.ZipFile]:
    """`Archive` would refuse Inspect's Zstandard, and its member for each sample."""
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zstd.ZstdError, zlib.error, EOFError, RuntimeError) as error:
        cause = _("This file is damaged or cut short (%(error)s). Save or download it again.")
        raise Refusal(file, cause % {"error": excerpt(str(error))}) from error


def is_inspect_archive(path: Path, file: str) -> bool:
    with _opened(path, file) as archive:
        return not {*INSPECT_HEADERS}.isdisjoint(archive.namelist())


def read_inspect_archive(path: Path, file: str) -> list[Line]:
    with _opened(path, file) as archive:
        # A sample that was run again is in the ZIP twice, and the later one counts.
        members = {entry.filename: entry for entry in archive.infolist()}
        size = sum(entry.file_size for entry in members.values())
        limits.require_size(size, limits.MAX_UNPACKED_BYTES, file)

        def read(name: str) -> Data:
            limits.require_size(members[name].file_size, limits.MAX_FILE_BYTES, f"{file}/{name}")
            with archive.open(members[name]) as member, _reading(f"{file}/{excerpt(name)}", "Inspect"):
                return dict(json.loads(member.read(members[name].file_size + 1)))

        header = next(name for name in INSPECT_HEADERS if name in members)
        samples = (name for name in members if name.startswith("samples/") and name.endswith(".json"))
        return inspect_lines(read(header), map(read, samples), file)
