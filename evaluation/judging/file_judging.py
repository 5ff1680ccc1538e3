"""Judging a file of replies, with no project and no database."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from annotation.core.atomic_write import write_whole
from annotation.files.writing import json_text
from evaluation.judging.core import reports
from evaluation.judging.core.figures import Judged
from evaluation.judging.core.gate import gate, route
from evaluation.judging.core.labels import AXES, Vote
from evaluation.judging.core.polling import Journal, Poll, request_name
from evaluation.judging.core.prompts import VOTE_TOKENS, Examples, judge_prompt
from evaluation.judging.core.reply_files import ReplyRow
from evaluation.judging.core.votes import parse_vote
from evaluation.providers import Failure, Options, Prompt, open_provider, parse_spec
from evaluation.providers.images import UnreadableImage, load_image
from evaluation.runs.starting import MENDABLE


@dataclass(frozen=True)
class Panel:
    """The judges by SPEC, and the rules of their gate."""

    judges: dict[str, Options]
    needed: int
    audit_share: float
    seed: int


class FileJudging:
    def __init__(self, rows: Sequence[ReplyRow], panel: Panel, examples: Examples) -> None:
        self.rows, self.panel = rows, panel
        # Why a picture cannot be shown. Judges are not asked about a reply without it.
        self.unseen: dict[Path, str] = {}
        self.failures: dict[str, Failure] = {}
        self.settings: dict[str, Any] = {}
        digests = {path: self._digest(path) for path in dict.fromkeys(row.image for row in rows) if path}
        self.prompts = {
            row.id: Prompt(
                judge_prompt(row.exchange, examples.to_show(row.exchange)),
                row.image.read_bytes if row.image else None,
                max_tokens=VOTE_TOKENS,
            )
            for row in rows
            if row.image not in self.unseen
        }
        self.requests = {
            spec: {
                row.id: request_name(
                    spec,
                    _telling(options),
                    row.id,
                    self.prompts[row.id].text,
                    row.image and digests[row.image],
                )
                for row in rows
                if row.id in self.prompts
            }
            for spec, options in panel.judges.items()
        }

    def _digest(self, path: Path) -> str:
        try:
            if not path.is_file():
                raise UnreadableImage("There is no such file. A path starts at the folder of the replies.")
            load_image(path.read_bytes)
            return hashlib.sha256(path.read_bytes()).hexdigest()
        except (UnreadableImage, OSError) as error:
            self.unseen[path] = str(error)
            return ""

    def pending(self, journal: Journal, spec: str) -> dict[str, Prompt]:
        named = self.requests[spec].items()
        return {name: self.prompts[id] for id, name in named if name not in journal.replies}

    def ask(self, poll: Poll) -> None:
        """Raises `Fatal` if a judge on a server lacks its key, before any other is paid for."""
        wanted = {spec: each for spec, each in self.panel.judges.items() if self.pending(poll.journal, spec)}
        for spec, options in wanted.items():
            if not parse_spec(spec).local:
                open_provider(spec, options).close()
        for spec, options in wanted.items():
            try:
                with closing(open_provider(spec, options)) as provider:
                    poll.ask(provider, self.pending(poll.journal, spec))
                    self.settings[spec] = provider.settings()
            except Failure as failure:
                self.failures[spec] = failure

    def hear(self, journal: Journal, spec: str, row: ReplyRow) -> tuple[Vote | None, str]:
        """A judge's vote, or why there is none."""
        reply = journal.replies.get(self.requests[spec].get(row.id, ""))
        if not reply:
            return None, "not asked"
        if reply.error or reply.refused:
            return None, reply.error or "refused"
        if reply.truncated:
            return None, "cut off"
        vote = parse_vote(reply.text, row.exchange.response)
        return vote, "" if vote else "unreadable"

    def write(self, journal: Journal, folder: Path) -> dict[str, Any]:
        """Returns what results.json holds."""
        specs = list(self.panel.judges)
        heard = [{spec: self.hear(journal, spec, row) for spec in specs} for row in self.rows]
        judged = [self._judged(row, said) for row, said in zip(self.rows, heard, strict=True)]
        details = [
            {"id": row.id, **reports.describe_rating(reply, specs)}
            | {"no_vote": {spec: why for spec, (_vote, why) in said.items() if why}}
            for row, reply, said in zip(self.rows, judged, heard, strict=True)
        ]
        results = reports.summary(judged, specs) | {
            "judging": asdict(self.panel) | {"settings": self.settings, "complete": not self.failures},
            "no_vote": {spec: Counter(said[spec][1] for said in heard if said[spec][1]) for spec in specs},
        }
        names = ("id", *(axis.name for axis in AXES))
        write_whole(
            folder / "ratings.jsonl", _lines({name: each[name] for name in names} for each in details)
        )
        write_whole(folder / "details.jsonl", _lines(details))
        write_whole(
            folder / "results.json", [json.dumps(results, ensure_ascii=False, indent=2).encode(), b"\n"]
        )
        return results

    def _judged(self, row: ReplyRow, said: dict[str, tuple[Vote | None, str]]) -> Judged:
        votes, exchange = [vote for vote, _why in said.values()], row.exchange
        ruling = gate(votes, self.panel.needed)
        routed = route(ruling, str(row.id), self.panel.seed, self.panel.audit_share)
        return Judged(
            exchange.item, exchange.locale, exchange.language, exchange.category, votes, ruling, routed
        )


def _telling(options: Options) -> dict[str, Any]:
    """The options that are set, and that can change an answer."""
    usual = asdict(Options())
    return {
        name: value
        for name, value in asdict(options).items()
        if name not in MENDABLE and value != usual[name]
    }


def _lines(documents: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    return (json_text(document).encode() + b"\n" for document in documents)
