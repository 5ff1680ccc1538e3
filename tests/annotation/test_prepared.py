from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from annotation.models import Membership, User
from annotation.prepared import Prepared
from tests.world import together


def memberships(user_ids, role, made_before, *, order):
    held = Membership.objects.filter(user__in=user_ids, role=role, project__created_at__lt=made_before)
    return held.select_related("project", "locale").order_by(order)


def named(username):
    return User.objects.filter(username=username).values_list("pk", flat=True)


def test_rows_equal_those_of_the_plain_query_whatever_the_arguments(world, django_assert_num_queries):
    prepared, ids, now = (
        Prepared(memberships),
        list(User.objects.values_list("pk", flat=True)),
        timezone.now(),
    )
    sizes = set()
    for user_ids in (ids, ids[:1], ids[2:3], ids[1:], []):
        for role in ("annotator", "admin", "x' OR '1'='1", "%s"):
            for moment in (now, now - timedelta(days=1)):
                for order in ("pk", "-pk"):
                    plain = list(memberships(user_ids, role, moment, order=order))
                    rows = prepared(user_ids, role, moment, order=order)
                    with django_assert_num_queries(0):
                        assert [(row, row.project.created_at, row.locale) for row in rows] == [
                            (row, row.project.created_at, row.locale) for row in plain
                        ]
                    sizes.add(len(rows))
    assert {0, 1} < sizes


def test_an_id_too_large_for_the_database_finds_nothing(world):
    assert Prepared(lambda pk: User.objects.filter(pk=pk))(10**30) == []


def test_a_clock_read_inside_the_query_is_refused(world):
    with pytest.raises(TypeError, match="Make it an argument"):
        Prepared(lambda pk: User.objects.filter(pk=pk, last_login__lt=timezone.now()))(1)


def test_threads_share_a_query_but_not_its_values_or_connection(live_world):
    prepared, users = Prepared(named), dict(User.objects.values_list("username", "pk")[:4])
    prepared("")

    def ask(name):
        seen = []
        with connection.execute_wrapper(lambda run, *call: seen.append(1) or run(*call)):
            return {prepared.first(name) for _ in range(50)}, len(seen)

    assert together(*[lambda name=name: ask(name) for name in users]) == [({pk}, 50) for pk in users.values()]


def test_a_lock_outside_a_transaction_is_refused_even_once_compiled(live_world):
    locking = Prepared(lambda pk: User.objects.select_for_update().filter(pk=pk))
    with transaction.atomic():
        assert locking(live_world.admin.pk) == [live_world.admin]
    with pytest.raises(transaction.TransactionManagementError):
        locking(live_world.admin.pk)
