"""Lists from files: the preview, its confirmation, and what each list makes of its rows."""

import io
import re
import subprocess
import sys
import zipfile
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from annotation.importing.list_kinds import LIST_KINDS
from annotation.jobs.running import finish_job
from annotation.models import AccessLink, Event, Image, Job, Source, Term, User
from annotation.projects import configuration
from exports.takedowns.taking_down import take_down
from review.models import Activity, Rate
from review.pay import rates
from tests.files.making import workbook
from tests.world import PASSAGE, picture

API = "/api/projects/dance"


def send(world, what, content, name="list.csv", **options):
    """The finished job or, for people, the reply."""
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    body = {"what": what, "files": [file], **options}
    reply = world.api(world.admin).post(f"{API}/imports/lists/", body, format="multipart")
    return finish_job(Job.objects.get(pk=reply.json()["id"])) if reply.status_code == 202 else reply.json()


def confirm(world, preview):
    reply = world.api(world.admin).post(f"/api/imports/lists/{preview.pk}/confirm/")
    return finish_job(Job.objects.get(pk=reply.json()["id"])) if reply.status_code == 202 else reply


def counts(outcome):
    return [outcome["added"], outcome["updated"], outcome["unchanged"], len(outcome["problems"])]


def overwritten(outcome):
    cells = (cell for change in outcome["changes"] for cell in change["cells"])
    return [
        tuple(cell[key] for key in ("column", "old", "new"))
        for cell in cells
        if cell["old"] not in (None, cell["new"])
    ]


def imported(world, what, content, **options):
    """Every list keeps three promises: a preview stores nothing, is what happens, and happens once."""
    events = Event.objects.count()
    preview = send(world, what, content, dry_run=True, **options)
    assert Event.objects.count() == events
    done = confirm(world, preview).result
    assert (counts(done), done["problems"]) == (counts(preview.result), preview.result["problems"])
    assert send(world, what, content, **options).result["changes"] == []
    return preview.result


def test_a_glossary_shows_the_translation_that_it_overwrites(world):
    for english, native in (("bell", "घंटी"), ("drum", "ढोल")):
        world.save(configuration.GLOSSARY, locale=world.india, english=english, native=native, note="Old.")
    table = "English,Hindi,note\nbell,घुँघरू,\ndrum,ढोल,\nflute,बाँसुरी,\nflute,बाँसुरी,\nflute,वंशी,\nveil,,\n"
    outcome = imported(world, "glossary", table, locale="IN-hi")
    assert (counts(outcome), overwritten(outcome)) == ([1, 1, 2, 2], [("native", "घंटी", "घुँघरू")])
    assert outcome["problems"] == [
        "list.csv, row 6: list.csv, row 4 lists this with other values. Keep one.",
        "list.csv, row 7: native: This cell is empty.",
    ]
    assert list(world.india.glossary.values_list("native", "note")) == [
        ("घुँघरू", "Old."),
        ("ढोल", "Old."),
        ("बाँसुरी", ""),
    ]


def test_confirming_overwrites_only_what_the_preview_showed(world):
    bell = world.save(configuration.GLOSSARY, locale=world.india, english="bell", native="a")
    preview = send(
        world, "glossary", "english,native\nbell,b\ndrum,c\nveil,d\n", locale="IN-hi", dry_run=True
    )
    configuration.save_row(world.admin, world.project, configuration.GLOSSARY, {"native": "edited"}, bell)
    world.save(configuration.GLOSSARY, locale=world.india, english="drum", native="added")
    done = confirm(world, preview)
    assert (counts(done.result), confirm(world, preview)) == ([1, 0, 0, 2], done)
    assert [term.native for term in world.india.glossary.all()] == ["edited", "added", "d"]
    assert confirm(world, done).status_code == 409


def test_terms_are_found_in_any_case_and_cells_are_never_guessed(world):
    axis = world.save(configuration.AXES, code="dish", label="Main dish")
    world.save(configuration.TERMS, axis=axis, code="dal", label="Dal", help="Lentils.")
    table = (
        "tag,code,label,sensitive,country\n"
        "Main Dish,DAL,Daal,Yes,\ndish,,Koshari,,Egypt\ndish,idli,,perhaps,\nsauce,a,,,\ndish,,,,\n"
    )
    outcome = imported(world, "terms", table)
    assert counts(outcome) == [1, 1, 0, 3]
    assert overwritten(outcome) == [("label", "Dal", "Daal"), ("sensitive", "no", "yes")]
    assert list(Term.objects.filter(axis=axis).values_list("code", "help", "locale__country")) == [
        ("dal", "Lentils.", None),
        ("Koshari", "", "EG"),
    ]


