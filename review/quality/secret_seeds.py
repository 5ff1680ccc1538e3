"""Seeds for choices that reviewers must not be able to foresee."""

from django.utils.crypto import salted_hmac

# Part of every seed. With another, which items get gold or a second review would change under way.
SALT = "review.quality.lots"


def secret_seed(purpose: str) -> str:
    return salted_hmac(SALT, purpose, algorithm="sha256").hexdigest()
