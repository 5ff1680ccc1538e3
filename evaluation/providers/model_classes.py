"""The four classes of model: large or small, text or multimodal."""

import re
from enum import StrEnum

LARGEST_SMALL_MODEL = 7
_SIZE = re.compile(r"(?<![a-z0-9.])(?:(\d+)x)?(\d+(?:\.\d+)?)([bm])(?![a-z0-9])", re.IGNORECASE)


class ModelClass(StrEnum):
    LLM = "LLM"
    SLM = "SLM"
    MLM = "MLM"
    SMLM = "SMLM"


def classify(billions: float | None, sees_images: bool) -> ModelClass:
    """Vendors do not publish sizes, so an unknown size counts as large."""
    small = billions is not None and billions <= LARGEST_SMALL_MODEL
    if sees_images:
        return ModelClass.SMLM if small else ModelClass.MLM
    return ModelClass.SLM if small else ModelClass.LLM


def named_size(name: str) -> float | None:
    """The size that a name states, in billions. Papers class by it: Gemma-7B has 8.5 billion parameters."""
    sizes = [
        int(experts or 1) * float(number) / (1000 if unit in "mM" else 1)
        for experts, number, unit in _SIZE.findall(name.rstrip("/").rpartition("/")[2])
    ]
    # The largest, because "7B-Instruct-1M" also names its context length.
    return max(sizes, default=None)
