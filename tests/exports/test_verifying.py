"""Each check of the live data passes on sound data, and finds the damage that it is for."""

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F

from annotation.activity.events import record_event
from annotation.importing.batches import upload_batch
from annotation.models import Batch, Draft, Image, Item, Rendition, Revision, Source, User
from annotation.models.base import redact
from exports.models import Release, ReleaseItem
from exports.takedowns.taking_down import take_down
from exports.verifying import CHECKS, run_checks
from review.models import Claim, LedgerEntry, Sample, Verdict, Work
from review.models.pay import Statement
from review.pay.adjustments import adjust, reverse_entry
from review.pay.periods import close_period
from review.quality.samples import Design, draw_sample
from tests.exports.making import built
from tests.matrix.scene import CSV
from tests.matrix.test_routes import undone
from tests.translating import translation
from tests.world import PromptWorld, picture


def leak_an_email(world):
    User.objects.filter(pk=world.rater.pk).update(email="someone@example.org")
    record_event(world.admin, world.project, "invited", who="someone@example.org")


DAMAGE = [
    ("revisions", lambda world: Item.objects.update(revision=None)),
    ("revisions", lambda world: Draft.objects.update(answer_index=3)),
    ("keys", lambda world: redact(Revision.objects.all(), answer_index=4)),
    ("keys", lambda world: redact(Rendition.objects.filter(language="en"), options=["a", "b"])),
    ("keys", lambda world: redact(Revision.objects.all(), answer_index=None)),
    ("amendments", lambda world: redact(Revision.objects.all(), amends=F("pk"))),
    ("families", lambda world: Item.objects.exclude(original=None).update(translates=F("revision"))),
    ("families", lambda world: Item.objects.exclude(original=None).update(locale=world.india)),
    ("translations", lambda world: redact(Revision.objects.filter(item__original=None), answer_index=0)),
    ("translations", lambda world: redact(Rendition.objects.filter(writer=world.foreigner), options=["a"])),
    ("translations", lambda world: redact(Rendition.objects.filter(writer=world.foreigner), language="fr")),
    ("kinds", lambda world: Item.objects.update(kind="open_prompt")),
    ("text", lambda world: Source.objects.update(passage="Ma\u0304ori")),
    ("independence", lambda world: Claim.objects.update(user=world.annotator)),
    ("blind-answers", lambda world: Claim.objects.update(choice=None, answered_at=None)),
    ("claims", lambda world: Claim.objects.update(status="live")),
    ("approvals", lambda world: redact(Verdict.objects.all(), decision="reject")),
    ("spot-checks", lambda world: redact(Sample.objects.all(), population={"": [10**6]})),
    ("spot-checks", lambda world: redact(Sample.objects.all(), size=2)),
    ("pay", lambda world: redact(LedgerEntry.objects.all(), amount=1)),
    ("pay", lambda world: redact(Work.objects.all(), activity="authoring")),
    ("pay", lambda world: redact(Work.objects.all(), activity="validation")),
    ("pay", lambda world: redact(Work.objects.filter(activity="validation"), key="lost")),
    ("statements", lambda world: redact(Statement.objects.all(), amount=1)),
    ("statements", lambda world: redact(Statement.objects.all(), currency="EUR")),
    ("statements", lambda world: redact(LedgerEntry.objects.filter(activity="reversal"), reverses=F("pk"))),
    ("uploads", lambda world: Batch.objects.update(files=[{"name": "a.csv", "stored": "imports/gone"}])),
    ("pictures", lambda world: Image.objects.update(extension="jpg")),
    ("releases", lambda world: redact(ReleaseItem.objects.all(), line="{}")),
    ("personal-data", leak_an_email),
    ("database", lambda world: Item.objects.update(translator_id=10**6)),
]


def failing():
    return {outcome.name for outcome in run_checks(list(CHECKS)) if outcome.faults}


def test_every_check_has_damage_to_find():
    assert {name for name, _damage in DAMAGE} >= {
        n for n, (_rule, f) in CHECKS.items() if "exports" in f.__module__
    }


def test_each_check_finds_its_damage(world):
    original = world.approved(source=world.source(image=picture(), licence="CC0-1.0"))
    translation(world, original, world.add_locale("GB", "en"), "in_review", by=world.foreigner)
    built(world)
    draw_sample(world.admin, world.project, Design(size=1))
    bonus = adjust(
        world.admin, world.project, world.both, activity="bonus", amount=5, currency="USD", reason="Help"
    )
    reverse_entry(world.admin, bonus, "A slip")
    close_period(world.admin, world.project)
    upload_batch(world.admin, world.project, [SimpleUploadedFile("a.csv", CSV)])
    assert failing() == set()
    for name, damage in DAMAGE:
        if name != "database" or connection.vendor == "sqlite":
            with undone():
                damage(world)
                assert name in failing()
    (settings.MEDIA_ROOT / Release.objects.get().archives["full"]["stored"]).write_bytes(b"other")
    assert failing() == {"releases"}


def test_open_prompts_pass_and_a_takedown_erases_all_their_text(db):
    world = PromptWorld()
    item = world.submitted()
    assert failing() == set()
    with undone():
        redact(Rendition.objects.all(), norm="Another norm")
        assert failing() == {"revisions"}

    def stored():
        return str([*Rendition.objects.values(), *Draft.objects.values()])

    assert "leather" in stored() and "host" in stored()
    take_down(world.admin, world.project, "question", item.public_id, "A court order")
    assert "leather" not in stored() and "host" not in stored()
    assert failing() == set()
