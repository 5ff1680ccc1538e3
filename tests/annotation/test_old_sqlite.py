"""Django runs on SQLite 3.31, and RETURNING came with 3.35."""

import pytest
from django.db import connection

from annotation.models import Event
from annotation.models.bulk_insert import MAX_PARAMETERS, insert_rows
from annotation.models.people import Guess
from annotation.people import login_throttle

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="it is about SQLite")


@pytest.fixture(autouse=True)
def without_returning(world, monkeypatch):
    monkeypatch.setattr(type(connection.features), "can_return_columns_from_insert", False)
    monkeypatch.setitem(vars(connection.features), "can_return_columns_from_insert", False)
    statements = []
    connection.connection.set_trace_callback(statements.append)
    yield
    connection.connection.set_trace_callback(None)
    assert statements and not [each for each in statements if "RETURNING" in each]


def test_inserted_rows_get_their_own_ids(world):
    verbs = [f"verb {number}" for number in range(MAX_PARAMETERS)]
    ids = insert_rows(
        Event, [{"verb": verb} for verb in verbs], project_id=world.project.pk, actor_id=world.admin.pk
    )
    stored = dict(Event.objects.values_list("pk", "verb"))
    assert [stored[pk] for pk in ids] == verbs


def test_a_right_password_is_not_counted_as_a_guess():
    with login_throttle.counted(login_throttle.own_password("admin")):
        assert Guess.objects.exists()
    assert not Guess.objects.exists()
