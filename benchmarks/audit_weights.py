"""The audit ranking's weights, cross-validated over subjects. It uses the pure core, and no database.

python -m benchmarks.audit_weights [--splits N]

Each split halves the subjects at random, chooses weights on one half, and replays the other half's labels.
"""

import argparse
import itertools
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from annotation.core.records import LETTERS
from benchmarks import harness
from evaluation.audit.core.ranking import Ranking, Weights
from evaluation.audit.core.signals import Questions, Votes, find_signals
from evaluation.protocol import PLAIN
from tests.needs import DATA

FOLDER = DATA / "public" / "audit"
SHARES = (0.1, 0.2)
GRID = [Weights(*each) for each in itertools.product((0.02, 0.04, 0.08), (0.5, 1), (3, 5), (0.5, 1))]
# Verdicts between two rankings, to keep the grid quick.
STEP = 8


class Labelled(NamedTuple):
    subject: Any
    key: Any
    # A row for each item and a column for each model, with -1 for a reply that is no letter.
    choices: Any
    defective: Any

    def take(self, rows: Any) -> "Labelled":
        return Labelled(*(column[rows] for column in self))


def lines(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines()]


def load() -> Labelled:
    """Shuffled, because several subjects list their defects first."""
    items, labels = lines("items"), {line["id"]: line["label"] for line in lines("labels")}
    options = {letter: index for index, letter in enumerate(LETTERS[:4])}
    choices = defaultdict(list)
    for line in sorted(lines("predictions"), key=lambda line: line["model"]):
        choices[line["external_id"]].append(options.get(line["reply"].strip(), -1))
    rows = [(i["subject"], options[i["answer"]], choices[i["id"]], labels[i["id"]] != "ok") for i in items]
    return Labelled(*map(np.array, zip(*rows, strict=True))).take(
        np.random.default_rng(0).permutation(len(rows))
    )


def our_order(data: Labelled, weights: Weights) -> list[int]:
    count, (item, model) = len(data.key), np.nonzero(data.choices >= 0)
    none = np.zeros(count, bool)
    questions = Questions(data.key, np.full(count, 4), none, none, np.arange(count))
    votes = Votes(item, model, np.zeros_like(item), data.choices[item, model])
    ranking = Ranking(find_signals(questions, {PLAIN: votes}), {"subject": data.subject}, weights)
    verdicts: dict[int, bool] = {}
    while len(verdicts) < count * max(SHARES):
        verdicts |= {index: data.defective[index] for index in ranking.after(verdicts).order(STEP)}
    return list(verdicts)


def most_models_wrong(data: Labelled) -> Any:
    return np.argsort((data.choices == data.key[:, None]).sum(axis=1), kind="stable")


def found(data: Labelled, order: Any) -> Any:
    """The share of all defects that has been found after each review."""
    return np.cumsum(data.defective[order][: int(len(data.key) * max(SHARES))]) / data.defective.sum()


def halvings(data: Labelled, times: int) -> Iterator[tuple[Labelled, Labelled]]:
    rng = np.random.default_rng(1)
    for _ in range(times):
        half = np.isin(data.subject, rng.permutation(np.unique(data.subject))[::2])
        yield data.take(half), data.take(~half)


def best_weights(data: Labelled) -> Weights:
    """Judged on several halves of the subjects, so that one very bad subject does not decide."""
    parts = list(itertools.chain(*halvings(data, 3)))
    return max(GRID, key=lambda weights: sum(found(part, our_order(part, weights)).mean() for part in parts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=10, help="each half is held out in turn")
    splits = parser.parse_args().splits
    if not FOLDER.is_dir():
        parser.error("the test data folder is absent: set NRITYAM_TEST_DATA")
    data, figures, chosen = load(), defaultdict(list), Counter[Weights]()
    for halves in halvings(data, splits):
        for train, test in itertools.permutations(halves):
            weights = best_weights(train)
            chosen[weights] += 1
            orders = {"Ours": our_order(test, weights), "Most models wrong": most_models_wrong(test)}
            for (name, order), share in itertools.product(orders.items(), SHARES):
                figures[name, share].append(100 * found(test, order)[int(len(test.key) * share) - 1])
    board = harness.Scoreboard()
    for (name, share), values in figures.items():
        board.note(f"{name}, {share:.0%} of the held-out subjects' items", np.mean(values), "% found")
        board.note("  its standard deviation between halves", np.std(values), "points")
    print("Chosen most often:", *chosen.most_common(3), sep="\n  ")
    print("In use:", Weights())


if __name__ == "__main__":
    main()
