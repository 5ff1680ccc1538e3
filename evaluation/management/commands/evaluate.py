import json
import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from tqdm import tqdm

from annotation.core.atomic_write import write_whole
from annotation.core.records import ENGLISH
from annotation.files.formats.decoding import decode
from annotation.management.base import DatabaseCommand, counted, find_project, progress_bar, unusable
from annotation.projects.configuration import require_key
from evaluation.endpoints import storable_model
from evaluation.management.options import add_model_arguments, amount, count, find_release, model_options
from evaluation.models import Run
from evaluation.protocol.templates import LONGEST_TEMPLATE
from evaluation.providers import Fatal
from evaluation.results.files import run_summary
from evaluation.runs import stored, terminal
from evaluation.runs.scope import (
    CONTROLS,
    FORMAT_LABELS,
    INSTRUCTIONS,
    MODALITIES,
    WITHOUT_PASSAGE,
    clean_scope,
    pinned,
)
from exports.management.admins import acting_admin
from exports.models import Release

MODEL_HELP = "hf:NAME, openai:NAME, anthropic:NAME, or baseline:first, longest, overlap or random"


class Command(DatabaseCommand):
    help = "Ask a model a release's questions, and write its scores and predictions."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--project", required=True, help="the project's short name")
        add("--release", required=True, metavar="NAME")
        add("--model", required=True, metavar="SPEC", help=MODEL_HELP)
        add("--output", required=True, type=Path, metavar="DIR", help="the same call continues its run")
        add("--languages", default="native,en", help="native, en or language codes; default: native,en")
        add("--limit", type=count, metavar="N", help="only this many scattered items of each format")
        add("--modality", choices=list(MODALITIES), default="")
        add("--formats", default="", help=f"any of {','.join(FORMAT_LABELS)}; default: all")
        add(
            "--without-passage",
            choices=list(WITHOUT_PASSAGE),
            default="",
            help="for questions that point to a passage that is not shown; default: refuse",
        )
        add("--controls", default="", help=f"any of {','.join(CONTROLS)}")
        add("--instruction", choices=list(INSTRUCTIONS), default=ENGLISH, help="its language; default: en")
        add("--template", type=Path, metavar="FILE", help="your own prompt, with {question} and {options}")
        add("--shots", type=int, default=0, metavar="N", help="solved examples from the dev split")
        add("--label", default="", help="its name in results; default: the SPEC")
        add("--max-wait", type=amount, default=600, metavar="SECONDS", help="stop if told to wait longer")
        add("--fresh", action="store_true", help="start a new run, even if this call has one")
        add("--read-again", action="store_true", help="copy this call's run, reading its stored replies anew")
        add("--dry-run", action="store_true", help="only count the requests")
        add("--admin", help="who is recorded as starting it; default: the first admin")
        add("--json", action="store_true", help="print results.json too")
        add_model_arguments(parser)

    def run(self, **options: Any) -> None:
        project = require_key(find_project(options["project"]))
        actor = acting_admin(project, options["admin"])
        try:
            call = _call(find_release(project, options["release"]), options)
            if untranslated := ", ".join(call.scope.untranslated):
                self.stderr.write(f"Warning: there is no instruction in {untranslated}. English is used.")
            if options["dry_run"]:
                self._estimate(call, options["json"])
                return
            # Before anything is paid for.
            call.output.mkdir(parents=True, exist_ok=True)
            if options["read_again"]:
                run = terminal.reread(actor, call)
            else:
                with progress_bar("Asking") as watch:
                    run = terminal.evaluate(actor, call, watch, lambda line: tqdm.write(line, sys.stderr))
        except Fatal as error:
            raise unusable(str(error)) from None
        if run.asked:
            self._report(run, call.output, options["json"])
        if run.state != Run.State.DONE:
            capped = run.max_requests is not None and run.requests >= run.max_requests
            broken = run.state == Run.State.STOPPED and not capped
            message = f"{run.message or 'The run was cancelled.'} The same command continues it."
            raise CommandError(message, returncode=2 if broken else 1)

    def _estimate(self, call: terminal.Call, as_json: bool) -> None:
        items = pinned(call.release)
        (text, short), (whole, long) = (call.scope.size(items, images=images) for images in (False, True))
        if as_json:
            self.print_json(
                {
                    "text_model": text,
                    "image_model": whole,
                    "follow_ups": {"text_model": text, "image_model": whole},
                    "characters": {"text_model": short, "image_model": long},
                }
            )
        else:
            self.stdout.write(
                f"A text model would be sent {counted(text, 'request')}, and an image model {whole}."
            )
            self.stdout.write(f"Follow-ups for unclear replies can raise that to {2 * text} and {2 * whole}.")
            self.stdout.write(f"The prompts have {short} and {long} characters in all.")

    def _report(self, run: Run, output: Path, as_json: bool) -> None:
        summary = run_summary(run)
        write_whole(output / "predictions.jsonl", stored.lines(run))
        write_whole(
            output / "results.json", [json.dumps(summary, ensure_ascii=False, indent=2).encode(), b"\n"]
        )
        if run.low_letter_mass:
            resting = counted(run.low_letter_mass, "choice rests", "choices rest")
            self.stderr.write(f"Warning: {resting} on a low letter mass.")
        if run.has_old_reader:
            self.stderr.write(
                "Warning: an older reader made this run, and can give wrong letters. See --read-again."
            )
        if as_json:
            self.print_json(summary)
            return
        for format, scores in summary.get("formats", {"": summary}).items():
            for name, score in scores["modalities"].items():
                title = f"{FORMAT_LABELS[format]}. {MODALITIES[name]}" if format else MODALITIES[name]
                self.stdout.write(f"{title}: {_in_words(score)}")
        if any(each.get("unmatched") or each.get("ungraded") for each in summary.get("formats", {}).values()):
            self.stdout.write("Send the unmatched and ungraded answers to judges under Results, Grading.")
        for language, counts in summary["follow_ups"].items():
            if counts["asked"]:
                line = "Follow-ups in {0}: {asked} of {1}, and {answered} then gave a letter."
                self.stdout.write(
                    line.format(language, counted(counts["replies"], "reply", "replies"), **counts)
                )
        self.stdout.write(f"Wrote results.json and predictions.jsonl to {output}.")


