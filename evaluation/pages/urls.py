from django.urls import include, path

from evaluation.audit.outcomes import pages as audit_outcomes
from evaluation.grading.pages import grading_page
from evaluation.pages import audits, baseline, drafting, external, results, runs, sharing

RESULTS = "p/<slug:slug>/results/<str:name>/"

urlpatterns = [
    path("p/<slug:slug>/results/", results.start, name="results"),
    path(RESULTS, results.leaderboard, name="leaderboard"),
    path(f"{RESULTS}breakdown/", results.breakdown, name="breakdown"),
    path(f"{RESULTS}language-gap/", results.language_gap, name="language_gap"),
    path(f"{RESULTS}languages/", results.compare_languages, name="compare_languages"),
    path(f"{RESULTS}controls/", results.controls, name="controls"),
    path(f"{RESULTS}compare/", results.compare, name="compare_models"),
    path(f"{RESULTS}download/", sharing.downloads, name="results_downloads"),
    path(f"{RESULTS}public/", sharing.public_rows, name="public_rows"),
    path(f"{RESULTS}suspects/", results.suspect_list, name="suspects"),
    path(f"{RESULTS}suspects/<slug:public_id>/reopen/", results.reopen, name="reopen_suspect"),
    path(f"{RESULTS}suspects/<slug:public_id>/dismiss/", results.dismiss, name="dismiss_suspect"),
    path(f"{RESULTS}audit/open/", audits.open_audit, name="open_audit"),
    path(f"{RESULTS}audit/close/", audits.close_audit, name="close_audit"),
    path(f"{RESULTS}runs/", runs.run_list, name="runs"),
    path(f"{RESULTS}new-run/", runs.new_run, name="new_run"),
    path(f"{RESULTS}import/", external.upload, name="import_predictions"),
    path("prediction-imports/<int:pk>/", external.report, name="imported_predictions"),
    path(f"{RESULTS}grading/", grading_page, name="grading"),
    path(f"{RESULTS}raters/", baseline.baseline_page, name="baselines"),
    path("baselines/<int:pk>/close/", baseline.close, name="close_baseline"),
    path("runs/<int:pk>/", runs.run_page, name="run"),
    path("runs/<int:pk>/mistakes/", runs.mistake_list, name="mistakes"),
    path("p/<slug:slug>/machine-drafts/", drafting.ask, name="machine_drafts"),
    path("p/<slug:slug>/machine-drafts/import/", drafting.upload, name="import_drafts"),
    path("machine-drafts/<int:pk>/", drafting.outcome, name="machine_drafts_outcome"),
    path(f"{RESULTS}audit/", audit_outcomes.overview, name="audit_results"),
    path(f"{RESULTS}audit/tags/", audit_outcomes.by_tag, name="audit_tags"),
    path(f"{RESULTS}audit/scores/", audit_outcomes.scores, name="audit_scores"),
    path("", include("evaluation.judging.pages.urls")),
]
