"""A world is made by the real rules once in each process. Later tests get a copy of its rows."""

import copy
import itertools

from django.apps import apps
from django.db import connection, transaction

from annotation.models import User
from nrityam.cli import OWN_APPS

_made = {}


def copy_of(kind):
    if User.objects.exists():
        return kind()
    if kind in _made:
        _insert(_made[kind][1])
    else:
        original = kind()
        del original.numbers
        _made[kind] = original, _rows()
    world = copy.deepcopy(_made[kind][0])
    world.numbers = itertools.count(1)
    return world


def _rows():
    tables = {}
    with connection.cursor() as cursor:
        for model in apps.get_models(include_auto_created=True):
            if model._meta.app_label in OWN_APPS:
                cursor.execute(f"SELECT * FROM {model._meta.db_table}")
                tables[model._meta.db_table] = cursor.fetchall()
    return {table: rows for table, rows in tables.items() if rows}


def _insert(tables):
    with transaction.atomic(), connection.cursor() as cursor:
        for table, rows in tables.items():
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(rows[0]))})", rows)
