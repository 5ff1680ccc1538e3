from django.urls import path

from evaluation.grading import api as grading
from evaluation.judging.api import judgings

RELEASE = "projects/<slug:slug>/releases/<str:name>/"
JUDGING = "judgings/<int:pk>/"

urlpatterns = [
    path("projects/<slug:slug>/judgings/", judgings.Judgings.as_view(), name="api_judgings"),
    path(f"{RELEASE}judgings/", judgings.Start.as_view(), name="api_start_judging"),
    path(f"{RELEASE}judging-estimate/", judgings.EstimateJudgingView.as_view(), name="api_judging_estimate"),
    path(JUDGING, judgings.JudgingDetailView.as_view(), name="api_judging"),
    path(f"{JUDGING}cancel/", judgings.CancelJudgingView.as_view(), name="api_judging_cancel"),
    path(f"{JUDGING}resume/", judgings.ResumeJudgingView.as_view(), name="api_judging_resume"),
    path(f"{JUDGING}settle/", judgings.Settle.as_view(), name="api_judging_settle"),
    path(f"{JUDGING}replies/", judgings.Replies.as_view(), name="api_judged_replies"),
    path(f"{JUDGING}ratings.jsonl", judgings.RatingsFile.as_view(), name="judging_ratings_file"),
    path(f"{JUDGING}results.json", judgings.JudgingSummaryView.as_view(), name="judging_results_file"),
    path(f"{JUDGING}results.csv", judgings.SummaryTable.as_view(), name="judging_table_file"),
    path("claims/<int:pk>/rating/", judgings.JudgingRatingView.as_view(), name="api_rate_reply"),
    path(f"{RELEASE}grading/", grading.Gradings.as_view(), name="api_grading"),
    path("claims/<int:pk>/grade/", grading.GiveGrade.as_view(), name="api_grade_answer"),
]
