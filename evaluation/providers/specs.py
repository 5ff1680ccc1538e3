"""A SPEC such as `hf:NAME`, and the operator's settings for it."""

from dataclasses import dataclass
from typing import NamedTuple

from evaluation.providers.failures import Fatal

KINDS = ("hf", "openai", "anthropic", "baseline")
BASELINES = ("baseline:first", "baseline:longest", "baseline:overlap", "baseline:random")
DTYPES = ("float32", "float16", "bfloat16")


class Spec(NamedTuple):
    kind: str
    name: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.name}"

    @property
    def local(self) -> bool:
        return self.kind == "hf"

    @property
    def is_baseline(self) -> bool:
        return self.kind == "baseline"


@dataclass(frozen=True, slots=True)
class Options:
    """The operator's settings. None and "" mean "find out". Project members must not set any of them."""

    # Any model
    sees_images: bool | None = None
    billions: float | None = None
    always_generate: bool = False
    # Servers
    base_url: str = ""
    key_variable: str = ""
    timeout: float = 120
    # Local models
    device: str = ""
    dtype: str = ""
    revision: str = ""
    allow_remote_code: bool = False
    split_images: bool = False


def parse_spec(text: str) -> Spec:
    kind, _, name = text.strip().partition(":")
    if kind not in KINDS or not name.strip():
        raise Fatal(f"{text!r} is not a model. Write hf:NAME, openai:NAME or anthropic:NAME.")
    spec = Spec(kind, name.strip())
    if spec.is_baseline and str(spec) not in BASELINES:
        raise Fatal(f"{text!r} is not a baseline. Write one of {', '.join(BASELINES)}.")
    return spec
