"""The public page is a lower app's, so its template asks for the leaderboard."""

from typing import Any

from django import template

from evaluation.results.public import public_boards
from evaluation.runs.scope import MODALITIES
from exports.models import Release

register = template.Library()


@register.inclusion_tag("evaluation/public_leaderboard.html")
def public_leaderboard(release: Release) -> dict[str, Any]:
    return {"boards": public_boards(release), "modalities": MODALITIES}
