"""A local text model."""

import re
from collections.abc import Sequence

import torch
import transformers

from evaluation.providers.base import Prompt, Reply
from evaluation.providers.local.model import ROOM, LocalModel, hub_arguments
from evaluation.providers.local.scoring import Opening, Tokens, read_openings
from evaluation.providers.specs import Options, Spec


class TextModel(LocalModel):
    sees_images = False
    batch_size = 64

    def __init__(self, spec: Spec, options: Options) -> None:
        tokenizer = transformers.AutoTokenizer.from_pretrained(spec.name, **hub_arguments(options))
        super().__init__(spec, options, transformers.AutoModelForCausalLM, tokenizer)

    def _template(self, prompt: Prompt) -> str | None:
        if not self.tokenizer.chat_template:
            return None
        turns = [("user", prompt.text), *prompt.later]
        messages = [{"role": role, "content": self.as_text(words)} for role, words in turns]
        # Qwen3 would open with its reasoning. Other templates ignore the argument.
        return self.tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )

    def _encode(self, prompt: Prompt, cued: bool) -> list[int]:
        # A chat template writes its own start token.
        return self.tokenizer.encode(
            self.render(prompt, cued), add_special_tokens=not self.tokenizer.chat_template
        )

    def _opening(self, prompts: Sequence[Prompt], cued: bool) -> list[Opening | str]:
        encoded = [self._encode(prompt, cued) for prompt in prompts]
        fitting = [index for index, ids in enumerate(encoded) if not self.too_long(len(ids))]

        def guess(at: int, begun: Tokens) -> Tokens | None:
            rest = self._after_label(prompts[fitting[at]], self.tokenizer.decode(begun))
            fits = rest is not None and len(encoded[fitting[at]]) + len(begun) + len(rest) < self.context
            return rest if fits else None

        openings = iter(read_openings(self.model, [encoded[index] for index in fitting], guess))
        return [self.too_long(len(ids)) or next(openings) for ids in encoded]

    def _after_label(self, prompt: Prompt, begun: str) -> list[int] | None:
        """After "B." most often comes that option's text. A chat model may then add a full stop."""
        if begun.endswith("\n"):
            # One more token shows whether a list goes on.
            return []
        label = re.fullmatch(r"\s*([A-Z])[.):]", begun)
        if not (label and prompt.wording and label[1] in prompt.letters):
            return None
        option = prompt.wording.options[prompt.letters.index(label[1])]
        # The full stop is a token of its own, or "70%" would not agree with the tokens of "70%.".
        chat = self.tokenizer.chat_template
        text, end = (option.removesuffix("."), self.tokens("A.")[-1:]) if chat else (f"{option}\n", [])
        # In context, as a tokenizer may mark a text's start.
        return self.tokens(f"{begun} {text}")[len(self.tokens(begun)) :] + end

    def _generate(self, prompt: Prompt, begun: Tokens = ()) -> Reply:
        cued = bool(prompt.letters or prompt.one_line) and not self.tokenizer.chat_template
        asked = self._encode(prompt, cued)
        if cued or len(begun) >= min(prompt.max_tokens * ROOM, self.context - len(asked)):
            begun = ()
        ids = torch.tensor([[*asked, *begun]], device=self.model.device)
        inputs = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        return self.continuation(inputs, prompt, len(begun))
