from evaluation.audit.opening import open_audit
from tests.matrix.routes_evaluation import frozen
from tests.matrix.scene import ADMIN, BROWSERS, Route


def audited(*rest):
    def arguments(scene):
        return [scene.slug, open_audit(scene.admin, frozen(scene)).release.name, *rest]

    return arguments


ROUTES = [
    Route("audit_results", "GET POST", audited(), BROWSERS),
    *(
        Route(name, "GET", audited(), BROWSERS)
        for name in ("audit_tags", "audit_scores", "api_audit_outcome")
    ),
    Route("api_audit_check", "POST", audited(), BROWSERS),
    Route("api_corrected_release", "POST", audited(), ADMIN),
    Route("audit_table", "GET", audited("report", "csv"), BROWSERS),
]
