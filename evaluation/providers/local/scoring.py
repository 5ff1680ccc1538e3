"""Next-token log-probabilities for many prompts, doing the work that they share only once."""

import copy
import inspect
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

import torch
from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

Tokens = Sequence[int]
# From a prompt's index and its reply's first two tokens: what may follow, or None if that does not matter.
Guess = Callable[[int, Tokens], Tokens | None]

# Tokens in one forward pass. A CPU gains nothing from more, as they no longer fit its cache.
CPU_BUDGET = 1024
GPU_BUDGET = 8192
MOST_PADDING = 0.2


class Opening(NamedTuple):
    """The log-probabilities of a reply's first token, and the greedy reply as far as it was followed."""

    logprobs: torch.Tensor
    tokens: list[int]


def read_openings(model: Any, prompts: Sequence[Tokens], guess: Guess) -> list[Opening]:
    """Each reply is followed for two tokens, and then up to the first one that departs from the guess."""
    shared, cache = _read_prefix(model, prompts)
    tails = [prompt[shared:] for prompt in prompts]
    budget = CPU_BUDGET if model.device.type == "cpu" else GPU_BUDGET
    results: dict[int, Opening] = {}
    for batch in _batches(tails, shared, budget):
        rows = _Rows(model, [tails[index] for index in batch], shared, cache)
        openings = [Opening(values, [int(values.argmax())]) for values in rows.first]
        rows.follow(openings, [[] for _ in batch])
        rows.follow(
            openings, [guess(index, each.tokens) for index, each in zip(batch, openings, strict=True)]
        )
        results.update(zip(batch, openings, strict=True))
    return [results[index] for index in range(len(prompts))]


def _cache_name(model: Any) -> str:
    """transformers has renamed the argument, and a model would silently ignore the wrong name."""
    return "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"


def _read_prefix(model: Any, prompts: Sequence[Tokens]) -> tuple[int, Any]:
    """The prefix is found on token ids: equal text can be split differently where it meets what follows."""
    columns = zip(*(prompt[:-1] for prompt in prompts), strict=False)
    prefix = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
    if len(prompts) < 2 or not prefix:
        return 0, None
    output = model(torch.tensor([prefix], device=model.device), use_cache=True)
    cache: Any = getattr(output, _cache_name(model), None)
    # Recurrent layers keep a state that cannot be continued in this way.
    plain = (DynamicLayer, DynamicSlidingWindowLayer)
    if type(cache) is DynamicCache and all(type(layer) in plain for layer in cache.layers):
        return len(prefix), cache
    return 0, None


def _batches(tails: Sequence[Tokens], shared: int, budget: int) -> Iterator[list[int]]:
    """Indexes of prompts of like length, longest first."""
    batch: list[int] = []
    for index in sorted(range(len(tails)), key=lambda index: -len(tails[index])):
        if batch:
            width = len(tails[batch[0]])
            # Each row holds its own copy of the prefix's cache, which is far lighter than a token's work.
            full = (len(batch) + 1) * (width + shared // 4) > budget
            if full or (budget == CPU_BUDGET and len(tails[index]) < width * (1 - MOST_PADDING)):
                yield batch
                batch = []
        batch.append(index)
    if batch:
        yield batch


class _Rows:
    """One batch. A guess is checked in one pass, where generating it would take a pass for each token."""

    def __init__(self, model: Any, tails: Sequence[Tokens], shared: int, prefix_cache: Any) -> None:
        self.model, self.tails, self.shared, self.prefix_cache = model, tails, shared, prefix_cache
        cache = copy.deepcopy(prefix_cache)
        self.first = _forward(model, tails, cache)[:, 0].float().log_softmax(-1).cpu()
        # A sliding window would count the padding, and so would a model that cannot be told a position.
        whole = cache is not None and all(type(layer) is DynamicLayer for layer in cache.layers)
        self.cache = (
            cache if whole and "position_ids" in inspect.signature(model.forward).parameters else None
        )

    def follow(self, openings: list[Opening], guesses: list[Tokens | None]) -> None:
        """Adds to each reply the tokens of its guess that the model chooses too, and the next one."""
        if all(guess is None for guess in guesses):
            return
        fed = _padded(
            [[each.tokens[-1], *(guess or ())] for each, guess in zip(openings, guesses, strict=True)]
        )
        chosen = self._logits([each.tokens[:-1] for each in openings], fed).argmax(-1).tolist()
        for each, guess, row in zip(openings, guesses, chosen, strict=True):
            if guess is not None:
                agreed = next((at for at, token in enumerate(guess) if token != row[at]), len(guess))
                each.tokens.extend(row[: agreed + 1])

    def _logits(self, read: list[list[int]], fed: list[list[int]]) -> torch.Tensor:
        """After each token of `fed`. `read` is what the cache holds of the replies."""
        if self.cache is None:
            longer = [[*tail, *old, *new] for tail, old, new in zip(self.tails, read, fed, strict=True)]
            return _forward(self.model, longer, copy.deepcopy(self.prefix_cache), len(fed[0]))
        device, before, width = self.model.device, len(read[0]), len(fed[0])
        lengths = [self.shared + len(tail) for tail in self.tails]
        ends = torch.tensor(lengths, device=device).unsqueeze(1)
        columns = torch.arange(max(lengths) + before + width, device=device)
        return self.model(
            torch.tensor(fed, device=device),
            # The padding between a prompt and its reply is masked.
            attention_mask=((columns < ends) | (columns >= max(lengths))).long(),
            position_ids=ends + before + columns[:width],
            use_cache=True,
            **{_cache_name(self.model): self.cache},
        ).logits


def _padded(rows: Sequence[Tokens]) -> list[list[int]]:
    """Padding goes on the right, where causal attention hides it: no mask, and no position moves."""
    width = max(map(len, rows))
    return [[*row, *[row[-1]] * (width - len(row))] for row in rows]


def _forward(model: Any, tails: Sequence[Tokens], cache: Any, last: int = 1) -> torch.Tensor:
    """The logits at each tail's `last` positions."""
    ids = torch.tensor(_padded(tails), device=model.device)
    rows = torch.arange(len(tails)).unsqueeze(1)
    ends = torch.tensor([range(len(tail) - last, len(tail)) for tail in tails])
    if cache is not None:
        cache.batch_repeat_interleave(len(tails))
    # The output layer is a fifth of a small model's work, and only those positions need it.
    head = model.get_output_embeddings()
    with head.register_forward_pre_hook(lambda _, inputs: inputs[0][rows, ends], prepend=True):
        cached = {"use_cache": False} if cache is None else {"use_cache": True, _cache_name(model): cache}
        logits = model(ids, **cached).logits
    return logits if logits.shape[1] == last else logits[rows, ends]
