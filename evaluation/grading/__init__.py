"""Short and long answers go through the judge gate of `evaluation.judging`, and on to validators."""
