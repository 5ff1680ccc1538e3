from datetime import timedelta

import pytest
from django.apps import apps
from django.db.models import DateTimeField
from django.utils import timezone

from annotation.models import Event
from annotation.models.base import InsertOnlyError
from nrityam.demo.history import DAYS, History
from nrityam.demo.project import PROMPTS, ensure_demo
from review.models import Verdict


def every_date():
    return {
        (model, field.name, pk): moment
        for model in apps.get_models()
        for field in model._meta.concrete_fields
        if isinstance(field, DateTimeField)
        for pk, moment in model._base_manager.values_list("pk", field.name)
    }


def test_only_the_demos_rows_are_dated_back_and_they_keep_their_order(world, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    real = {}

    def work_meanwhile(day, days):
        if not real:
            world.approved()
            real.update(world.project.events.values_list("pk", "created_at"))

    before = every_date()
    ensure_demo(PROMPTS, empty=False, watch=work_meanwhile)
    assert before.items() <= every_date().items()
    assert real == dict(world.project.events.values_list("pk", "created_at"))
    events = Event.objects.filter(project__is_demo=True)
    moments = list(events.order_by("pk").values_list("created_at", flat=True))
    assert moments == sorted(moments)
    assert moments[0] < timezone.now() - timedelta(days=DAYS - 1) < moments[-1] < timezone.now()
    verdicts = Verdict.objects.filter(claim__project__is_demo=True).values_list(
        "created_at", "claim__created_at"
    )
    assert min(given - taken for given, taken in verdicts) > timedelta(seconds=20)
    with pytest.raises(InsertOnlyError):
        events.update(created_at=timezone.now())


def test_a_real_project_is_never_dated_back(world):
    with pytest.raises(ValueError, match="demo"):
        History(lambda *progress: None).play(world.project)
