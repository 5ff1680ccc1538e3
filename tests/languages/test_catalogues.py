"""The catalogues that ship, the check that guards them, and a team's own."""

import io
from pathlib import Path

import django
import pytest
from babel.messages import Catalog
from django.conf import settings
from django.core.management import CommandError, call_command
from django.utils.translation import gettext, ngettext

from annotation.core import catalogues
from nrityam.localisation import checking, django_messages, extracting
from tests.languages.pseudo import template

SHIPPED = ["am", "ar", "de", "fr", "hi", "id", "ja", "mi", "pt-BR", "si", "th", "zh-Hans"]
NOTICES = ("%(n)d new notice", "%(n)d new notices")


@pytest.fixture(autouse=True)
def extracted_once(monkeypatch):
    template()
    monkeypatch.setattr(extracting, "template", template)


def run(*arguments):
    call_command("catalogues", *map(str, arguments), stdout=(said := io.StringIO()))
    return said.getvalue()


@pytest.mark.parametrize("tag", SHIPPED)
def test_a_catalogue_is_complete_and_says_who_wrote_it(tag):
    path = settings.CATALOGUE_DIRS[0] / f"{tag}.po"
    assert "model-written" in path.read_text(encoding="utf-8").partition("msgid")[0]
    assert list(checking.faults(path, template()))[:10] == []


def test_every_note_has_its_message_and_djangos_messages_are_still_its_own():
    assert [words for words in extracting.notes() if not template().get(words)] == []
    own = [catalogues.read(path) for path in Path(django.__file__).parent.glob("con[ft]*/**/en/*/django.po")]
    listed = [each for each in template() if Path(django_messages.__file__).name in str(each.locations)]
    assert len(listed) == len(django_messages.MESSAGES)
    assert [each.id for each in listed if not any(file.get(each.id) for file in own)] == []


@pytest.mark.parametrize(
    ("english", "translated", "fault"),
    [
        ("Save", "", "not translated"),
        ("%(a)s of %(b)s", "%(b)s: %(a)s", ""),
        ("%(a)s of %(b)s", "%(a)s", "placeholders"),
        ("%(n)s rows", "%(n)d", "placeholders"),
        ("%s in %d", "%d, %s", "placeholders"),
        ("%(n)d percent", "%(n)d %", "placeholders"),
        ("Ask <bdi>%(name)s</bdi>", "%(name)s", "tags"),
        ("Save", "<b>x</b>", "tags"),
        ("Save", '"x"', "quotation marks"),
        (NOTICES, ("0", "1", "2", "%(n)d", "%(n)d", "%(n)d"), ""),
        (NOTICES, ("0", "1", "2", "few", "%(n)d", "%(n)d"), "placeholders"),
        (NOTICES, ("%(n)d", "%(n)d"), "6 plural forms"),
    ],
)
def test_the_check_of_one_translation(english, translated, fault):
    arabic = Catalog("ar")
    found = catalogues.fault(arabic.add(english, translated), arabic)
    assert fault in found if fault else found == ""


def test_a_new_catalogue_fails_its_check_and_an_update_keeps_what_is_written(tmp_path):
    path = tmp_path / "ta.po"
    run("update", path)
    text = path.read_text().replace('msgid "Save"\nmsgstr ""', 'msgid "Save"\nmsgstr "சேமி"')
    text = text.replace('msgid "Close"\nmsgstr ""', '#, fuzzy\nmsgid "Close"\nmsgstr "மூடு"')
    path.write_text(text.replace('msgid "Menu"\nmsgstr ""', 'msgid "Old menu"\nmsgstr "பட்டி"'))
    faults = set(checking.faults(path, template()))
    assert {"'Close' is marked as fuzzy", "'Menu' is missing", "'Home' is not translated"} <= faults
    assert "'Old menu' is not a message of this version" in faults
    run("update", path)
    updated, written = catalogues.read(path), path.stat()
    assert (updated["Save"].string, "Old menu" in updated) == ("சேமி", False)
    assert [old.string for old in updated.obsolete.values()] == ["பட்டி"]
    run("update", path)
    assert path.stat().st_mtime_ns == written.st_mtime_ns
    with pytest.raises(CommandError, match="Messages to mend"):
        run("check", path)


@pytest.mark.parametrize("slip", ['msgstr "Sichern', "msgstr Sichern", 'msgstr "Sichern“', '"Sichern'])
def test_a_missing_quotation_mark_is_named_and_cuts_no_letter_off(slip, tmp_path):
    (path := tmp_path / "de.po").write_text(f'msgid  "Save" \n{slip}\n')
    with pytest.raises(CommandError, match="line 2 must begin and end with"):
        run("check", path)


def test_a_teams_corrections_come_first_and_a_faulty_one_is_left_out(tmp_path, settings, caplog):
    ours, theirs = settings.CATALOGUE_DIRS = [tmp_path / "ours", tmp_path / "theirs"]
    ours.mkdir(), theirs.mkdir()
    (ours / "qaa.po").write_text(
        'msgid "Save"\nmsgstr "A"\n\nmsgid "Menu"\nmsgstr "B"\n\nmsgid "Row %(n)s"\nmsgstr "C %(n)s"\n'
    )
    # As Notepad saves it.
    (theirs / "qaa.po").write_bytes(
        '\ufeffmsgid "Save"\r\nmsgstr "ሀ"\r\n\r\nmsgid "Row %(n)s"\r\nmsgstr "%(row)s"\r\n'.encode()
    )
    (theirs / "qab.po").write_text("not a catalogue")
    catalogues.offered.cache_clear()
    try:
        with catalogues.speaking("qaa"):
            assert [*map(gettext, ("Save", "Menu", "Row %(n)s", "Home"))] == ["ሀ", "B", "C %(n)s", "Home"]
        with catalogues.speaking("qab"):
            assert ngettext(*NOTICES, 2) == NOTICES[1]
    finally:
        catalogues.offered.cache_clear()
    assert ["is left out" in line for line in caplog.messages] == [True, True]
    with (theirs / "qaa.po").open("a") as file:
        file.write('\nmsgid "Left blank, and since reworded"\nmsgstr ""\n')
    (fault,) = checking.faults(theirs / "qaa.po", template())
    assert fault.startswith("'Row %(n)s' must have exactly these placeholders")
