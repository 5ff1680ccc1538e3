"""A local image-text model."""

from collections.abc import Sequence
from typing import Any

import transformers

from evaluation.providers.base import Prompt, Reply
from evaluation.providers.failures import Fatal
from evaluation.providers.images import UnreadableImage, blank_image, load_image
from evaluation.providers.local.model import GREEDY, LocalModel, hub_arguments
from evaluation.providers.local.scoring import Opening, Tokens
from evaluation.providers.specs import Options, Spec


class ImageTextModel(LocalModel):
    def __init__(self, spec: Spec, options: Options) -> None:
        self.sees_images = options.sees_images is not False
        self.processor = transformers.AutoProcessor.from_pretrained(spec.name, **hub_arguments(options))
        if hasattr(self.processor.image_processor, "do_image_splitting"):
            self.processor.image_processor.do_image_splitting = options.split_images
        if getattr(self.processor, "num_query_tokens", 0) is None:
            raise Fatal(f"{spec} would ignore every image: its processor's settings lack num_query_tokens.")
        super().__init__(spec, options, transformers.AutoModelForImageTextToText, self.processor.tokenizer)

    def _template(self, prompt: Prompt) -> str | None:
        if not self.processor.chat_template:
            return None
        text = {"type": "text", "text": self.as_text(prompt.text)}
        messages = [{"role": "user", "content": [{"type": "image"}, text] if prompt.image else [text]}]
        for role, words in prompt.later:
            messages.append({"role": role, "content": [{"type": "text", "text": self.as_text(words)}]})
        # A processor complains of an argument that its template does not use.
        direct = {"enable_thinking": False} if "enable_thinking" in str(self.processor.chat_template) else {}
        return self.processor.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, **direct
        )

    def _inputs(self, prompt: Prompt, cued: bool) -> Any:
        chat = bool(self.processor.chat_template)
        # Models without a chat template, such as PaliGemma and mBLIP, cannot run without some image.
        read = prompt.image or (None if chat else blank_image)
        text, start = self.render(prompt, cued), self.tokenizer.bos_token
        if not chat and isinstance(self.processor, transformers.PaliGemmaProcessor):
            text = self.processor.image_token + text
        # Some templates write the start token, and some leave it to the tokenizer.
        special = {"add_special_tokens": False} if start and text.startswith(start) else {}
        images = [load_image(read)] if read else None
        inputs = self.processor(text=[text], images=images, return_tensors="pt", **special)
        return inputs.to(self.model.device, self.model.dtype)

    def _opening(self, prompts: Sequence[Prompt], cued: bool) -> list[Opening | str]:
        return [self._first_steps(prompt, cued) for prompt in prompts]

    def _first_steps(self, prompt: Prompt, cued: bool) -> Opening | str:
        try:
            inputs = self._inputs(prompt, cued)
        except UnreadableImage as error:
            return str(error)
        if too_long := self.too_long(inputs["input_ids"].shape[1]):
            return too_long
        # Enough for a label, an option's text and the reply's end.
        options = prompt.wording.options if prompt.wording else []
        most = 5 + max((len(self.tokens(option)) for option in options), default=0)
        # Generation is the call that all these architectures have in common.
        output = self.model.generate(
            **inputs, **GREEDY, max_new_tokens=most, output_logits=True, return_dict_in_generate=True
        )
        tokens = output.sequences[0, -len(output.logits) :].tolist()
        return Opening(output.logits[0][0].float().log_softmax(-1).cpu(), tokens)

    def _generate(self, prompt: Prompt, begun: Tokens = ()) -> Reply:
        try:
            return self.continuation(self._inputs(prompt, cued=False), prompt)
        except UnreadableImage as error:
            return Reply(error=str(error))

    def settings(self) -> dict[str, Any]:
        split = getattr(self.processor.image_processor, "do_image_splitting", None)
        return super().settings() | {"split_images": split}
