"""Next-token log-probabilities for many prompts, doing the work that they share only once."""

import copy
import inspect
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

import torch
from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

Tokens = Sequence[int]

# Tokens in one forward pass. A CPU gains nothing from more, as they no longer fit its cache.
CPU_BUDGET = 1024
GPU_BUDGET = 8192
MOST_PADDING = 0.1


def opening_logprobs(model: Any, prompts: Sequence[Tokens]) -> list[torch.Tensor]:
    """Two rows for each prompt: for its reply's first token, and for the one after the likeliest."""
    shared, cache = _read_prefix(model, prompts)
    tails = [prompt[shared:] for prompt in prompts]
    budget = CPU_BUDGET if model.device.type == "cpu" else GPU_BUDGET
    results: dict[int, torch.Tensor] = {}
    for batch in _batches(tails, shared, budget):
        values = _two_steps(model, [tails[index] for index in batch], shared, cache)
        results.update(zip(batch, values, strict=True))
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


def _two_steps(model: Any, tails: Sequence[Tokens], shared: int, prefix_cache: Any) -> torch.Tensor:
    cache = copy.deepcopy(prefix_cache)
    first = _forward(model, tails, cache)
    likeliest = first.argmax(-1)
    # A sliding window would count the padding, and so would a model that cannot be told a position.
    whole = cache is not None and all(type(layer) is DynamicLayer for layer in cache.layers)
    if whole and "position_ids" in inspect.signature(model.forward).parameters:
        second = _step(model, likeliest, [shared + len(tail) for tail in tails], cache)
    else:
        longer = [[*tail, token] for tail, token in zip(tails, likeliest.tolist(), strict=True)]
        second = _forward(model, longer, copy.deepcopy(prefix_cache))
    return torch.stack([first, second], dim=1)


def _step(model: Any, tokens: torch.Tensor, lengths: list[int], cache: Any) -> torch.Tensor:
    """One more token for each row of the cache, with the padding before it masked."""
    positions = torch.tensor(lengths, device=model.device).unsqueeze(1)
    columns = torch.arange(max(lengths) + 1, device=model.device)
    mask = ((columns < positions) | (columns == max(lengths))).long()
    ids, cached = tokens.unsqueeze(1).to(model.device), {_cache_name(model): cache}
    logits = model(ids, attention_mask=mask, position_ids=positions, use_cache=True, **cached).logits
    return logits[:, -1].float().log_softmax(-1).cpu()


def _forward(model: Any, tails: Sequence[Tokens], cache: Any) -> torch.Tensor:
    # Padding goes on the right, where causal attention hides it: no mask, and no position moves.
    width = max(map(len, tails))
    ids = torch.tensor([[*tail, *[tail[-1]] * (width - len(tail))] for tail in tails], device=model.device)
    rows, ends = list(range(len(tails))), [len(tail) - 1 for tail in tails]
    if cache is not None:
        cache.batch_repeat_interleave(len(tails))
    # The output layer is a fifth of a small model's work, and only each prompt's last position needs it.
    head = model.get_output_embeddings()
    with head.register_forward_pre_hook(lambda _, inputs: inputs[0][rows, ends].unsqueeze(1)):
        cached = {"use_cache": False} if cache is None else {"use_cache": True, _cache_name(model): cache}
        logits = model(ids, **cached).logits
    last = logits[:, 0] if logits.shape[1] == 1 else logits[rows, ends]
    return last.float().log_softmax(-1).cpu()
