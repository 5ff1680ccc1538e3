from annotation import access
from annotation.items.bulk_changes import BulkChange, queue_change
from annotation.models import Term
from tests.matrix.scene import ADMIN, BROWSERS, Route, project


def sent(scene):
    return [scene.held_item.public_id]


def term(scene):
    return [scene.slug, Term.objects.filter(axis__project=scene.project).earliest("pk").pk]


def job(scene):
    admin = access.get_member(scene.admin, scene.project.pk)
    return [queue_change(admin, [], BulkChange("withdraw"), "Tidying").pk]


def doing(action):
    return lambda scene: {"filter": {}, "action": action, "reason": "Tidying"}


ROUTES = [
    Route("amend", "GET POST", sent, BROWSERS, {"author", "lead"}),
    Route("api_item_amend", "POST", sent, BROWSERS, {"author", "lead"}, lambda scene: {"reason": "A typo"}),
    Route("bulk_change", "GET POST", project, BROWSERS),
    Route("bulk_change_outcome", "GET", job, ADMIN, set()),
    *(
        Route(name, "POST", project, allowed, body=doing(action))
        for name in ("api_bulk_change", "api_bulk_preview")
        for action, allowed in (("set_tag", BROWSERS), ("replace", BROWSERS), ("withdraw", ADMIN))
    ),
    Route("merge_term", "GET POST", term, ADMIN),
    Route("api_merge_term", "POST", term, ADMIN),
]
