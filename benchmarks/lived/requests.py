"""The matrix sends empty forms, which are refused at once. These are the costly requests, filled in."""

from typing import Any

from tests.matrix.routes_evaluation import release
from tests.matrix.scene import ADMIN, Route, project

STRATIFIED = {"max_rate": 0.01, "stratify_by": "locale"}


def _filled(name: str, method: str, arguments: Any = project, /, **body: Any) -> Route:
    return Route(name, method, arguments, ADMIN, body=lambda scene: body)


FILLED_IN = [
    _filled("api_sample_plan", "POST", **STRATIFIED),
    _filled("api_sample_plan", "POST", size=299, stratify_by="author"),
    _filled("api_samples", "POST", **STRATIFIED),
    _filled("api_release_preview", "POST", name="timed"),
    _filled("api_releases", "POST", name="timed"),
    _filled("api_periods", "POST"),
    _filled("items", "GET", q="kapi"),
    _filled("items", "GET", page=100),
    *(_filled("balance", "GET", by=axis) for axis in ("aspect", "dance")),
    _filled("breakdown", "GET", release(), by="dance"),
    *(
        _filled("team_table", "GET", lambda scene, table=table: [scene.slug, table, "xlsx"])
        for table in ("audit", "ledger")
    ),
]
