"""The pages other than the breakdown, as tables to download."""

from collections.abc import Iterator
from dataclasses import astuple

from django.utils.translation import gettext as _

from annotation.core.countries import language_name
from annotation.core.records import LETTERS
from evaluation.protocol import NO_IMAGE
from evaluation.results import files, languages, sections
from evaluation.results.answers import Results
from evaluation.runs.scope import MODALITIES
from evaluation.scores import Difference, Table
from evaluation.scores.controls import MixedPositionBias
from evaluation.scores.tables import Cell, Rate

Rows = Iterator[list[Cell]]


def tables(results: Results, modality: str) -> dict[str, Table]:
    """By file name. Some may have no rows."""
    of, test = {"items": MODALITIES[modality]}, [_("Low"), _("High"), "p"]
    gap = [_("Model"), _("Language"), _("English"), _("Native"), _("Gap"), *test]
    gap += [agreement_label(results), _("Questions")]
    control = [_("Model"), _("Control"), _("Accuracy"), _("Points lost"), *test]
    position = [_("Model"), _("Position"), _("Share of its choices"), _("Accuracy when the key is there")]
    controls = [each for each in sections.controls(results) if each.modality == modality]
    if any(isinstance(each.position, MixedPositionBias) for each in controls):
        position.append(_("Share with no bias"))
    return {
        "leaderboard": files.leaderboard(results, modality),
        "language-gap": Table(_("%(items)s: English minus native") % of, gap, [*_gaps(results, modality)]),
        "controls": Table(_("%(items)s: controls") % of, control, [*_controls(results, controls)]),
        "positions": Table(_("%(items)s: position bias") % of, position, [*_positions(results, controls)]),
        **(_language_tables(results, modality) if results.release.has_translations else {}),
    }


def agreement_label(results: Results, in_all: bool = False) -> str:
    if results.format.has_options:
        return _("Same option in all") if in_all else _("Same option")
    return _("Same grade in all") if in_all else _("Same grade")


def _language_tables(results: Results, modality: str) -> dict[str, Table]:
    pairs: list[list[Cell]] = []
    steady: list[list[Cell]] = []
    for found in (each for each in languages.compared(results) if each.modality == modality):
        model, across = files.named(results, found.model), found.consistency
        shares = across.right_in_all, across.same_in_all, across.pairs_agreeing
        rates = (Rate(rate) for share in shares for rate in astuple(share))
        steady.append([model, *rates, across.fewest, across.most, across.n])
        for pair in found.pairs:
            names, test = map(language_name, (pair.first, pair.second)), pair.test
            compared = [Rate(test.first), Rate(test.second), *_tested(test), Rate(pair.agreement.value)]
            pairs.append([model, *names, *compared, test.n])
    of, low, high = {"items": MODALITIES[modality]}, _("Low"), _("High")
    pair_header = [_("Model"), _("First language"), _("Second language"), _("First"), _("Second")]
    pair_header += [_("Difference"), low, high, "p", agreement_label(results), _("Questions")]
    header = [_("Model")]
    for name in (_("Right in all"), agreement_label(results, in_all=True), _("Pairs that agree")):
        header += [name, f"{name} {low.lower()}", f"{name} {high.lower()}"]
    header += [_("Fewest languages"), _("Most languages"), _("Questions")]
    return {
        "language-pairs": Table(_("%(items)s: pairs of languages") % of, pair_header, pairs),
        "consistency": Table(_("%(items)s: consistency across languages") % of, header, steady),
    }


def _gaps(results: Results, modality: str) -> Rows:
    for gaps in (each for each in sections.gaps(results) if each.modality == modality):
        languages = [(language_name(code), each) for code, each in gaps.by_language.items()]
        for language, each in [(_("All"), gaps.overall), *languages]:
            found = [Rate(each.gap.first), Rate(each.gap.second), *_tested(each.gap), Rate(each.agreement)]
            yield [files.named(results, gaps.model), language, *found, each.gap.n]


def _controls(results: Results, controls: list[sections.Controls]) -> Rows:
    for each in controls:
        for variant, control in each.hidden.items():
            name = _("Without the image") if variant == NO_IMAGE else _("Without the question")
            yield [files.named(results, each.model), name, control.score, *_tested(control.drop)]


def _positions(results: Results, controls: list[sections.Controls]) -> Rows:
    mixed = any(isinstance(each.position, MixedPositionBias) for each in controls)
    for each in controls:
        if bias := each.position:
            rows = zip(LETTERS, bias.picked, bias.by_key_position, bias.due, strict=False)
            for letter, share, score, due in rows:
                yield [files.named(results, each.model), letter, Rate(share), score, *[Rate(due)] * mixed]


def _tested(test: Difference | None) -> list[Cell]:
    return [Rate(test.difference), Rate(test.low), Rate(test.high), test.p_value] if test else [None] * 4
