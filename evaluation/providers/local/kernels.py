"""Faster matrix products on a CPU."""

from typing import Any

import torch

# With fewer tokens, converting them costs more than it saves.
FEWEST_TOKENS = 8


def use_onednn(model: Any) -> None:
    """In float32 torch multiplies with MKL, which is a third slower than oneDNN on AMD's processors."""
    if torch.backends.mkldnn.is_available():
        for layer in model.modules():
            if type(layer) is torch.nn.Linear and layer.weight.is_cpu and layer.weight.dtype == torch.float32:
                layer.register_forward_pre_hook(_converted)
                layer.register_forward_hook(lambda _layer, _inputs, output: output.to_dense())


def _converted(layer: Any, inputs: tuple[torch.Tensor, ...]) -> torch.Tensor | None:
    return inputs[0].to_mkldnn() if inputs[0].numel() >= FEWEST_TOKENS * layer.in_features else None
