from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.jobs.running import finish_job
from evaluation.audit.opening import open_audit
from evaluation.baseline.samples import draw_baseline
from evaluation.endpoints import offer_model
from evaluation.external.uploading import upload_answers
from evaluation.providers import Options
from exports.models import Release
from tests.evaluation.making import released, start
from tests.matrix.routes_exports import release as published
from tests.matrix.scene import ADMIN, BROWSERS, EVERYONE, Route, project


def frozen(scene):
    """Made when first needed, and undone with the test. No worker takes the run, so nothing is asked."""
    if not (found := Release.objects.filter(name="scored").first()):
        found = released(scene, 2, "scored")
        offer_model("m", "hf:/no/such/model", Options())
        start(scene, found)
        draw_baseline(scene.admin, found, size=1)
    return found


def release(*rest):
    return lambda scene: [scene.slug, frozen(scene).name, *rest]


def released_item(scene):
    return release(frozen(scene).held()[0].item.public_id)(scene)


def audited(scene):
    open_audit(scene.admin, frozen(scene))
    return release()(scene)


def run(scene):
    return [frozen(scene).runs.earliest("pk").pk]


def baseline(scene):
    return [frozen(scene).baselines.get().pk]


def previewed(scene):
    answers = SimpleUploadedFile("m.csv", b"id,choice\nnone,A\n")
    return [finish_job(upload_answers(scene.admin, frozen(scene), [answers], dry_run=True)).pk]


def each(names, methods, arguments):
    return [Route(name, methods, arguments, BROWSERS) for name in names.split()]


ROUTES = [
    *each("results api_models", "GET", project),
    *each("leaderboard breakdown language_gap controls compare_models suspects runs", "GET", release()),
    *each("compare_languages api_compare_languages", "GET", release()),
    *each("api_leaderboards api_breakdown api_language_gap api_controls", "GET", release()),
    *each("api_compare_models api_suspects", "GET", release()),
    *each("results_file", "GET", release("table.csv")),
    *each("new_run baselines api_runs api_baselines", "GET POST", release()),
    *each("results_downloads results_archive", "GET POST", release()),
    Route("public_rows", "GET POST", release(), ADMIN),
    *each("api_public_leaderboard", "GET", release()),
    Route("api_public_leaderboard", "GET", published("open"), EVERYONE),
    Route("api_public_leaderboard", "PUT", release(), ADMIN),
    *each("api_run_estimate api_import_predictions", "POST", release()),
    *each("import_predictions", "GET POST", release()),
    Route("imported_predictions", "GET POST", previewed, ADMIN, set()),
    Route("api_confirm_predictions", "POST", previewed, ADMIN, set()),
    *each("reopen_suspect api_reopen_suspect dismiss_suspect", "POST", released_item),
    *each("api_dismiss_suspect", "PUT DELETE", released_item),
    *each("open_audit close_audit", "POST", audited),
    *each("api_release_audit", "GET POST DELETE", audited),
    *each("close_baseline api_baseline_close", "POST", baseline),
    *each("run", "GET POST", run),
    *each("api_run", "GET PATCH", run),
    *each("api_run_cancel api_run_resume", "POST", run),
    *each("mistakes api_predictions predictions_file run_results_file", "GET", run),
    Route("human_baseline", "GET POST", project, {"rater"}),
]
