"""What the project holds. Its thousands of reviews are written in bulk, and the rest by the real rules."""

import random
from collections.abc import Iterator
from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone

from annotation.activity.announcements import send_announcement
from annotation.core.answer_formats import FORMATS, LONG_ANSWER, SHORT_ANSWER, TRUE_FALSE
from annotation.core.records import Record, SourceInfo
from annotation.families.creating import create_translations
from annotation.families.queries import ORIGINALS
from annotation.files import Row
from annotation.jobs.running import finish_job
from annotation.models import Project, Term, User
from annotation.people.team import add_member
from annotation.projects.configuration import change_project
from benchmarks import harness
from benchmarks.evaluation_speed import store_random_runs
from benchmarks.harness import PAPER_ITEMS
from benchmarks.lived import FIRST_RELEASE, RELEASE
from benchmarks.lived.history import DAYS, add_history
from benchmarks.release_speed import PAPER_PICTURES, PICTURE_BYTES, add_pictures
from evaluation.audit.opening import open_audit
from evaluation.baseline.samples import draw_baseline
from exports.errata.entries import report_erratum
from exports.releases.freezing import freeze_release
from exports.releases.publishing import publish_release
from review.assignments.giving import give_assignment
from review.pay.periods import close_period
from review.progress.timeline import set_schedule
from review.quality.samples import Design, draw_sample
from review.reviewing.claims import answer_claim, claim_next
from review.reviewing.verdicts import record_verdict

PAPER_VERDICTS, MODELS, TERMS = 11_560, 13, 2_000
# Of every 50 items.
OTHER_FORMATS = {1: TRUE_FALSE, 2: TRUE_FALSE, 3: SHORT_ANSWER, 4: SHORT_ANSWER, 5: LONG_ANSWER}


def fill(scale: float) -> None:
    """Pictures shrink as the project grows, and above the paper's size the large release stays unbuilt."""
    admin, project = User.objects.get(username="demo-admin"), Project.objects.get(slug="demo")
    change_project(admin, project, formats=list(FORMATS))
    project.refresh_from_db()
    steps = {
        "Items": lambda: harness.load_rows(project, admin, "in_review", list(_rows(project, scale))),
        "Pictures": lambda: add_pictures(int(PICTURE_BYTES / max(scale, 1))),
        "Reviews and pay": lambda: add_history(project, round(scale * PAPER_VERDICTS)),
        "The team's plans": lambda: _add_plans(admin, project),
        "Releases": lambda: _add_releases(admin, project, built=scale <= 1),
        "Models' answers": lambda: _add_answers(project),
        "An audit and samples": lambda: _add_checks(admin, project),
    }
    for label, step in steps.items():
        harness.Scoreboard().note(f"Building: {label}", harness.timed(step).cpu, "s of CPU")
    if connection.vendor == "postgresql":
        # As autovacuum would have done, had the rows come over months.
        connection.cursor().execute("VACUUM ANALYZE")


def _rows(project: Project, scale: float) -> Iterator[Row]:
    """One item in ten is also in French."""
    count, chance = round(scale * PAPER_ITEMS), random.Random(0)
    pictured = set(chance.sample(range(count), round(scale * PAPER_PICTURES)))
    french = harness.records(count, [("FR", "fr")], seed=99)
    locales = list(project.locales.values_list("country", "language"))
    for number, record in enumerate(harness.records(count, locales)):
        if number in pictured:
            record.image = f"picture-{number}.jpg"
            record.source = SourceInfo(kind="wikipedia", licence="CC-BY-4.0", credit=f"Archive {number}")
        _give_format(record, number % 50)
        row = Row(record, "seeded", "", number + 1)
        if number % 10 == 0 and record.language != "fr":
            translation = Record(country="FR", language="fr", native=next(french).native)
            row.translations = [Row(translation, "seeded", "", row.number)]
        yield row


def _give_format(record: Record, place: int) -> None:
    record.format = OTHER_FORMATS.get(place, record.format)
    if place not in OTHER_FORMATS:
        return
    record.answer_index = place % 2 if record.format.has_options else None
    for wording in (record.native, record.english):
        words, wording.options = wording.options, []
        if record.format is SHORT_ANSWER:
            wording.accepted = words[:2]
        elif record.format is LONG_ANSWER:
            wording.reference, wording.points = " ".join(words), words[:2]


@transaction.atomic
def _add_plans(admin: User, project: Project) -> None:
    """Leads, assignments, a closed pay period, translations that wait, and India's many dances."""
    today, locales = timezone.now().date(), list(project.locales.all())
    set_schedule(admin, project, start=today - timedelta(days=DAYS), end=today + timedelta(days=30))
    close_period(admin, project, last_day=today - timedelta(days=DAYS // 5))
    for locale in locales:
        place = locale.country.lower()
        add_member(admin, project, username=f"{place}-lead", role="lead", locale=locale)
        asked = {"locale": locale, "due": today + timedelta(days=14), "count": 50}
        give_assignment(admin, project, **asked, tags={"difficulty": "hard"})
        give_assignment(admin, project, **asked, user=User.objects.get(username=f"{place}-annotator-1"))
        send_announcement(admin, project, text="Please finish the hard questions first.", locale=locale)
    india, japan = (project.locales.get(country=country) for country in ("IN", "JP"))
    approved = project.items.filter(ORIGINALS, state="approved").exclude(locale__in=[india, japan])
    originals = list(approved.order_by("pk"))[::10]
    create_translations(admin, [(item, locale) for item in originals for locale in (india, japan)])
    dances = project.axes.get(code="dance")
    Term.objects.bulk_create(
        Term(axis=dances, locale=india, code=f"Village dance {n}", label=f"Village dance {n}")
        for n in range(TERMS)
    )


def _add_releases(admin: User, project: Project, *, built: bool) -> None:
    first = freeze_release(admin, project, FIRST_RELEASE, filters={"locales": ["BR-pt"]}, withhold_keys=True)
    second = freeze_release(admin, project, RELEASE, balance_keys=True, canary=True, dev_percent=10)
    for release in [first, second][: 1 + built]:
        assert release.job and not finish_job(release.job).error
    publish_release(admin, first, True)


@transaction.atomic
def _add_answers(project: Project) -> None:
    store_random_runs(project.releases.get(name=RELEASE), MODELS)


def _add_checks(admin: User, project: Project) -> None:
    release, analyst = project.releases.get(name=RELEASE), User.objects.get(username="demo-analyst")
    for pin in release.held().select_related("item")[:20]:
        report_erratum(admin, release, pin.item.public_id, ["unclear-options"])
    open_audit(admin, release)
    draw_baseline(admin, release, size=min(120, release.item_count // 4))
    draw_sample(analyst, project, Design(size=min(299, release.item_count // 4), stratify_by="locale"))
    for stage in ("audit", "spot_check") * 30:
        claim = claim_next(analyst, project.pk, stage)
        if claim and claim.order:
            answer_claim(analyst, claim, 0)
            verdict = {"decision": "revise" if claim.pk % 5 == 0 else "approve", "note": "Checked."}
            record_verdict(analyst, claim, **verdict)  # type: ignore[arg-type]
