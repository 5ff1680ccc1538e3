import itertools
import sys
from argparse import ArgumentTypeError
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from filelock import FileLock
from tqdm import tqdm

from annotation.management.base import DatabaseCommand, counted, progress_bar, unusable
from evaluation.endpoints import storable_model
from evaluation.judging.core.labels import AXES, FEWEST_JUDGES
from evaluation.judging.core.polling import Journal, Poll
from evaluation.judging.core.prompts import Examples
from evaluation.judging.core.reply_files import read_examples, read_replies
from evaluation.judging.file_judging import FileJudging, Panel
from evaluation.management.options import amount, count
from evaluation.protocol import CapReached
from evaluation.providers import Fatal, Options, parse_spec
from evaluation.providers.specs import DTYPES

JOURNAL = "journal.jsonl"


def share(text: str) -> float:
    if not 0 <= (value := float(text)) <= 1:
        raise ArgumentTypeError("must be from 0 to 1")
    return value


class Command(DatabaseCommand):
    help = "Have model judges rate a file of replies, and say which need a person."
    needs_current_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE", help="JSONL: id, country, language, prompt, image, response")
        add("--judge", action="append", required=True, metavar="SPEC", help="give two or more")
        add("--output", required=True, type=Path, metavar="DIR", help="the same call continues there")
        add("--base-url", action="append", metavar="URL", help="one for all judges, or one for each")
        add("--key-variable", action="append", metavar="NAME", help="one for all judges, or one for each")
        add("--agree", type=count, metavar="N", help="judges that must agree; default: all")
        add("--examples", type=Path, metavar="FILE", help="replies that people rated, to show the judges")
        add("--audit-share", type=share, default=0.1, metavar="SHARE", help="of agreed replies; default: 0.1")
        add("--seed", type=int, default=0, help="for the audit's draw and the choice of examples")
        add("--concurrency", type=count, default=8, metavar="N", help="requests at a time; default: 8")
        add("--max-requests", type=count, metavar="N", help="for each judge in this call, retries included")
        add("--timeout", type=amount, default=120, metavar="SECONDS", help="for one request; default: 120")
        add("--max-wait", type=amount, default=600, metavar="SECONDS", help="stop if told to wait longer")
        add("--device", default="", help="for hf: judges: cpu, cuda, cuda:1, ...")
        add("--dtype", default="", choices=DTYPES, help="for hf: judges")
        add("--fresh", action="store_true", help="ask again what the output folder has answers to")
        add("--dry-run", action="store_true", help="only check the file and count the requests")
        add("--json", action="store_true", help="print results.json too")

    def run(self, **options: Any) -> None:
        try:
            panel, rated = _panel(options), read_examples(options["examples"]) if options["examples"] else []
            rows, examples = read_replies(options["file"]), Examples(rated, panel.seed)
            judging = FileJudging(rows, panel, examples)
            if rated and (bare := sum(not examples.to_show(row.exchange) for row in rows)):
                self.stderr.write(
                    f"Warning: {bare} of the replies have no example of their locale and category."
                )
            if options["dry_run"]:
                self._estimate(judging, options["json"])
            else:
                self._report(_judge(judging, options), options["output"], options["json"])
        except Fatal as error:
            raise unusable(str(error)) from None
        _raise_problems(judging)

    def _estimate(self, judging: FileJudging, as_json: bool) -> None:
        replies, judges = len(judging.prompts), len(judging.panel.judges)
        if as_json:
            self.print_json({"replies": replies, "judges": judges, "requests": replies * judges})
        else:
            who = "The judge" if judges == 1 else f"Each of {judges} judges"
            self.stdout.write(f"{who} would be sent {counted(replies, 'request')}.")

    def _report(self, results: dict[str, Any], output: Path, as_json: bool) -> None:
        for spec, reasons in results["no_vote"].items():
            for reason, times in reasons.most_common(3):
                self.stderr.write(f"Warning: no vote from {spec} on {times} of the replies: {reason}")
        if as_json:
            self.print_json(results)
            return
        for locale, found in results["by"]["locale"].items():
            counts = (f"{found[axis.name]['failing']['count']} {axis.bad}" for axis in AXES)
            replies = counted(found["replies"], "reply", "replies")
            line = f"{locale}: {replies}, {', '.join(counts)} (model-labelled)"
            self.stdout.write(f"{line}; {counted(found['unresolved'], 'needs', 'need')} a person.")
        self.stdout.write(f"Wrote ratings.jsonl, details.jsonl and results.json to {output}.")


def _panel(options: dict[str, Any]) -> Panel:
    specs, judges = options["judge"], {}
    urls, variables = (_for_each(options, name) for name in ("base_url", "key_variable"))
    for spec, url, variable in zip(specs, urls, variables, strict=True):
        chosen = Options(base_url=url, key_variable=variable, timeout=options["timeout"])
        if parse_spec(spec).is_baseline:
            raise unusable(f"{spec} only chooses among options, so it cannot be a judge.")
        if parse_spec(spec).local:
            chosen = Options(device=options["device"], dtype=options["dtype"])
        elif parse_spec(spec).kind == "anthropic":
            # Its SDK adds the version, so this lets one address serve both kinds of judge.
            chosen = replace(chosen, base_url=url.rstrip("/").removesuffix("/v1"))
        judges[storable_model(spec, chosen)[0]] = chosen
    if len(judges) < max(FEWEST_JUDGES, len(specs)):
        raise unusable("Give two or more different judges, each with its own --judge.")
    if not FEWEST_JUDGES <= (needed := options["agree"] or len(judges)) <= len(judges):
        raise unusable(f"--agree must be from {FEWEST_JUDGES} to the number of judges, {len(judges)}.")
    return Panel(judges, needed, options["audit_share"], options["seed"])


def _for_each(options: dict[str, Any], name: str) -> list[str]:
    given, judges = options[name] or [""], len(options["judge"])
    if len(given) not in (1, judges):
        raise unusable(f"Give --{name.replace('_', '-')} once, or once for each of the {judges} judges.")
    return list(given) * (judges // len(given))


def _judge(judging: FileJudging, options: dict[str, Any]) -> dict[str, Any]:
    output = options["output"]
    written = {(output / name).resolve() for name in (JOURNAL, "ratings.jsonl", "details.jsonl")}
    if any(path and path.resolve() in written for path in (options["file"], options["examples"])):
        raise unusable("The results would replace the file that is being read. Choose another --output.")
    output.mkdir(parents=True, exist_ok=True)
    with FileLock(output / ".lock"), progress_bar("Judging") as watch:
        journal, done = Journal(output / JOURNAL, fresh=options["fresh"]), itertools.count(1)
        total = sum(len(judging.pending(journal, spec)) for spec in judging.panel.judges)
        poll = Poll(
            journal,
            options["concurrency"],
            options["max_requests"],
            options["max_wait"],
            answered=lambda: watch(next(done), total),
            say=lambda line: tqdm.write(line, sys.stderr),
        )
        judging.ask(poll)
        return judging.write(journal, output)


def _raise_problems(judging: FileJudging) -> None:
    lines = [f"{path}: {why} Its replies need a person." for path, why in judging.unseen.items()][:20]
    lines += [f"{spec} stopped: {why} The same command continues." for spec, why in judging.failures.items()]
    if lines:
        broken = any(not isinstance(failure, CapReached) for failure in judging.failures.values())
        raise CommandError("\n".join(lines), returncode=2 if broken else 1)
