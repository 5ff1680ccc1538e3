"""Choosing the provider, the device and the dtype for a Hugging Face model."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import torch
import transformers

from evaluation.providers.failures import Fatal
from evaluation.providers.keys import scrub
from evaluation.providers.local.image_text import ImageTextModel
from evaluation.providers.local.model import LocalModel, NotFinite, hub_arguments
from evaluation.providers.local.text import TextModel
from evaluation.providers.specs import Options, Spec


def open_local(spec: Spec, options: Options, earlier: Mapping[str, Any]) -> LocalModel:
    options = replace(
        options,
        device=options.device or ("cuda" if torch.cuda.is_available() else "cpu"),
        dtype=options.dtype or earlier.get("dtype", ""),
        # The operator may have named a branch, which can move while a run waits.
        revision=earlier.get("revision") or options.revision,
    )
    try:
        config = transformers.AutoConfig.from_pretrained(spec.name, **hub_arguments(options))
        if config.model_type == "blip-2" and config.image_token_index is None:
            raise Fatal(f"{spec} cannot be shown an image: its config.json lacks image_token_index.")
        return _load(_provider_for(config), spec, options)
    except (Fatal, ModuleNotFoundError):
        raise
    except Exception as error:
        # Loading runs the code of several libraries, whose errors share no base class.
        if "trust_remote_code" in str(error) and not options.allow_remote_code:
            raise Fatal(f"{spec} would run code from its repository, which is not allowed.") from None
        raise Fatal(scrub(f"{spec} cannot be loaded: {error}")) from None


def _provider_for(config: Any) -> type[TextModel] | type[ImageTextModel]:
    built_in = type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
    custom = "AutoModelForImageTextToText" in getattr(config, "auto_map", {})
    return ImageTextModel if built_in or custom else TextModel


def _load(provider: type[TextModel] | type[ImageTextModel], spec: Spec, options: Options) -> LocalModel:
    if options.dtype or options.device == "cpu":
        return provider(spec, replace(options, dtype=options.dtype or "float32"))
    try:
        return provider(spec, replace(options, dtype="float16"))
    except NotFinite:
        # Some models, Gemma 3 among them, overflow FP16. Leaving this block first frees their weights.
        pass
    return provider(spec, replace(options, dtype="bfloat16"))
