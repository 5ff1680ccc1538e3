"""Checking the invariants on live data, for `nrityam verify`."""

from django.utils.module_loading import autodiscover_modules

from exports.verifying import families, items, reviews, storage  # They register their checks.
from exports.verifying.registry import CHECKS, CheckOutcome, check, run_checks

# An upper app keeps its checks in a module of this name.
autodiscover_modules("verifying")
