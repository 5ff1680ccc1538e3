"""What stays English: the API, the command line, a release's files, and the pages of admins and analysts.

A view that is named here is served in English, and the messages in it are left out of the catalogues.
`FILE::NAME` names one function, class or constant. Whatever is not named is translated.
"""

import re
from collections.abc import Callable
from fnmatch import translate
from typing import Any

PLACES = (
    # For programs and operators.
    "*/api/*",
    "*/management/*",
    "*/migrations/*",
    "*/verifying*",
    "annotation/files/reports/data.py",
    "annotation/files/reports/page.py",
    "annotation/files/reports/text.py::[!f]*",
    "annotation/files/formats/xlsx_writer.py",
    "nrityam/demo/*",
    "nrityam/pages/health.py",
    # Setting a project up.
    "annotation/people/second_step.py::[!_]*",
    "annotation/activity/audit_log.py",
    "annotation/core/countries.py",
    "annotation/items/merging.py",
    "annotation/jobs/health.py",
    "annotation/jobs/retrying.py",
    "annotation/models/jobs.py::Heartbeat",
    "annotation/models/onboarding.py::Criterion",
    "annotation/models/onboarding.py::OnboardingPlan",
    "annotation/models/projects.py::Axis",
    "annotation/models/projects.py::Locale",
    "annotation/models/projects.py::Project",
    "annotation/models/projects.py::Term",
    "annotation/models/verbs.py::Verb",
    "annotation/pages/audit.py",
    "annotation/pages/jobs.py::job_list",
    "annotation/pages/jobs.py::retry",
    "annotation/pages/second_step.py",
    "annotation/pages/settings.py::GuidelineForm",
    "annotation/pages/settings.py::Shares",
    "annotation/pages/settings.py::edit_guidelines",
    "annotation/pages/settings.py::general",
    "annotation/pages/settings.py::project_form",
    "annotation/projects/configuration.py::change_project",
    "annotation/projects/configuration.py::_keep_sent_counts",
    "annotation/projects/unused.py",
    "annotation/templatetags/item_labels.py::duty_*",
    "nrityam/pages/start.py::ProjectForm",
    "nrityam/pages/start.py::_starting_points",
    "nrityam/pages/start.py::new_project",
    "nrityam/presets/*",
    "review/pages/onboarding.py::plan_page",
    "templates/accounts/recovery_codes.html",
    "templates/accounts/second_step*",
    "templates/jobs/*",
    "templates/onboarding/plan.html",
    "templates/projects/new.html",
    "templates/settings/audit.html",
    "templates/settings/general.html",
    "templates/settings/guidelines.html",
    "templates/settings/merge_term.html",
    # Importing lists, and changing many items at once.
    "*/resources/*",
    "annotation/*/amending.py",
    "annotation/*/bulk_changes.py",
    "annotation/files/lists.py",
    "annotation/importing/list*",
    "annotation/items/typos.py",
    "annotation/pages/list_imports.py",
    "templates/imports/list*",
    "templates/items/amend.html",
    "templates/items/bulk_*",
    # Ordering translations and machine drafts.
    "annotation/families/asking.py",
    "annotation/families/standing.py",
    "annotation/machine_drafts/*",
    "review/pages/translations.py::*Form",
    "review/pages/translations.py::_tell",
    "review/pages/translations.py::ask*",
    "review/pages/translations.py::end_rule",
    "templates/drafting/*",
    "templates/translations/*",
    # Rates and pay periods.
    "review/pages/pay.py::end_rate",
    "review/pages/pay.py::rates_page",
    "review/pages/pay.py::reversal_page",
    "review/pages/pay_forms.py::ClosingForm",
    "review/pages/pay_forms.py::PaymentForm",
    "review/pages/pay_forms.py::RateForm",
    "review/pages/periods.py::period*",
    "review/pay/adjustments.py::reverse_entry",
    "review/pay/ledger.py::add_rate",
    "review/pay/periods.py",
    "review/pay/rates.py",
    "templates/pay/period*",
    "templates/pay/rates.html",
    "templates/pay/reversal.html",
    # Spot checks, gold and shortcuts.
    "review/*/samples.py",
    "review/pages/item_actions.py::GoldForm",
    "review/pages/item_actions.py::*_gold",
    "review/pages/quality.py::gold*",
    "review/pages/quality.py::shortcut_page",
    "review/quality/batches.py",
    "review/quality/gold.py",
    "review/quality/results.py",
    "review/quality/staffing.py::sample_warning",
    "review/statistics/[!a]*",
    "review/statistics/agreement.py::cohen_kappa",
    "review/statistics/agreement.py::_measure",
    "review/statistics/arguments.py",
    "review/templatetags/team_labels.py::plan_in_words",
    "templates/quality/*gold.html",
    "templates/quality/*sample*",
    "templates/quality/left_out.html",
    "templates/quality/shortcut*",
    "templates/quality/tell.html",
    # Exports and releases.
    "exports/*",
    "templates/exports/*",
    # Evaluating models.
    "evaluation/*",
    "templates/audit/*",
    "templates/evaluation/*",
    "templates/judging/*",
)
# The parts of those that reviewers and raters meet, or that a shared page shows.
EXCEPT = (
    "evaluation/*/stage.py",
    "evaluation/apps.py",
    "evaluation/audit/briefing.py",
    "evaluation/audit/reasons.py",
    "evaluation/judging/code_labels.py",
    "evaluation/judging/*rating.py",
    "evaluation/models.py::Run",
    "evaluation/runs/scope.py::MODALITIES",
    "evaluation/templatetags/score_labels.py::results_link",
    "exports/apps.py",
    "exports/errata/entries.py::Status",
    "exports/models.py::HoldReason",
    "exports/models.py::Variant",
    "exports/pages/releases.py::public_page",
    "exports/pages/releases.py::release_*",
    "exports/releases/selection.py::MODALITIES",
    "exports/templatetags/release_labels.py::passages_label",
    "exports/templatetags/release_labels.py::release_badge",
    "exports/templatetags/release_labels.py::what_was_taken_down",
    "nrityam/demo/entrance.py",
    "templates/*/menu.html",
    "templates/audit/briefing.html",
    "templates/evaluation/grade_counts.html",
    "templates/evaluation/public_leaderboard.html",
    "templates/exports/citation.html",
    "templates/exports/errata.html",
    "templates/exports/hidden_test_ended.html",
    "templates/exports/public.html",
    "templates/exports/publishing.html",
    "templates/exports/release.html",
    "templates/exports/releases.html",
    "templates/exports/summary.html",
    "templates/judging/grade.html",
    "templates/judging/rate.html",
    "templates/judging/rating_bar.html",
    "templates/judging/response.html",
)
# The lists of settings share one view with the glossary, which leads edit.
ROUTES = {f"{table}{row}" for table in ("locales", "axes", "terms", "criteria") for row in ("", "_row")}


def _pattern(places: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(translate(place if "::" in place else f"{place}::*") for place in places))


_ENGLISH, _TRANSLATED = _pattern(PLACES), _pattern(EXCEPT)


def stays_english(file: str, name: str = "") -> bool:
    return bool(_ENGLISH.match(f"{file}::{name}")) and not _TRANSLATED.match(f"{file}::{name}")


def serves_english(route: str | None, view: Callable[..., Any]) -> bool:
    return route in ROUTES or stays_english(f"{view.__module__.replace('.', '/')}.py", view.__name__)
