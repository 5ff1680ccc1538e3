"""Statistics, tables and figures from answers. docs/models.md gives the methods.

SciPy and Matplotlib are imported on first use.
"""

from evaluation.scores.accuracy import Score, TypedScore, accuracy, accuracy_by
from evaluation.scores.answers import Answer, Answers, Errata, with_errata
from evaluation.scores.comparisons import (
    Difference,
    LanguageGap,
    Standing,
    compare,
    language_gap,
    leaderboards,
)
from evaluation.scores.controls import ControlScore, PositionBias, control_scores, position_bias
from evaluation.scores.figures import FigureFormat, bar_chart, heat_table
from evaluation.scores.tables import Table, leaderboard_table, to_csv, to_latex
