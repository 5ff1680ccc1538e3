from annotation.jobs.running import finish_job
from exports.errata.entries import report_erratum
from exports.releases.freezing import freeze_release
from exports.releases.publishing import publish_release
from tests.exports.making import imported
from tests.matrix.scene import ADMIN, BROWSERS, EVERYONE, MEMBERS, Route, project


def release(name, *rest):
    """Made when first needed, and undone with the test. Only "open" is published."""

    def arguments(scene):
        if not scene.project.releases.filter(name="v1").exists():
            imported(scene, 2)
            for each in ("v1", "open"):
                frozen = freeze_release(scene.admin, scene.project, each, withhold_keys=True)
                finish_job(frozen.job)
            publish_release(scene.admin, frozen, True)
        return [scene.slug, name, *rest]

    return arguments


def erratum(scene):
    arguments, frozen = release("v1")(scene), scene.project.releases.get(name="v1")
    return [
        *arguments,
        report_erratum(scene.admin, frozen, frozen.held()[0].item.public_id, ["duplicate"]).id,
    ]


ROUTES = [
    Route("withdraw_erratum", "GET POST", erratum, BROWSERS),
    Route("api_withdraw_erratum", "POST", erratum, BROWSERS),
    *(Route(name, "GET POST", project, ADMIN) for name in ("exports", "api_exports")),
    Route("export_file", "GET", lambda scene: [scene.export.pk], ADMIN, set()),
    Route("verdict_table", "GET", lambda scene: [scene.slug, "csv"], BROWSERS),
    *(Route(name, "GET", project, MEMBERS) for name in ("releases", "api_releases")),
    *(Route(name, "POST", project, ADMIN) for name in ("api_releases", "api_release_preview")),
    *(Route(name, "GET POST", project, ADMIN) for name in ("new_release", "takedowns", "api_takedowns")),
    Route("compare_releases", "GET", lambda scene: release("v1")(scene)[:1], BROWSERS),
    Route("api_release_changes", "GET", release("open", "v1"), BROWSERS),
    *(Route(name, "GET", release("v1"), MEMBERS) for name in ("release", "api_release", "api_errata")),
    *(Route(name, "POST", release("v1"), BROWSERS) for name in ("release", "api_errata")),
    Route("api_errata", "POST", release("open"), BROWSERS),
    Route("api_release", "PATCH", release("v1"), ADMIN),
    *(
        Route(n, "POST", release("v1"), ADMIN)
        for n in ("publish_release", "rebuild_release", "api_release_build")
    ),
    *(Route(n, "POST", release("v1"), ADMIN) for n in ("end_hidden_test", "api_end_hidden_test")),
    Route("release_file", "GET", release("v1", "full"), BROWSERS),
    Route("release_file", "GET", release("v1", "public"), MEMBERS),
    Route("release_file", "GET", release("open", "full"), BROWSERS),
    Route("release_file", "GET", release("open", "public"), EVERYONE),
    *(Route(name, "GET", release("open"), EVERYONE) for name in ("public_release", "api_errata")),
]
