"""What each database would refuse, or do slowly, only in a large project."""

import sqlite3

import pytest
from django.db import connection

from annotation.families.creating import create_translations
from annotation.items.records import draft_record, with_drafts
from annotation.models import Item
from tests.exports.making import imported


@pytest.mark.skipif(connection.vendor != "sqlite", reason="it is about SQLite")
def test_more_translations_are_read_at_once_than_an_expression_may_have_terms(world):
    create_translations(world.admin, [(item, world.egypt) for item in imported(world, 12)])
    usual = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_EXPR_DEPTH, 10)
    try:
        records = [draft_record(item) for item in with_drafts(Item.objects.exclude(original=None))]
    finally:
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_EXPR_DEPTH, usual)
    assert len({record.original_id for record in records}) == 12


@pytest.mark.skipif(connection.vendor != "postgresql", reason="it is about PostgreSQL")
def test_postgresql_compiles_no_query(db):
    with connection.cursor() as cursor:
        cursor.execute("SHOW jit")
        assert cursor.fetchone() == ("off",)
