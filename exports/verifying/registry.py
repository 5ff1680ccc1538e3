"""Named checks of the live data. An app adds one with `@check`, in its `verifying` module."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from annotation.jobs.running import Watcher

EXAMPLES = 20
# Yields one line for each fault. People may be working, so it reads each fault from a single statement.
Check = Callable[[], Iterator[str]]
CHECKS: dict[str, tuple[str, Check]] = {}


class CheckOutcome(NamedTuple):
    name: str
    rule: str
    faults: int
    examples: list[str]


def check(name: str, rule: str) -> Callable[[Check], Check]:
    def register(function: Check) -> Check:
        CHECKS[name] = rule, function
        return function

    return register


def run_checks(names: Sequence[str], watch: Watcher = lambda done, total: None) -> list[CheckOutcome]:
    outcomes = []
    for done, name in enumerate(names, 1):
        rule, function = CHECKS[name]
        faults = function()
        examples = list(islice(faults, EXAMPLES))
        outcomes.append(CheckOutcome(name, rule, len(examples) + sum(1 for _fault in faults), examples))
        watch(done, len(names))
    return outcomes
