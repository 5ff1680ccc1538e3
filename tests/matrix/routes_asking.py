from annotation.models import TranslationRule
from tests.matrix.scene import ADMIN, BROWSERS, OVERSEERS, Route, project


def rule(scene):
    return [scene.slug, TranslationRule.objects.create(locale=scene.egypt, created_by=scene.admin).pk]


def everything(scene):
    return {"filter": {}, "locales": ["EG-ar"]}


ROUTES = [
    Route("ask_translations", "GET POST", project, ADMIN),
    *(
        Route(name, "POST", project, ADMIN, body=everything)
        for name in ("api_translation_requests", "api_translation_preview")
    ),
    *(
        Route(name, "GET", project, OVERSEERS)
        for name in ("translation_progress", "api_translation_progress")
    ),
    Route("api_translation_rules", "GET", project, BROWSERS),
    Route("team_table", "GET", lambda scene: [scene.slug, "translations", "csv"], OVERSEERS),
    Route("end_translation_rule", "POST", rule, ADMIN),
    Route("api_translation_rule", "DELETE", rule, ADMIN),
]
