from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularSwaggerSplitView

from nrityam.api import inbox, projects
from nrityam.api.openapi import Document
from nrityam.pages import demo_sign_in, health, home, start

# Routes are tried in turn, so the busiest come first.
api_patterns: list[URLPattern | URLResolver] = [
    path("", include("review.api.urls")),
    path("schema/", Document.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(template_name="api_docs.html"), name="api_docs"),
    path("projects/", projects.Projects.as_view(), name="api_projects"),
    path("projects/<slug:slug>/inbox/", inbox.Inbox.as_view(), name="api_inbox"),
    path("", include("annotation.api.urls")),
    path("", include("exports.api.urls")),
    path("", include("evaluation.api.urls")),
]
urlpatterns = [
    path("api/", include(api_patterns)),
    path("", start.start, name="start"),
    path("projects/", start.project_list, name="projects"),
    path("projects/new/", start.new_project, name="new_project"),
    path("p/<slug:slug>/", home.home, name="home"),
    path("login/demo/", demo_sign_in.enter_demo, name="login_demo"),
    path("healthz", health.healthz, name="healthz"),
    path("", include("annotation.pages.urls")),
    path("", include("review.pages.urls")),
    path("", include("exports.pages.urls")),
    path("", include("evaluation.pages.urls")),
]

handler400 = "annotation.pages.problems.bad_request"
handler403 = "annotation.pages.problems.forbidden"
handler404 = "annotation.pages.problems.not_found"
handler500 = "annotation.pages.problems.server_error"
