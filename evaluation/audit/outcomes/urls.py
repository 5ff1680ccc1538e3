from django.urls import path, re_path

from evaluation.audit.outcomes import api, pages
from evaluation.audit.outcomes.tables import TABLES

PAGE = "p/<slug:slug>/results/<str:name>/audit/"
API = "projects/<slug:slug>/releases/<str:name>/audit/"
FILE = (
    r"^projects/(?P<slug>[-\w]+)/releases/(?P<name>[^/]+)/audit/(?P<table>%s)\.(?P<extension>jsonl|csv|xlsx)$"
)

page_patterns = [
    path(PAGE, pages.overview, name="audit_results"),
    path(f"{PAGE}tags/", pages.by_tag, name="audit_tags"),
    path(f"{PAGE}scores/", pages.scores, name="audit_scores"),
]
api_patterns = [
    path(f"{API}outcome/", api.OutcomeView.as_view(), name="api_audit_outcome"),
    path(f"{API}spot-check/", api.SpotCheckView.as_view(), name="api_audit_check"),
    path(f"{API}corrected-release/", api.CorrectedReleaseView.as_view(), name="api_corrected_release"),
    re_path(FILE % "|".join(TABLES), api.TableView.as_view(), name="audit_table"),
]
