"""Finding how many extra output tokens one prompt needs, within what its server allows."""

from dataclasses import dataclass

from evaluation.providers.base import Reply

STEPS = (4096, 16384)
# A smaller gain than this is not worth another request.
SMALLEST_GAIN = 256


@dataclass(slots=True)
class Room:
    """What is allowed depends on the prompt's length, so one prompt's limit is not another's."""

    tokens: int
    too_few: int = 0
    too_many: int | None = None
    # The longest reply so far, which was cut off.
    unfinished: Reply | None = None

    def grow(self, unfinished: Reply) -> bool:
        """Whether there is more to try."""
        self.too_few, self.unfinished = self.tokens, unfinished
        if self.too_many is not None:
            return self._bisect(self.too_many)
        self.tokens = next((step for step in STEPS if step > self.tokens), self.tokens)
        return self.tokens > self.too_few

    def shrink(self) -> bool:
        """Whether there is less to try."""
        self.too_many = self.tokens
        if self._bisect(self.too_many):
            return True
        self.tokens = 0
        return self.unfinished is None

    def _bisect(self, too_many: int) -> bool:
        self.tokens = (self.too_few + too_many) // 2
        return self.tokens - self.too_few >= SMALLEST_GAIN
