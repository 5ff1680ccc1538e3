import ast
from pathlib import Path

import pytest

from annotation.models import DuplicateKey, User
from annotation.models.chunks import in_chunks

ROOT = Path(__file__).parent.parent
APPS = ("annotation", "review", "exports", "evaluation", "nrityam")


def test_no_source_keeps_a_statement_open_between_rows():
    calls = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for app in APPS
        for path in (ROOT / app).rglob("*.py")
        if "iterator" in (source := path.read_text())
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute) and node.attr in ("iterator", "aiterator")
    ]
    assert not calls, "Use annotation.models.chunks.in_chunks"


@pytest.fixture
def people(db):
    return User.objects.bulk_create(User(username=f"member{n}", name=f"{9 - n}") for n in range(7))


@pytest.mark.parametrize("size", [1, 3, 7, 500])
def test_rows_come_in_the_order_asked_for_or_by_key(people, size):
    ours = User.objects.filter(username__startswith="member")
    assert list(in_chunks(ours, size)) == people
    assert list(in_chunks(ours.order_by("name").values_list("name", flat=True), size)) == list("3456789")


def test_a_long_read_takes_larger_chunks_and_not_more(db, django_assert_max_num_queries):
    User.objects.bulk_create(User(username=f"member{n}") for n in range(200))
    with django_assert_max_num_queries(5):
        assert len(list(in_chunks(User.objects.filter(username__startswith="member"), 2))) == 200


def test_a_large_table_with_a_composite_key_is_read_whole(world):
    items = [world.draft().pk, world.draft().pk]
    DuplicateKey.objects.all().delete()
    pairs = [(key, item) for key in range(1200) for item in items]
    DuplicateKey.objects.bulk_create(DuplicateKey(key=key, item_id=item) for key, item in pairs)
    assert list(in_chunks(DuplicateKey.objects.values_list("key", "item_id"), 1100)) == pairs


def test_no_row_is_missed_or_repeated_when_others_come_go_and_move(people):
    seen = []
    for person in in_chunks(User.objects.filter(username__startswith="member").order_by("name"), 2):
        seen.append(person.pk)
        User.objects.filter(pk=person.pk).update(name="z")
        User.objects.filter(pk=people[-1].pk).update(username="gone")
        User.objects.create(username=f"member-new{person.pk}", name="0")
    assert seen == [person.pk for person in reversed(people)]
