"""The human baseline: raters answer a seeded sample of a release."""

STAGE = "human_baseline"
