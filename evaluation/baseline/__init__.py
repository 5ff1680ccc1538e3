"""The human baseline: raters answer a seeded sample of a release."""

STAGE = "human_baseline"


def rater_variant(rater: int) -> str:
    """Several raters answer one question, and each of them only once."""
    return f"rater-{rater}"
