"""The tokens of the option letters."""

from string import ascii_uppercase
from typing import Any, NamedTuple

import torch

from evaluation.providers.base import Prompt
from exports.formats.question_prompt import write_prompt

# Worded like a real prompt, because the wording decides how a model begins its reply.
TRIAL = Prompt(
    write_prompt("Which of these is a dance?", ["Granite", "Tango", "Barley", "Copper"]), letters="ABCD"
)


class Ending(NamedTuple):
    """Whether "Answer:" is added to the prompt, and what comes before the letter in its token."""

    cued: bool
    space: str


def letter_tokens(tokenizer: Any, space: str) -> dict[str, int]:
    """Empty unless each letter is one token. Encoded in context, as a tokenizer may mark a text's start."""
    before = "Answer:" + (space or "\n")
    ids = {
        letter: tokenizer.encode(before + letter, add_special_tokens=False)[-1] for letter in ascii_uppercase
    }
    return ids if all(tokenizer.decode([token]).strip() == letter for letter, token in ids.items()) else {}


def precise_letters(model: Any, tokens: list[int]) -> None:
    """Work out the letters' logits in float32. Rounded to 16 bits, the best two often tie."""
    head = model.get_output_embeddings()
    if type(head) is not torch.nn.Linear or head.weight.dtype == torch.float32 or head.weight.is_meta:
        return
    weight = head.weight[tokens].detach().float()
    bias = None if head.bias is None else head.bias[tokens].detach().float()

    def refine(_: Any, inputs: tuple[torch.Tensor, ...], logits: torch.Tensor) -> torch.Tensor:
        logits = logits.float()
        exact = torch.nn.functional.linear(inputs[0].to(weight), weight, bias)
        logits[..., tokens] = exact.to(logits.device)
        return logits

    head.register_forward_hook(refine)