def test_countries_are_added_and_their_targets_changed(world):
    table = "locale,country,language,text_target\nin_HI,,,777\n,ir,fa,5\n,PE,es,1.5\n,XX,es,\n"
    assert counts(imported(world, "countries", table, locale="IN-hi")) == [1, 1, 0, 2]
    stored = {at.code: (at.text_target, at.direction) for at in world.project.locales.all()}
    assert (stored["IN-hi"], stored["IR-fa"], "PE-es" in stored) == ((777, "ltr"), (5, "rtl"), False)


def test_downloaded_rates_import_unchanged_and_an_edited_amount_sets_a_new_rate(world):
    last_month, soon = (timezone.now() + timedelta(days=days) for days in (-30, 30))
    Rate.objects.create(
        project=world.project,
        locale=world.egypt,
        activity="authoring",
        amount=1234,
        currency="KWD",
        starts_at=last_month,
    )
    rates.end_rate(world.admin, world.rate("translation", 10, starts_at=soon))
    world.rate("translation", 20, starts_at=soon)
    table = world.api(world.admin).get(f"{API}/tables/rates.csv").getvalue()
    stored = Rate.objects.count()
    assert counts(send(world, "rates", table).result) == [0, 0, stored, 0]
    outcome = imported(world, "rates", table.replace(b"1.234", b"2.5"))
    assert (overwritten(outcome)[0], Rate.objects.count()) == (("amount", "1.234", "2.500"), stored + 1)


def test_a_file_can_set_a_rate_and_the_one_that_follows_it(world):
    table = "activity,locale,amount,currency,from\nauthoring,IN,1,USD,\nauthoring,India,2,USD,2099-01-01\n"
    outcome = imported(world, "rates", table)
    assert (counts(outcome), overwritten(outcome)[0]) == ([1, 1, 0, 0], ("amount", "1.00", "2.00"))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("0.255,usd,,", "USD has 2 decimal places"),
        ('"0,25",USD,,', "amount: Enter a number"),
        ("1,ABC,,", "three-letter code"),
        ("-1,USD,,", "greater than or equal to 0"),
        ("1,USD,03/04/2099,", "starts_at: Write it as"),
        ("1,USD,2020-01-01,", "cannot start in the past"),
        ("1,USD,,2099-01-01", "cannot end a rate"),
    ],
)
def test_a_rate_that_cannot_be_set_is_named(world, row, cause):
    table = (
        f"activity,locale,amount,currency,starts_at,ends_at\nauthoring,IN,{row}\nvalidation,IN,300,jpy,,\n"
    )
    outcome = send(world, "rates", table).result
    assert (counts(outcome), cause in outcome["problems"][0]) == ([1, 0, 0, 1], True)
    assert Rate.objects.get(locale=world.india).amount == 300


def test_a_preview_of_sources_stores_no_picture(world, monkeypatch):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("s.csv", "country,picture\nIN,one\nIN,same\nEG,one\nEG,broken\n")
        for name, content in (("one", picture("a")), ("same", picture("a")), ("broken", io.BytesIO(b"no"))):
            zipped.writestr(f"{name}.png", content.getvalue())
    saved, save = [], default_storage.save
    monkeypatch.setattr(default_storage, "save", lambda name, file: saved.append(name) or save(name, file))
    preview = send(world, "sources", archive.getvalue(), "s.zip", dry_run=True)
    assert (counts(preview.result), Image.objects.count(), Source.objects.count()) == ([2, 0, 1, 1], 0, 0)
    assert saved == [preview.params["files"][0]["stored"]]
    assert counts(confirm(world, preview).result) == [2, 0, 1, 1]
    assert default_storage.exists(Image.objects.get().storage_name)
    assert counts(send(world, "sources", archive.getvalue(), "s.zip", dry_run=True).result) == [0, 0, 3, 1]


