"""The forms in which an item is asked. A variant is a short string, fit to store."""

from collections.abc import Collection
from enum import StrEnum

from annotation.core.answer_formats import Format

PLAIN = "plain"
NO_QUESTION = "no-question"
NO_IMAGE = "no-image"
# Followed by the number of places: "rotated-1" shows the second option first.
ROTATED = "rotated-"


class Control(StrEnum):
    ROTATE = "rotate"
    HIDE_QUESTION = "hide-question"
    HIDE_IMAGE = "hide-image"


def variants_for(
    controls: Collection[Control], format: Format, option_count: int, has_image: bool
) -> list[str]:
    """Only an author's own options can be moved, or give the key away. A typed reply has no controls."""
    variants = [PLAIN]
    if Control.ROTATE in controls and format.shuffles:
        variants += [f"{ROTATED}{places}" for places in range(1, option_count)]
    if Control.HIDE_QUESTION in controls and format.shuffles:
        variants.append(NO_QUESTION)
    if Control.HIDE_IMAGE in controls and has_image and format.has_options:
        variants.append(NO_IMAGE)
    return variants


def option_order(variant: str, option_count: int) -> tuple[int, ...]:
    """For each position as shown, the index of its option in the record."""
    places = int(variant.removeprefix(ROTATED)) if variant.startswith(ROTATED) else 0
    return tuple((position + places) % option_count for position in range(option_count))
