from django.utils import timezone

from annotation.activity.announcements import send_announcement
from review.assignments.giving import give_assignment
from tests.matrix.scene import ADMIN, MANAGERS, MEMBERS, Route, project

LOCALS = MANAGERS | {"author", "colleague", "validator"}


def announcement(scene):
    return [scene.slug, send_announcement(scene.admin, scene.project, text="Hello", locale=scene.india).pk]


def assignment(scene):
    asked = {"locale": scene.india, "user": scene.annotator, "count": 3, "due": timezone.now().date()}
    return [scene.slug, give_assignment(scene.admin, scene.project, **asked).pk]


def abroad(scene):
    return {"locale": "EG-ar", "text": "Hello", "count": 3, "due": "2099-01-01"}


def guidelines_in_hindi(scene):
    return [scene.slug, "hi", "guidelines", scene.project.pk]


LISTS = ("announcements", "api_announcements", "assignments", "api_assignments")
ROUTES = [
    Route("versions", "GET", project, MANAGERS),
    Route("api_versions", "GET POST", lambda scene: [scene.slug, "hi"], MANAGERS),
    Route("edit_version", "GET POST", guidelines_in_hindi, MANAGERS),
    *(Route(name, "GET", project, MEMBERS) for name in LISTS),
    *(
        Route(name, "POST", project, MANAGERS)
        for name in (*LISTS, "invitations", "api_invitations", "api_priority")
    ),
    *(Route(name, "POST", project, ADMIN, body=abroad) for name in ("api_announcements", "api_assignments")),
    *(Route(name, "GET POST", project, MANAGERS) for name in ("assign_items", "assign_sources")),
    Route("announcement", "GET", announcement, LOCALS, set()),
    Route("api_readers", "GET", announcement, MANAGERS),
    Route("api_readers", "POST", announcement, LOCALS, set()),
    *(
        Route(name, "GET", assignment, MANAGERS | {"author"}, set())
        for name in ("assignment", "api_assignment")
    ),
    Route("assignment", "POST", assignment, MANAGERS),
    Route("api_assignment", "PATCH DELETE", assignment, MANAGERS),
]