def test_a_full_disk_fails_the_job_and_is_not_blamed_on_a_row(world, monkeypatch):
    def full(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(configuration, "save_row", full)
    job = send(world, "glossary", "locale,english,native\nIN,a,b\n")
    assert (job.state, "space" in job.error) == ("failed", True)


def test_a_takedown_erases_a_preview_of_the_passage(world):
    preview = send(world, "sources", f'locale,passage\nIN,"{PASSAGE}"\n', dry_run=True)
    item = world.submitted(source=world.source(passage=PASSAGE))
    assert PASSAGE[:20] in str(preview.result)
    take_down(world.admin, world.project, "passage", item.public_id, "A court order.")
    finish_job(Job.objects.get(kind="takedown"))
    preview.refresh_from_db()
    assert (PASSAGE[:20] in str(preview.result), confirm(world, preview).status_code) == (False, 409)


def test_a_preview_of_people_invites_nobody_and_keeps_nothing(world, settings, mailoutbox):
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://dance.example.org"
    table = "username,email,role,country\nnew,new@example.org,analyst,\nother,,juggler,\nnew,,annotator,IN\n"
    before = [model.objects.count() for model in (User, AccessLink, Job, Event)]
    preview = send(world, "people", table, dry_run=True)
    assert [model.objects.count() for model in (User, AccessLink, Job, Event)] == before
    assert (counts(preview), preview["links"], mailoutbox) == ([2, 0, 0, 1], {}, [])
    done = send(world, "people", table)
    assert (done["changes"], list(done["links"]), len(mailoutbox)) == (preview["changes"], ["new"], 1)


def test_the_page_previews_as_text_and_changes_nothing_until_confirmed(world):
    admin, table = world.browser(world.admin), b"locale,english,native\nIN,<b>bell</b>,x\n"
    upload = {"what": "glossary", "uploads": SimpleUploadedFile("a.csv", table)}
    url = admin.post(reverse("import_list", args=["dance"]), upload)["Location"]
    finish_job(Job.objects.get())
    assert ("&lt;b&gt;bell" in admin.get(url).text, world.india.glossary.count()) == (True, 0)
    started = admin.post(url)["Location"]
    finish_job(Job.objects.get(kind="import_list"))
    assert (admin.get(url)["Location"], world.india.glossary.count()) == (started, 1)
    assert re.findall(r"<strong>(\d+)</strong>", admin.get(started).text) == ["1", "0", "0", "0"]


def test_each_list_s_page_offers_its_import(world):
    admin = world.browser(world.admin)
    for what, kind in LIST_KINDS.items():
        assert f"imports/lists/?what={what}" in admin.get(reverse(kind.page, args=["dance"])).text


def test_commands_start_without_the_library():
    script = "import sys, django; django.setup(); import nrityam.urls; print('import_export' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_a_formatted_amount_is_its_number_and_a_damaged_cell_has_a_note(world, tmp_path):
    def dollars(book):
        book.worksheets()[0].write(1, 2, 1234.6, book.add_format({"num_format": '"$"#,##0'}))

    rows = [["activity", "currency", "amount"], [Activity.values[0], "USD"]]
    content = workbook(tmp_path / "list.xlsx", {"Sheet1": rows}, dollars).read_bytes()
    assert imported(world, "rates", content, name="list.xlsx")["notes"] == []
    assert Rate.objects.latest("pk").amount == 123460
    rows = [["english", "native"], ["bell", ("=A9", "#N/A")]]
    content = workbook(tmp_path / "list.xlsx", {"Sheet1": rows}).read_bytes()
    preview = send(world, "glossary", content, "list.xlsx", locale="IN-hi", dry_run=True)
    assert "B2" in preview.result["notes"][0]


def test_a_country_in_two_spellings_is_previewed_once_and_a_far_date_is_its_row_s_fault(world):
    assert counts(imported(world, "countries", "country,language\nTW,zh-Hant\ntw,zh_hant\n")) == [1, 0, 1, 0]
    table = f"activity,amount,currency,starts_at\n{Activity.values[0]},1,USD,9999-12-31T23:59-12:00\n"
    assert counts(imported(world, "rates", table)) == [0, 0, 0, 1]
