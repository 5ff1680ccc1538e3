"""Scoring speed beside lm-eval, and the request rate against a slow server.

python -m benchmarks.model_speed            both
python -m benchmarks.model_speed local      needs the "local" extra and lm-eval
python -m benchmarks.model_speed server
"""

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from annotation.core.records import Record, Wording
from annotation.files import ReadOptions, read_file
from evaluation.protocol import Limits, Outcome, Question, ask, questions_for
from evaluation.providers import Options, Provider, open_provider
from tests.evaluation.slow_server import slow_server
from tests.needs import DATA

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TOLERANCE = 1e-3
HARNESS_BATCH_SIZES = (1, 4, 16)
LATENCY, CONCURRENCY, REQUESTS, LEAST_SHARE = 0.1, 16, 800, 0.8

Logprobs = list[dict[str, float]]


class Workload(NamedTuple):
    name: str
    file: str
    language: str
    characters: range
    size: int
    least_ratio: float


WORKLOADS = (
    Workload("short", "afrimmlu_eng.tsv", "en", range(250), 200, 2.5),
    Workload("long", "enem_2024.jsonl", "pt", range(1000, 2000), 16, 2.0),
)


class Timing(NamedTuple):
    wall: float
    cpu: float
    logprobs: Logprobs


def load(workload: Workload) -> list[Question]:
    """The file's first questions whose text and options have that many characters."""
    rows = read_file(DATA / "public" / workload.file, ReadOptions(language=workload.language)).rows
    wordings = [row.record.native or row.record.english for row in rows]
    fitting = [each for each in wordings if len(each.question + "".join(each.options)) in workload.characters]
    records = [Record(id=str(number), english=each) for number, each in enumerate(fitting[: workload.size])]
    return questions_for(records, images=False)


def timed(score: Callable[[], Logprobs]) -> Timing:
    wall, cpu = time.perf_counter(), time.process_time()
    logprobs = score()
    return Timing(time.perf_counter() - wall, time.process_time() - cpu, logprobs)


def our_logprobs(provider: Provider, questions: list[Question]) -> Logprobs:
    found = {each.question.key: each.reply.logprobs or {} for each in ask(provider, questions)}
    return [found[question.key] for question in questions]


def compare(workload: Workload, provider: Provider, harness: Any) -> bool:
    from tests.evaluation.reference import harness_logprobs

    questions = load(workload)

    def harness_at(batch_size: int, asked: list[Question]) -> Timing:
        harness.batch_size_per_gpu = batch_size
        return timed(partial(harness_logprobs, harness, asked))

    # lm-eval gets its best batch size, tried on questions of like length as its own sorting would batch them.
    trial = sorted(questions, key=lambda each: len(each.prompt))[len(questions) // 2 :][
        : len(questions) // 6 + 2
    ]
    best = min(HARNESS_BATCH_SIZES, key=lambda batch_size: harness_at(batch_size, trial).cpu)
    theirs, ours = harness_at(best, questions), timed(partial(our_logprobs, provider, questions))
    pairs = zip(ours.logprobs, theirs.logprobs, strict=True)
    gap = max(abs(member[letter] - value) for member, other in pairs for letter, value in other.items())
    print(f"{len(questions)} {workload.name} questions, largest difference {gap:.1e}")
    print(f"  lm-eval  {theirs.wall:6.1f} s  {theirs.cpu:6.1f} CPU s  batch size {best}")
    print(f"  NRITYAM  {ours.wall:6.1f} s  {ours.cpu:6.1f} CPU s")
    wall, cpu = theirs.wall / ours.wall, theirs.cpu / ours.cpu
    print(f"  ratio    {wall:6.2f}    {cpu:6.2f}        target {workload.least_ratio}")
    return len(questions) == workload.size and gap <= TOLERANCE and cpu >= workload.least_ratio


def local() -> bool:
    import torch

    from tests.evaluation.reference import open_harness

    # With more, CPU time would include threads spinning while they wait.
    torch.set_num_threads(1)
    provider, harness = open_provider(f"hf:{MODEL}", Options(device="cpu")), open_harness(MODEL)
    results = [compare(workload, provider, harness) for workload in WORKLOADS]
    return all(results)


def rate(spec: str) -> bool:
    wording = Wording("Which dance comes from Assam?", ["Garba", "Odissi", "Bihu", "Kathak"])
    questions = questions_for([Record(id=str(n), english=wording) for n in range(REQUESTS)], images=False)
    with slow_server(LATENCY) as server:
        provider = open_provider(spec, Options(base_url=server.base_url(spec)))
        start = time.perf_counter()
        outcomes = [each.outcome for each in ask(provider, questions, Limits(concurrency=CONCURRENCY))]
        seconds = time.perf_counter() - start
        provider.close()
    share = REQUESTS / seconds / (CONCURRENCY / LATENCY)
    print(f"{spec}: {REQUESTS / seconds:.0f} requests/s, {share:.0%} of ideal, target {LEAST_SHARE:.0%}")
    return (
        outcomes == [Outcome.ANSWERED] * REQUESTS
        and server.most_at_once <= CONCURRENCY
        and share >= LEAST_SHARE
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", nargs="?", choices=("local", "server"))
    part = parser.parse_args().part
    results = []
    if part != "local":
        results += [rate("openai:model"), rate("anthropic:model")]
    if part != "server":
        results.append(local())
    print("All targets are met." if all(results) else "A target is missed.")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
