from annotation.models import Job
from tests.matrix.scene import ADMIN, MEMBERS, Route, project


def failed_job(scene):
    Job.objects.filter(pk=scene.export.pk).update(state="failed", error="It failed.")
    return [scene.export.pk]


ROUTES = [
    *(Route(name, "GET", project, ADMIN) for name in ("jobs", "api_workers")),
    Route("api_jobs", "GET", project, MEMBERS),
    *(Route(name, "POST", failed_job, ADMIN, set()) for name in ("retry_job", "api_retry_job")),
]
