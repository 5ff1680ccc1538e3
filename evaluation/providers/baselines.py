"""Rules of thumb that answer in place of a model, to show what a shortcut earns."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

from annotation.core.records import Wording
from evaluation.providers.base import Method, Prompt, Provider, Reply
from evaluation.providers.failures import Fatal
from evaluation.providers.specs import Options, Spec
from review.statistics.heuristics import lengths, overlaps

# Each gives every option a score, and the highest is chosen.
RULES: dict[str, Callable[[Wording], Sequence[float]]] = {
    "first": lambda wording: [-position for position in range(len(wording.options))],
    "longest": lengths,
    "overlap": overlaps,
    "random": lambda wording: [0] * len(wording.options),
}


class BaselineProvider(Provider):
    local = True
    batch_size = 256
    billions = None

    def __init__(self, spec: Spec, options: Options) -> None:
        self.spec, self._rule = str(spec), RULES[spec.name]
        # Never looking at the picture is part of the shortcut.
        self.sees_images = options.sees_images is not False

    def reply(self, prompts: Sequence[Prompt]) -> list[Reply]:
        return [Reply(text=self._choose(prompt)) for prompt in prompts]

    def _choose(self, prompt: Prompt) -> str:
        if not (prompt.wording and prompt.letters):
            raise Fatal(f"{self.spec} only chooses among options. It cannot write a reply.")
        scores = self._rule(prompt.wording)
        best = [letter for letter, score in zip(prompt.letters, scores, strict=True) if score == max(scores)]
        # A tie is drawn, since taking the first would favour A. A hash draws alike in any order of asking.
        return best[int.from_bytes(hashlib.sha256(prompt.seed.encode()).digest()) % len(best)]

    def settings(self) -> dict[str, Any]:
        return {
            "spec": self.spec,
            "class": "baseline",
            "method": Method.GENERATE.value,
            "sees_images": self.sees_images,
            "versions": {},
        }

    def close(self) -> None:
        """It holds nothing."""
