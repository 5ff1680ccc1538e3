from annotation.projects.configuration import CRITERIA
from tests.matrix.scene import (
    ADMIN,
    EVERYONE,
    FOUNDERS,
    MANAGERS,
    MEMBERS,
    SIGNED_IN,
    Route,
    nothing,
    project,
)


def membership(scene):
    return [scene.slug, scene.membership.pk]


def token(scene):
    return [scene.token.pk]


def unused_locale(scene):
    locale = scene.project.locales.filter(country="JP").first() or scene.add_locale("JP", "ja")
    return [scene.slug, locale.pk]


ROWS = {
    "locales": lambda scene: [scene.slug, scene.india.pk],
    "axes": lambda scene: [scene.slug, scene.project.axes.first().pk],
    "terms": lambda scene: [scene.slug, scene.project.axes.first().terms.first().pk],
    "criteria": lambda scene: [scene.slug, scene.save(CRITERIA, text="Dances").pk],
    "glossary": lambda scene: [scene.slug, scene.term.pk],
}

ROUTES = [
    *(Route(name, "GET", nothing, EVERYONE) for name in ("healthz", "schema", "api_docs")),
    Route("login", "GET POST", nothing, EVERYONE),
    Route("logout", "POST", nothing, EVERYONE),
    Route("welcome", "GET POST", lambda scene: [scene.link], EVERYONE),
    *(Route(name, "GET", nothing, SIGNED_IN) for name in ("start", "projects", "api_me", "api_projects")),
    Route("account", "GET POST", nothing, SIGNED_IN),
    Route("api_tokens", "GET POST", nothing, SIGNED_IN),
    Route("revoke_token", "POST", token, {"author"}, set()),
    Route("api_token", "DELETE", token, {"author"}, set()),
    Route("new_project", "GET POST", nothing, FOUNDERS, SIGNED_IN),
    Route("api_projects", "POST", nothing, FOUNDERS, SIGNED_IN),
    *(
        Route(name, "GET", project, MEMBERS)
        for name in ("home", "guidelines", "api_project", "api_guidelines")
    ),
    *(Route(name, "GET POST", project, ADMIN) for name in ("settings", "edit_guidelines")),
    *(Route(name, "GET POST", project, MANAGERS) for name in ("people", "api_members")),
    Route("api_members", "POST", project, ADMIN, body=lambda scene: {"username": "new", "role": "analyst"}),
    Route("api_me", "PATCH", nothing, SIGNED_IN),
    *(
        Route(name, "GET", lambda scene: [scene.slug, 1], MEMBERS)
        for name in ("guideline_changes", "api_guideline_changes")
    ),
    Route("notices", "GET POST", project, MEMBERS),
    Route("api_notices", "GET PATCH", project, MEMBERS),
    *(Route(name, "GET", project, ADMIN) for name in ("audit_log", "api_audit")),
    Route("api_project", "PATCH", project, ADMIN),
    Route("api_guidelines", "PUT", project, ADMIN),
    *(Route(name, "POST", membership, MANAGERS) for name in ("member_status", "api_password_link")),
    Route("password_link", "GET POST", membership, MANAGERS),
    Route("api_member", "PATCH", membership, MANAGERS),
    Route("api_locales_row", "DELETE", unused_locale, ADMIN),
    Route("api_glossary_row", "DELETE", ROWS["glossary"], MANAGERS),
]
for table, row in ROWS.items():
    editors = MANAGERS if table == "glossary" else ADMIN
    ROUTES += [
        Route(table, "GET POST", project, editors),
        Route(f"{table}_row", "GET POST", row, editors),
        Route(f"api_{table}", "GET", project, MEMBERS),
        Route(f"api_{table}", "POST", project, editors),
        Route(f"api_{table}_row", "PATCH", row, editors),
    ]
