from django.urls import path, re_path

from exports.api import exporting, releases
from review.api.urls import FILE

RELEASE = "projects/<slug:slug>/releases/<str:name>/"

urlpatterns = [
    path("projects/<slug:slug>/exports/", exporting.Exports.as_view(), name="api_exports"),
    path("exports/<int:pk>/file/", exporting.ExportFile.as_view(), name="export_file"),
    re_path(FILE % "tables/verdicts", exporting.VerdictTable.as_view(), name="verdict_table"),
    path("projects/<slug:slug>/releases/", releases.Releases.as_view(), name="api_releases"),
    path("projects/<slug:slug>/release-preview/", releases.PreviewView.as_view(), name="api_release_preview"),
    path(RELEASE, releases.ReleaseDetail.as_view(), name="api_release"),
    path(f"{RELEASE}end-hidden-test/", releases.EndHiddenTest.as_view(), name="api_end_hidden_test"),
    path(f"{RELEASE}build/", releases.Rebuild.as_view(), name="api_release_build"),
    path(f"{RELEASE}files/<slug:variant>/", releases.ReleaseFile.as_view(), name="release_file"),
    path(f"{RELEASE}errata/", releases.Errata.as_view(), name="api_errata"),
    path(
        f"{RELEASE}errata/<slug:erratum>/withdraw/",
        releases.Withdrawal.as_view(),
        name="api_withdraw_erratum",
    ),
    path(f"{RELEASE}since/<str:earlier>/", releases.Compare.as_view(), name="api_release_changes"),
    path("projects/<slug:slug>/takedowns/", releases.Takedowns.as_view(), name="api_takedowns"),
]
