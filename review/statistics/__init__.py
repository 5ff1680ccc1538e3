"""Sampling and quality statistics, as pure functions. docs/statistics.md gives the methods.

SciPy is imported on first use, so that an idle server does not hold it.
"""

from review.statistics.agreement import Agreement, cohen_kappa, krippendorff_alpha
from review.statistics.arguments import ALLOCATIONS, Allocation
from review.statistics.audits import defect_range, most_defects_left
from review.statistics.draws import Draw, draw, in_share
from review.statistics.estimates import Estimate, Stratum, estimate
from review.statistics.heuristics import key_position, longest_is_right, overlap_is_right
from review.statistics.intervals import Median, Proportion, median_interval, upper_bound
from review.statistics.plans import Plan, chance_to_pass, plan_for_goal, plan_for_size, smallest_size
from review.statistics.shortcuts import KeyPositions, Shortcut, Shortcuts
from review.statistics.stratified_plans import size_for_goal
