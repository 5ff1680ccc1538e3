"""A local text model."""

from collections.abc import Sequence

import torch
import transformers

from evaluation.providers.base import Prompt, Reply
from evaluation.providers.local.model import LocalModel, hub_arguments
from evaluation.providers.local.scoring import opening_logprobs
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

    def _opening(self, prompts: Sequence[Prompt], cued: bool) -> list[torch.Tensor | str]:
        encoded = [self._encode(prompt, cued) for prompt in prompts]
        values = iter(opening_logprobs(self.model, [ids for ids in encoded if not self.too_long(len(ids))]))
        return [self.too_long(len(ids)) or next(values) for ids in encoded]

    def _generate(self, prompt: Prompt) -> Reply:
        cued = bool(prompt.letters) and not self.tokenizer.chat_template
        ids = torch.tensor([self._encode(prompt, cued)], device=self.model.device)
        return self.continuation(
            {"input_ids": ids, "attention_mask": torch.ones_like(ids)}, prompt.max_tokens
        )
