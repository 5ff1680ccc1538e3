from annotation.jobs.queue import enqueue
from tests.matrix.scene import ADMIN, Route, project


def job(scene):
    return [enqueue(scene.admin, scene.project, "machine_drafts", order={"model": "m"}).pk]


ROUTES = [
    Route("machine_drafts", "GET POST", project, ADMIN),
    Route("machine_drafts_outcome", "GET POST", job, ADMIN, set()),
    Route("api_stop_drafts", "POST", job, ADMIN, set()),
    *(
        Route(name, "POST", project, ADMIN)
        for name in ("import_drafts", "api_machine_drafts", "api_estimate_drafts", "api_import_drafts")
    ),
]
