from tests.matrix.scene import ADMIN, ANNOTATORS, BROWSERS, LEAD, MEMBERS, OVERSEERS, WRITERS, Route, project
from tests.translating import translation as translated

OWNERS = {"author", "admin"}
READERS = OWNERS | OVERSEERS
LOCAL_WRITERS = {"author", "colleague", "admin"}
COLLECTORS = LOCAL_WRITERS | LEAD
ADDERS = {"author", "lead", "admin"}


def item(scene):
    return [scene.item.public_id]


def translation(scene):
    """Into Arabic, and returned to the foreigner."""
    made = scene.held_item.translations.first()
    made = made or translated(scene, scene.held_item, scene.egypt, "changes_requested", scene.foreigner)
    return [made.public_id]


def source(scene):
    return [scene.pictured.public_id]


def batch(scene):
    return [scene.batch.pk]


def doing(action):
    return lambda scene: {"action": action}


ROUTES = [
    Route("sources", "GET", project, WRITERS | OVERSEERS),
    Route("api_sources", "GET", project, MEMBERS),
    Route("api_sources", "POST", project, WRITERS | LEAD),
    Route("api_sources", "POST", project, COLLECTORS, body=lambda scene: {"locale": "IN-hi", "passage": "A"}),
    Route("new_source", "GET POST", project, WRITERS | LEAD),
    *(Route(name, "GET", source, COLLECTORS | BROWSERS, set()) for name in ("source", "api_source")),
    Route("source", "POST", source, COLLECTORS, BROWSERS, doing("accept")),
    Route("api_source", "PATCH", source, COLLECTORS, BROWSERS),
    Route("api_source", "DELETE", source, ADDERS, BROWSERS | {"colleague"}),
    Route("correct_source", "GET POST", source, ADDERS, BROWSERS | {"colleague"}),
    Route("api_relevance", "POST", source, COLLECTORS, BROWSERS, lambda scene: {"relevant": True}),
    Route("api_missing_picture", "POST", source, COLLECTORS, BROWSERS),
    Route(
        "image", "GET", lambda scene: [scene.pictured.image.sha256, "small"], MEMBERS - {"foreigner"}, set()
    ),
    Route("write", "GET", project, WRITERS),
    Route("editor", "GET POST", lambda scene: [scene.slug, "b" * 12], WRITERS),
    Route("editor", "GET POST", lambda scene: [scene.slug, *item(scene)], OWNERS, MEMBERS - WRITERS),
    *(Route(name, "GET", project, MEMBERS) for name in ("items", "api_items")),
    *(Route(name, "POST", project, WRITERS) for name in ("items", "api_items", "api_bulk")),
    Route("api_items", "POST", project, LOCAL_WRITERS, body=lambda scene: {"country": "IN"}),
    *(Route(name, "POST", project, ANNOTATORS) for name in ("take_translation", "api_translations")),
    *(
        Route(name, "GET", item, READERS, set())
        for name in ("item", "api_item", "api_history", "api_revisions")
    ),
    Route("api_comments", "POST", item, READERS, set()),
    Route("api_item", "PATCH", item, OWNERS, OVERSEERS, lambda scene: {"question": "?"}),
    *(Route("item", "POST", item, OWNERS, OVERSEERS, doing(act)) for act in ("submit", "withdraw", "recall")),
    *(
        Route(f"api_item_{act}", "POST", item, OWNERS, OVERSEERS)
        for act in ("submit", "recall", "withdraw", "translate")
    ),
    Route("api_item_follow", "POST", item, OWNERS, OVERSEERS),
    Route("api_suggestions", "GET", translation, {"foreigner", "admin"}, BROWSERS),
    Route("report_fault", "GET POST", translation, {"foreigner"} | BROWSERS, set()),
    Route("api_item_report_fault", "POST", translation, {"foreigner"} | BROWSERS, set()),
    Route("api_item_give_back", "POST", item, READERS, set()),
    Route(
        "api_item_reopen", "POST", item, BROWSERS, {"author", "lead"}, lambda scene: {"reason": "Look again."}
    ),
    *(Route(name, "GET POST", project, WRITERS) for name in ("imports", "api_imports")),
    Route("import_template", "GET", project, WRITERS),
    Route("import", "GET POST", batch, OWNERS, set()),
    Route("api_import", "GET PATCH", batch, OWNERS, set()),
    *(
        Route(name, "GET", batch, OWNERS, set())
        for name in ("api_import_sheets", "api_import_findings", "import_workbook")
    ),
    *(
        Route(f"api_import_{step}", "POST", batch, OWNERS, set())
        for step in ("pictures", "check", "confirm", "undo")
    ),
    Route("import_list", "GET POST", project, ADMIN),
    *(Route(name, "POST", project, ADMIN) for name in ("api_import_list", "import_people")),
    *(
        Route(name, methods, lambda scene: [scene.list_job.pk], ADMIN, set())
        for name, methods in (
            ("import_list_outcome", "GET POST"),
            ("api_confirm_list", "POST"),
            ("job", "GET"),
            ("api_job", "GET"),
        )
    ),
]
