from tests.matrix.scene import ANNOTATORS, VALIDATORS, Route, project


def claim(scene):
    return [scene.held.pk]


ROUTES = [
    Route("validation", "GET POST", project, VALIDATORS),
    *(
        Route(name, "GET POST", project, {"analyst"})
        for name in ("adjudication", "sensitivity", "spot_check")
    ),
    Route("audit", "GET POST", project, VALIDATORS | {"analyst"}),
    Route("qualification", "GET POST", project, ANNOTATORS | VALIDATORS),
    Route("api_claims", "POST", project, VALIDATORS),
    Route("claim", "GET POST", claim, {"validator"}, set()),
    *(Route(name, "POST", claim, {"validator"}, set()) for name in ("api_answer", "api_verdict", "api_skip")),
]
