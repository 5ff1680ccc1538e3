"""What local text and image-text models share."""

import gc
import math
import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
import transformers

from evaluation.providers.base import Method, Prompt, Provider, Reply
from evaluation.providers.failures import Fatal
from evaluation.providers.images import blank_image
from evaluation.providers.keys import scrub, storable
from evaluation.providers.local.letters import TRIAL, Ending, letter_tokens, precise_letters
from evaluation.providers.model_classes import named_size
from evaluation.providers.specs import Options, Spec
from exports.formats.question_prompt import CUE

ENOUGH_MASS = 0.5
# Greedy decoding would only repeat itself on a second try, so the room for a long reply is given at once.
ROOM = 4
# What follows a letter that is a label, and not a word or the start of one.
_AFTER_LABEL = re.compile(r" *\n|[.):]\s*$")
NOT_FINITE = "The model's output is not finite. If the dtype is float16, use bfloat16."
# Greedy, whatever the checkpoint's own generation settings ask for.
GREEDY = {"do_sample": False, "num_beams": 1, "repetition_penalty": 1.0}


class NotFinite(Fatal):
    pass


def hub_arguments(options: Options) -> dict[str, Any]:
    # False rather than None, which would ask at the terminal.
    return {"trust_remote_code": options.allow_remote_code, "revision": options.revision or None}


def _cached_commit(name: str, revision: str) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    if Path(name).is_dir():
        return None
    path = try_to_load_from_cache(name, "config.json", revision=revision or None)
    return Path(path).parent.name if isinstance(path, str) else None


