from django.urls import path

from exports.pages import exporting, freezing, releases, takedowns

RELEASE = "p/<slug:slug>/releases/<str:name>/"

urlpatterns = [
    path("p/<slug:slug>/exports/", exporting.exports_page, name="exports"),
    path("p/<slug:slug>/releases/", releases.release_list, name="releases"),
    path("p/<slug:slug>/new-release/", freezing.new_release, name="new_release"),
    path("p/<slug:slug>/compare-releases/", releases.compare, name="compare_releases"),
    path(RELEASE, releases.release_page, name="release"),
    path(f"{RELEASE}publish/", releases.publish, name="publish_release"),
    path(f"{RELEASE}end-hidden-test/", releases.end_hidden_test, name="end_hidden_test"),
    path(f"{RELEASE}build/", releases.rebuild, name="rebuild_release"),
    path(f"{RELEASE}errata/<slug:erratum>/withdraw/", releases.withdraw_erratum, name="withdraw_erratum"),
    path("p/<slug:slug>/takedowns/", takedowns.takedown_page, name="takedowns"),
    path("releases/<slug:slug>/<str:name>/", releases.public_page, name="public_release"),
]
