from django.urls import path

from annotation.pages import jobs

urlpatterns = [
    path("p/<slug:slug>/settings/jobs/", jobs.job_list, name="jobs"),
    path("jobs/<int:pk>/retry/", jobs.retry, name="retry_job"),
]