def _in_words(score: dict[str, Any]) -> str:
    rates = "{accuracy:.1%} (95% interval {low:.1%} to {high:.1%})" if score["n"] else "no score"
    counts = "{0}; {unparsed} unparsed, {refused} refused, {cut_off} cut off, {1}"
    nouns = counted(score["n"], "answer"), counted(score["errors"], "error")
    typed = (name for name in ("unmatched", "ungraded", "model_labelled") if score.get(name))
    return f"{rates} on {counts}".format(*nouns, **score) + "".join(
        f", {score[name]} {name.replace('_', '-')}" for name in typed
    )


def _read_template(path: Path) -> str:
    # No character takes more than four bytes.
    if path.stat().st_size > 4 * LONGEST_TEMPLATE:
        raise unusable(f"{path} is too large. A template can have up to {LONGEST_TEMPLATE} characters.")
    return decode(path.read_bytes(), "", str(path))[0]


def _call(release: Release, options: dict[str, Any]) -> terminal.Call:
    listed = {name: options[name].replace(",", " ").split() for name in ("languages", "controls", "formats")}
    template = _read_template(options["template"]) if options["template"] else None
    chosen = {
        name: options[name] for name in ("modality", "limit", "instruction", "shots", "without_passage")
    }
    spec, model = storable_model(options["model"], model_options(options))
    return terminal.Call(
        release,
        spec,
        model,
        scope=clean_scope(release, template=template, **listed, **chosen).for_model(spec),
        label=options["label"].encode(errors="replace").decode(),
        longest_wait=options["max_wait"],
        **{name: options[name] for name in ("output", "concurrency", "max_requests", "fresh")},
    )
