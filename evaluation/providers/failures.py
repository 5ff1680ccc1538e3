"""Why a model cannot be asked just now. No message holds a key."""


class Failure(Exception):
    """`str(failure)` is fit to store and to show."""


class Fatal(Failure):
    """Nothing will work until the operator changes something: a key, a name, an address."""


class QuotaSpent(Failure):
    """The account has no credit left, so waiting will not help."""


class RetryLater(Failure):
    """Try again, no sooner than `seconds` from now."""

    def __init__(self, message: str, seconds: float = 0) -> None:
        super().__init__(message)
        self.seconds = seconds


class RateLimited(RetryLater):
    """The wait applies to every request, not only to the one that was turned away."""


class Unreachable(RetryLater):
    """No connection could be made, or no reply came in time."""


class Adjusted(RetryLater):
    """The provider has learnt what the server accepts. The same prompt can be sent again at once."""
