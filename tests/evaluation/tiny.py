"""Randomly initialised models of the architectures that real ones have, small enough to build in a test."""

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

SHAPE = {
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 16,
    "initializer_range": 0.1,
    "max_position_embeddings": 512,
    "pad_token_id": 2,
    "bos_token_id": 1,
    "eos_token_id": 2,
}
# The window is shorter than the shared instruction, so that the prefix's cache slides.
SLIDING = {"sliding_window": 24, "layer_types": ["sliding_attention", "full_attention"]}
ARCHITECTURES = {"llama": {}, "gemma": {}, "gemma3_text": SLIDING, "phi3": {}, "qwen3": {}, "mamba": {}}


def text_model(architecture, tokenizer):
    torch.manual_seed(0)
    shape = SHAPE | ARCHITECTURES[architecture] | {"vocab_size": len(tokenizer)}
    return transformers.AutoModelForCausalLM.from_config(
        transformers.AutoConfig.for_model(architecture, **shape)
    )


def save(folder, *parts):
    """Returns the SPEC."""
    for part in parts:
        part.save_pretrained(folder)
    return f"hf:{folder}"


VISION = {
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "image_size": 32,
    "patch_size": 16,
    "initializer_range": 0.1,
}
TEMPLATE = (
    "USER: {% for part in messages[0].content %}{{ part.text if part.type == 'text' else 'IMAGE' }}"
    "{% endfor %} ASSISTANT:"
)
SIZE = {"height": 32, "width": 32}


def bare_tokenizer(**options):
    """A token for each byte, and no chat template. A published one takes a second to save and load."""
    tokens = ["<unk>", "<s>", "</s>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    inner = Tokenizer(models.BPE({token: number for number, token in enumerate(tokens)}, []))
    inner.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    inner.decoder = decoders.ByteLevel()
    marks = {"unk_token": "<unk>", "bos_token": "<s>", "eos_token": "</s>", "pad_token": "</s>"}
    return transformers.PreTrainedTokenizerFast(tokenizer_object=inner, **marks, **options)


def base_model(folder):
    return save(folder, text_model("llama", tokenizer := bare_tokenizer()), tokenizer)


def _llava():
    tokenizer = bare_tokenizer(extra_special_tokens={"image_token": "<image>"})
    images = transformers.CLIPImageProcessor(size=SIZE, crop_size=SIZE)
    processor = transformers.LlavaProcessor(
        images,
        tokenizer,
        patch_size=16,
        vision_feature_select_strategy="default",
        num_additional_image_tokens=1,
        chat_template=TEMPLATE.replace("IMAGE", "<image>"),
    )
    text = SHAPE | {"model_type": "llama", "vocab_size": len(tokenizer)}
    return processor, transformers.LlavaConfig(
        vision_config=dict(VISION), text_config=text, image_token_index=tokenizer.image_token_id
    )


def _paligemma():
    images = transformers.SiglipImageProcessor(size=SIZE)
    images.image_seq_length = 4
    processor = transformers.PaliGemmaProcessor(images, bare_tokenizer())
    text = SHAPE | {"model_type": "gemma2", "vocab_size": len(processor.tokenizer)}
    return processor, transformers.PaliGemmaConfig(
        vision_config=dict(VISION),
        text_config=text,
        image_token_index=processor.image_token_id,
        projection_dim=64,
    )


def _gemma3():
    marks = {"image_token": "<soft>", "boi_token": "<boi>", "eoi_token": "<eoi>"}
    tokenizer = bare_tokenizer(extra_special_tokens=marks)
    processor = transformers.Gemma3Processor(
        transformers.Gemma3ImageProcessor(size=SIZE),
        tokenizer,
        image_seq_length=4,
        chat_template=TEMPLATE.replace("IMAGE", "<boi>"),
    )
    return processor, transformers.Gemma3Config(
        vision_config=dict(VISION),
        text_config=SHAPE | SLIDING | {"vocab_size": len(tokenizer)},
        image_token_index=tokenizer.image_token_id,
        mm_tokens_per_image=4,
    )


def _blip2():
    tokenizer = bare_tokenizer()
    processor = transformers.Blip2Processor(
        transformers.BlipImageProcessor(size=SIZE), tokenizer, num_query_tokens=4
    )
    text = {"model_type": "mt5", "d_model": 32, "d_ff": 32, "num_layers": 1, "vocab_size": len(tokenizer)}
    return processor, transformers.Blip2Config(
        vision_config=dict(VISION),
        qformer_config=VISION | {"encoder_hidden_size": 32},
        text_config=text,
        num_query_tokens=4,
        image_token_index=tokenizer.convert_tokens_to_ids("<image>"),
    )


def image_model(architecture):
    """The model and its processor."""
    build = {"llava": _llava, "paligemma": _paligemma, "gemma3": _gemma3, "blip2": _blip2}[architecture]
    processor, config = build()
    torch.manual_seed(0)
    model = transformers.AutoModelForImageTextToText.from_config(config)
    # Some projections start at zero, and would pass nothing of the image on.
    for weight in model.parameters():
        if weight.dim() > 1 and not weight.any():
            torch.nn.init.normal_(weight, std=0.1)
    return model, processor
