"""Prompts that are not multiple-choice questions."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from evaluation.protocol.asking import Asking, Limits
from evaluation.providers import Fatal, Prompt, Provider, Reply
from evaluation.providers.images import blank_image

Key = TypeVar("Key")


def send(
    provider: Provider,
    prompts: Mapping[Key, Prompt],
    limits: Limits | None = None,
    *,
    cancelled: Callable[[], bool] | None = None,
) -> Asking[tuple[Key, Reply]]:
    """For free text: iterate for each prompt's key and reply."""
    keys = list(prompts)
    return Asking(
        provider, list(prompts.values()), lambda index, reply: (keys[index], reply), limits, cancelled
    )


def sees_images(provider: Provider, limits: Limits | None = None) -> bool:
    """Unless it is known, asks the server about one small image. Raises as `Asking` does."""
    if provider.sees_images is None:
        [(_, reply)] = send(provider, {0: Prompt("Name this image's colour.", blank_image)}, limits)
        if reply.transient:
            raise Fatal(reply.error)
        provider.sees_images = not reply.error
    return provider.sees_images
