from annotation.items.sending import submit_item
from annotation.models import Item
from review.quality.samples import Design, draw_sample
from tests.matrix.scene import BROWSERS, MEMBERS, OVERSEERS, Route, project

READERS = OVERSEERS | {"author"}


def item(scene):
    return [scene.item.public_id]


def sent_item(scene):
    return [scene.held_item.public_id]


def sample(scene):
    """Of one Egyptian item, so that the Indian ones stay readable."""
    if not scene.project.samples.exists():
        sent = submit_item(scene.foreigner, scene.draft(scene.foreigner, scene.egypt))
        Item.objects.filter(pk=sent.pk).update(state="approved")
        draw_sample(scene.analyst, scene.project, Design(size=1, limits={"locale": "EG-ar"}))
    return [scene.project.samples.first().pk]


def reason(scene):
    return {"reason": "Please look."}


ROUTES = [
    *(
        Route(name, "GET", project, OVERSEERS)
        for name in ("quality", "quality_people", "quality_items", "api_quality", "api_quality_items")
    ),
    *(
        Route(name, "GET", project, BROWSERS)
        for name in ("shortcuts", "gold", "samples", "api_shortcuts", "api_gold")
    ),
    Route("api_quality_items", "GET", project, BROWSERS, body=lambda scene: {"measure": "longest"}),
    Route("api_queues", "GET", project, MEMBERS),
    *(Route(name, "GET POST", project, BROWSERS) for name in ("new_sample", "api_samples")),
    Route("api_sample_plan", "POST", project, BROWSERS),
    Route("sample", "GET POST", sample, BROWSERS),
    *(Route(name, "GET", sample, BROWSERS) for name in ("api_sample", "api_sample_checks")),
    *(Route(name, "POST", sample, BROWSERS) for name in ("api_abandon_sample", "api_send_back")),
    Route("flag", "GET POST", sent_item, READERS, set()),
    Route("api_item_flag", "POST", sent_item, READERS, set()),
    Route("appeal", "GET", item, READERS, set()),
    *(Route(name, "POST", item, {"author"}, OVERSEERS, reason) for name in ("appeal", "api_item_appeal")),
    *(
        Route(name, "POST", item, {"author", "admin"}, {"analyst", "lead"})
        for name in ("accept_fix", "api_item_accept_fix")
    ),
    Route("make_gold", "GET POST", sent_item, BROWSERS, {"author", "lead"}),
    *(
        Route(name, "POST", sent_item, BROWSERS, {"author", "lead"})
        for name in ("api_make_gold", "retire_gold", "api_item_retire_gold")
    ),
]
