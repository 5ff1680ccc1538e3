"""The public page is a lower app's, so its template asks for the leaderboard."""

from typing import Any

from django import template
from django.utils.translation import gettext as _

from annotation.core.answer_formats import CHOICE
from annotation.core.formatting import number
from evaluation.results.public import BOARDS, public_boards
from evaluation.runs.scope import MODALITIES
from exports.models import Release

register = template.Library()


@register.inclusion_tag("evaluation/public_leaderboard.html")
def public_leaderboard(release: Release) -> dict[str, Any]:
    boards = public_boards(release)
    plain = release.formats == [CHOICE]
    titles = {
        name: MODALITIES[modality] if plain else f"{_(format.label)}. {MODALITIES[modality]}"
        for name, (modality, format) in BOARDS.items()
    }
    return {"boards": boards, "titles": titles}


@register.filter
def out_of_100(rate: float) -> str:
    return number(100 * rate, 1)