class LocalModel(Provider):
    local = True

    def __init__(self, spec: Spec, options: Options, loader: Any, tokenizer: Any) -> None:
        self.spec, self.options, self.tokenizer = str(spec), options, tokenizer
        # "auto" spreads a model over all the GPUs.
        placement = {"cpu": None, "cuda": "auto"}.get(options.device, options.device)
        self.model = loader.from_pretrained(
            spec.name, dtype=getattr(torch, options.dtype), device_map=placement, **hub_arguments(options)
        ).eval()
        self.revision = _cached_commit(spec.name, options.revision)
        self.billions = options.billions or named_size(spec.name) or self.model.num_parameters() / 1e9
        self.context = getattr(self.model.config.get_text_config(), "max_position_embeddings", math.inf)
        marks = [token.content for token in tokenizer.added_tokens_decoder.values() if token.special]
        self._marks = re.compile("|".join(map(re.escape, marks)) or "(?!)")
        stops = self.model.generation_config.eos_token_id
        self._stops = {tokenizer.eos_token_id, *(stops if isinstance(stops, list) else [stops])}
        self._letters = {space: letter_tokens(tokenizer, space) for space in ("", " ")}
        precise_letters(self.model, [token for ids in self._letters.values() for token in ids.values()])
        self.ending = self._find_ending()

    @abstractmethod
    def _template(self, prompt: Prompt) -> str | None:
        """The prompt inside the model's chat template, or None if it has none."""

    @abstractmethod
    def _opening(self, prompts: Sequence[Prompt], cued: bool) -> list[torch.Tensor | str]:
        """For each prompt, the log-probabilities at its reply's first two tokens, or what went wrong."""

    @abstractmethod
    def _generate(self, prompt: Prompt) -> Reply: ...

    def as_text(self, text: str) -> str:
        """A zero-width space keeps a question's "<image>" from being read as a control token."""
        return self._marks.sub(lambda mark: f"{mark[0][0]}\u200b{mark[0][1:]}", text)

    def render(self, prompt: Prompt, cued: bool) -> str:
        """Exactly what the model reads."""
        text = self._template(prompt)
        if text is None:
            turns = [prompt.text, *(words for _role, words in prompt.later)]
            return self.as_text("\n".join(turns)) + (f"\n{CUE}" if cued else "")
        return text + (("" if text[-1:].isspace() else " ") + CUE if cued else "")

    @torch.inference_mode()
    def _find_ending(self) -> Ending | None:
        """Ask a trial question to see where, and as which tokens, this model gives its letter."""
        masses: dict[Ending, float] = {}
        # With an image, SmolVLM begins its reply differently than without.
        trial = replace(TRIAL, image=blank_image) if self.sees_images else TRIAL
        for cued in (False, True):
            [values] = self._opening([trial], cued)
            if isinstance(values, str):
                raise Fatal(f"{self.spec} cannot take a trial question: {values}")
            if values[0].isnan().any():
                raise NotFinite(NOT_FINITE)
            for space, ids in self._letters.items():
                if ids:
                    tokens = [ids[letter] for letter in TRIAL.letters]
                    masses[Ending(cued, space)] = values[0, tokens].exp().sum().item()
            # The template as it stands is what servers and other harnesses use, so it is kept if it works.
            if max(masses.values(), default=0) >= ENOUGH_MASS:
                break
        return None if self.options.always_generate else max(masses, key=masses.__getitem__, default=None)

    @torch.inference_mode()
    def reply(self, prompts: Sequence[Prompt]) -> list[Reply]:
        try:
            return self._reply(prompts)
        except torch.OutOfMemoryError as error:
            raise Fatal(scrub(f"{self.spec} ran out of memory: {error}")) from None

    def _reply(self, prompts: Sequence[Prompt]) -> list[Reply]:
        replies: dict[int, Reply] = {}
        for index, prompt in enumerate(prompts):
            if prompt.image and not self.sees_images:
                replies[index] = Reply(error=f"{self.spec} takes no images.")
            elif not (prompt.letters and self.ending):
                replies[index] = self._generate(prompt)
        if self.ending and (rest := [index for index in range(len(prompts)) if index not in replies]):
            results = self._opening([prompts[index] for index in rest], self.ending.cued)
            for index, values in zip(rest, results, strict=True):
                replies[index] = self._choice(values, prompts[index], self.ending)
        return [replies[index] for index in range(len(prompts))]

    def _choice(self, values: torch.Tensor | str, prompt: Prompt, ending: Ending) -> Reply:
        if isinstance(values, str):
            return Reply(error=values)
        picked = values[0, [self._letters[ending.space][letter] for letter in prompt.letters]]
        if not picked.isfinite().all():
            return Reply(error=NOT_FINITE)
        logprobs = dict(zip(prompt.letters, picked.tolist(), strict=True))
        first, second = values.argmax(-1).tolist()
        text = self.tokenizer.decode([first])
        # The second token tells "A." from "A resposta".
        ends = second in self._stops or _AFTER_LABEL.match(self.tokenizer.decode([second]))
        if text.strip() in logprobs and ends:
            return Reply(text, logprobs, Method.LETTER_PROBABILITY)
        return replace(self._generate(prompt), logprobs=logprobs)

    def too_long(self, length: int) -> str:
        """Cutting a prompt short would change the question, so it is an error."""
        if length < self.context:
            return ""
        return f"The prompt has {length} tokens, and the model's context holds {self.context}."

    def continuation(self, inputs: Any, max_tokens: int) -> Reply:
        length = inputs["input_ids"].shape[1]
        if error := self.too_long(length):
            return Reply(error=error)
        limit = int(min(max_tokens * ROOM, self.context - length))
        [tokens] = self.model.generate(**inputs, **GREEDY, max_new_tokens=limit)
        # An encoder-decoder does not repeat the prompt: it begins with one start token.
        new = tokens[1 if self.model.config.get_text_config().is_encoder_decoder else length :]
        text = self.tokenizer.decode(new, skip_special_tokens=True)
        truncated = len(new) >= limit and int(new[-1]) not in self._stops
        return Reply(text=storable(text.strip()), truncated=truncated)

    def settings(self) -> dict[str, Any]:
        return {
            "spec": self.spec,
            "class": self.model_class.value,
            "method": (Method.LETTER_PROBABILITY if self.ending else Method.GENERATE).value,
            "sees_images": self.sees_images,
            "revision": self.revision,
            "dtype": str(self.model.dtype).removeprefix("torch."),
            "device": str(self.model.device),
            "remote_code": self.options.allow_remote_code,
            "template": self.render(Prompt("{prompt}"), bool(self.ending and self.ending.cued)),
            "letter_token": self.ending and f"{self.ending.space}A",
            "parameters": dict(GREEDY),
            "versions": {"torch": str(torch.__version__), "transformers": transformers.__version__},
        }

    def close(self) -> None:
        self.model = None
        gc.collect()
        torch.cuda.empty_cache()
