from django.urls import path

from annotation.api import jobs

urlpatterns = [
    path("projects/<slug:slug>/jobs/", jobs.Jobs.as_view(), name="api_jobs"),
    path("projects/<slug:slug>/workers/", jobs.Workers.as_view(), name="api_workers"),
    path("jobs/<int:pk>/retry/", jobs.Retry.as_view(), name="api_retry_job"),
]
