from django.urls import include, path, re_path

from evaluation.api import audit_outcomes, audits, drafting, external, results, runs, sharing
from evaluation.audit.outcomes.tables import TABLES

RELEASE = "projects/<slug:slug>/releases/<str:name>/"
AUDIT_TABLE = (
    r"^projects/(?P<slug>[-\w]+)/releases/(?P<name>[^/]+)/audit/"
    rf"(?P<table>{'|'.join(TABLES)})\.(?P<extension>jsonl|csv|xlsx)$"
)
DRAFTS = "projects/<slug:slug>/machine-drafts/"

urlpatterns = [
    path("projects/<slug:slug>/models/", runs.Models.as_view(), name="api_models"),
    path(f"{RELEASE}runs/", runs.Runs.as_view(), name="api_runs"),
    path(f"{RELEASE}run-estimate/", runs.EstimateRunView.as_view(), name="api_run_estimate"),
    path(
        f"{RELEASE}prediction-imports/", external.ImportPredictions.as_view(), name="api_import_predictions"
    ),
    path(
        "prediction-imports/<int:pk>/confirm/",
        external.ConfirmPredictions.as_view(),
        name="api_confirm_predictions",
    ),
    path("runs/<int:pk>/", runs.RunDetail.as_view(), name="api_run"),
    path("runs/<int:pk>/cancel/", runs.CancelRunView.as_view(), name="api_run_cancel"),
    path("runs/<int:pk>/resume/", runs.ResumeRunView.as_view(), name="api_run_resume"),
    path("runs/<int:pk>/predictions/", runs.Predictions.as_view(), name="api_predictions"),
    path("runs/<int:pk>/predictions.jsonl", runs.PredictionsFile.as_view(), name="predictions_file"),
    path("runs/<int:pk>/results.json", runs.RunSummaryView.as_view(), name="run_results_file"),
    path(f"{RELEASE}results/", results.Leaderboards.as_view(), name="api_leaderboards"),
    path(f"{RELEASE}results/breakdown/", results.BreakdownView.as_view(), name="api_breakdown"),
    path(f"{RELEASE}results/language-gap/", results.LanguageGaps.as_view(), name="api_language_gap"),
    path(f"{RELEASE}results/languages/", results.LanguagesView.as_view(), name="api_compare_languages"),
    path(f"{RELEASE}results/controls/", results.ControlsView.as_view(), name="api_controls"),
    path(f"{RELEASE}results/comparison/", results.ComparisonView.as_view(), name="api_compare_models"),
    path(f"{RELEASE}results/files/<str:file>", results.File.as_view(), name="results_file"),
    path(f"{RELEASE}results/archive/", sharing.Archive.as_view(), name="results_archive"),
    path(f"{RELEASE}leaderboard/", sharing.PublicLeaderboard.as_view(), name="api_public_leaderboard"),
    path(f"{RELEASE}audit/", audits.AuditView.as_view(), name="api_release_audit"),
    path(f"{RELEASE}suspects/", results.Suspects.as_view(), name="api_suspects"),
    path(f"{RELEASE}suspects/<slug:public_id>/reopen/", results.Reopen.as_view(), name="api_reopen_suspect"),
    path(
        f"{RELEASE}suspects/<slug:public_id>/dismissal/",
        results.Dismissal.as_view(),
        name="api_dismiss_suspect",
    ),
    path(f"{RELEASE}baselines/", runs.Baselines.as_view(), name="api_baselines"),
    path("baselines/<int:pk>/close/", runs.CloseBaseline.as_view(), name="api_baseline_close"),
    path(DRAFTS, drafting.MachineDrafts.as_view(), name="api_machine_drafts"),
    path(f"{DRAFTS}estimate/", drafting.EstimateDrafts.as_view(), name="api_estimate_drafts"),
    path(f"{DRAFTS}import/", drafting.ImportDrafts.as_view(), name="api_import_drafts"),
    path("machine-drafts/<int:pk>/stop/", drafting.StopDrafts.as_view(), name="api_stop_drafts"),
    path(f"{RELEASE}audit/outcome/", audit_outcomes.OutcomeView.as_view(), name="api_audit_outcome"),
    path(f"{RELEASE}audit/spot-check/", audit_outcomes.SpotCheckView.as_view(), name="api_audit_check"),
    path(
        f"{RELEASE}audit/corrected-release/",
        audit_outcomes.CorrectedReleaseView.as_view(),
        name="api_corrected_release",
    ),
    re_path(AUDIT_TABLE, audit_outcomes.TableView.as_view(), name="audit_table"),
    path("", include("evaluation.judging.api.urls")),
]
