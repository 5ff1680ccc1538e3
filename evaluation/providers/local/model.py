"""What local text and image-text models share."""

import gc
import math
import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

import torch
import transformers

from evaluation.providers.base import Method, Prompt, Provider, Reply
from evaluation.providers.failures import Fatal
from evaluation.providers.images import blank_image
from evaluation.providers.keys import scrub, storable
from evaluation.providers.local.kernels import use_onednn
from evaluation.providers.local.letters import TRIAL, Ending, letter_tokens, precise_letters
from evaluation.providers.local.scoring import Opening, Tokens
from evaluation.providers.model_classes import named_size
from evaluation.providers.specs import Options, Spec
from exports.formats.question_prompt import CUE

ENOUGH_MASS = 0.5
# Greedy decoding would only repeat itself on a second try, so the room for a long reply is given at once.
ROOM = 4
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
        use_onednn(self.model)
        self.ending = self._find_ending()

    @abstractmethod
    def _template(self, prompt: Prompt) -> str | None:
        """The prompt inside the model's chat template, or None if it has none."""

    @abstractmethod
    def _opening(self, prompts: Sequence[Prompt], cued: bool) -> list[Opening | str]:
        """For each prompt, how its reply begins, or what went wrong."""

    @abstractmethod
    def _generate(self, prompt: Prompt, begun: Tokens = ()) -> Reply:
        """`begun` is the start of its opening, which need not be worked out again."""

    def as_text(self, text: str) -> str:
        """A zero-width space keeps a question's "<image>" from being read as a control token."""
        return self._marks.sub(lambda mark: f"{mark[0][0]}\u200b{mark[0][1:]}", text)

    def tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(self.as_text(text), add_special_tokens=False))

    def render(self, prompt: Prompt, cued: bool) -> str:
        """Exactly what the model reads."""
        text = self._template(prompt)
        if text is None:
            turns = [prompt.text, *(words for _role, words in prompt.later)]
            text = self.as_text("\n".join(turns))
            # A team's template may end with the cue.
            return f"{text}\n{CUE}" if cued and not text.endswith(CUE) else text
        return text + (("" if text[-1:].isspace() else " ") + CUE if cued else "")

    @torch.inference_mode()
    def _find_ending(self) -> Ending | None:
        """Ask a trial question to see where, and as which tokens, this model gives its letter."""
        masses: dict[Ending, float] = {}
        # With an image, SmolVLM begins its reply differently than without.
        trial = replace(TRIAL, image=blank_image) if self.sees_images else TRIAL
        for cued in (False, True):
            [opening] = self._opening([trial], cued)
            if isinstance(opening, str):
                raise Fatal(f"{self.spec} cannot take a trial question: {opening}")
            if opening.logprobs.isnan().any():
                raise NotFinite(NOT_FINITE)
            for space, ids in self._letters.items():
                if ids:
                    tokens = [ids[letter] for letter in TRIAL.letters]
                    masses[Ending(cued, space)] = opening.logprobs[tokens].exp().sum().item()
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
            for index, opening in zip(rest, results, strict=True):
                replies[index] = self._choice(opening, prompts[index], self.ending)
        return [replies[index] for index in range(len(prompts))]

    def _choice(self, opening: Opening | str, prompt: Prompt, ending: Ending) -> Reply:
        if isinstance(opening, str):
            return Reply(error=opening)
        picked = opening.logprobs[[self._letters[ending.space][letter] for letter in prompt.letters]]
        if not picked.isfinite().all():
            return Reply(error=NOT_FINITE)
        logprobs = dict(zip(prompt.letters, picked.tolist(), strict=True))
        if self.tokenizer.decode(opening.tokens[:1]).strip() in logprobs and (
            text := self._whole_reply(opening.tokens, prompt)
        ):
            return Reply(storable(text), logprobs, Method.LETTER_PROBABILITY)
        # After a cue, the reply begins otherwise than a generated one.
        begun = [] if ending.cued else self._said(opening.tokens)
        return replace(self._generate(prompt, begun), logprobs=logprobs)

    def _said(self, tokens: list[int]) -> list[int]:
        return list(takewhile(lambda token: token not in self._stops, tokens))

    def _whole_reply(self, tokens: list[int], prompt: Prompt) -> str:
        """Empty unless it has ended: "A. Garba" may go on to list the other options."""
        said = self._said(tokens)
        text: str = self.tokenizer.decode(said)
        return text.strip() if len(said) < len(tokens) else self._first_line(text, prompt)

    def _first_line(self, text: str, prompt: Prompt) -> str:
        """A model with no chat template never stops, so a line is its choice, unless a label comes next."""
        line, broken, rest = text.lstrip().partition("\n")
        if not (broken and (prompt.letters or prompt.one_line)) or self._template(prompt) is not None:
            return ""
        if prompt.one_line:
            return line.strip()
        return "" if re.match(rf"\s*\(?[{prompt.letters}]\b", rest) or not rest else line.strip()

    def too_long(self, length: int) -> str:
        """Cutting a prompt short would change the question, so it is an error."""
        if length < self.context:
            return ""
        return f"The prompt has {length} tokens, and the model's context holds {self.context}."

    def continuation(self, inputs: Any, prompt: Prompt, begun: int = 0) -> Reply:
        """The last `begun` tokens of the inputs are the reply's own."""
        length = inputs["input_ids"].shape[1] - begun
        if error := self.too_long(length):
            return Reply(error=error)
        limit = int(min(prompt.max_tokens * ROOM, self.context - length))
        # An encoder-decoder does not repeat the prompt: it begins with one start token.
        start = 1 if self.model.config.get_text_config().is_encoder_decoder else length

        def written(rows: torch.Tensor) -> str:
            return str(self.tokenizer.decode(rows[0, start:], skip_special_tokens=True))

        def has_line(rows: torch.Tensor, _scores: Any, **_more: Any) -> torch.Tensor:
            return torch.tensor([bool(self._first_line(written(rows), prompt))], device=rows.device)

        early = [has_line] if self._template(prompt) is None else []
        rows = self.model.generate(**inputs, **GREEDY, max_new_tokens=limit - begun, stopping_criteria=early)
        if line := self._first_line(written(rows), prompt):
            return Reply(text=storable(line))
        truncated = rows.shape[1] - start >= limit and int(rows[0, -1]) not in self._stops
        return Reply(text=storable(written(rows).strip()), truncated=truncated)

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
