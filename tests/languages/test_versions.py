"""A project's own words in other languages."""

import re

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template.loader import render_to_string

from annotation.activity.announcements import send_announcement
from annotation.core.catalogues import speaking
from annotation.importing import batches
from annotation.models import Term
from annotation.models.versions import fingerprint
from annotation.projects import configuration
from annotation.projects.terms import Vocabulary
from annotation.projects.versions import save_version
from nrityam import presets
from tests.languages import pseudo
from tests.languages.reading import reader

pytestmark = pytest.mark.either_database

CHANGED = "The original has changed"


def write(world, subject, row, field, text, language="hi"):
    texts = {field: (text, fingerprint(getattr(row, field)))}
    save_version(world.admin, world.project, subject, row.pk, language, texts)


def test_guidelines_fall_back_to_the_original_and_say_when_it_has_changed(world):
    configuration.publish_guideline(world.admin, world.project, "Be kind.")
    admin, page = world.browser(world.admin), reader(world.annotator)
    url = f"/p/dance/settings/languages/{pseudo.TAG}/guidelines/{world.project.pk}/"
    seen = admin.get(url).context["form"]["text_of"].value()
    assert admin.post(url, {"text": "**კეთილი**", "text_of": seen}).status_code == 302
    shown = page("/p/dance/guidelines/", pseudo.TAG)
    assert "<strong>კეთილი</strong>" in shown and pseudo.pseudo(CHANGED) not in shown
    assert "კეთილი" not in (other := page("/p/dance/guidelines/", "hi")) and "Be kind." in other

    configuration.publish_guideline(world.admin, world.project, "## Q & <b>A</b>\n\nBe brief.")
    # From a form that was opened before the change.
    admin.post(url, {"text": "**კეთილი**!", "text_of": seen})
    shown = page("/p/dance/guidelines/", pseudo.TAG)
    assert "კეთილი</strong>!" in shown and "Be brief." in shown and pseudo.pseudo(CHANGED) in shown
    listed = admin.get("/p/dance/settings/languages/", {"in": pseudo.TAG}).text
    assert CHANGED in listed and ">Q &amp; &lt;b&gt;A&lt;/b&gt;<" in listed and ">კეთილი!<" in listed

    admin.post(url, {"text": "", "text_of": seen})
    assert "კეთილი" not in page("/p/dance/guidelines/", pseudo.TAG)


def test_a_term_is_shown_and_typed_in_its_version_until_its_original_changes(world):
    axis = world.project.axes.get(code="dance")
    term = world.save(configuration.TERMS, axis=axis, code="chhau", label="Chhau dance")
    write(world, "terms", term, "label", "छऊ")
    # `term` was read before its version was written.
    configuration.save_row(world.admin, world.project, configuration.TERMS, {"help": "Masked."}, term)
    with speaking("hi"):
        vocabulary = Vocabulary(world.project.pk)
        assert (vocabulary.label("dance", "chhau"), vocabulary.resolve("dance", "छऊ")) == ("छऊ", "chhau")
    assert Vocabulary(world.project.pk).resolve("dance", "छऊ") == "chhau"
    world.submitted(dance="chhau")
    for language, shown in (("hi", "छऊ"), ("de", "Chhau dance")):
        assert f"<bdi>{shown}</bdi>" in reader(world.annotator)("/p/dance/items/", language)
    configuration.save_row(world.admin, world.project, configuration.TERMS, {"label": "Purulia"}, term)
    with speaking("hi"):
        assert Term.objects.get(pk=term.pk).worded() == "Purulia"
        assert Vocabulary(world.project.pk).find("dance", "छऊ") is None


def test_an_import_names_tags_and_takes_a_term_in_the_readers_language(world):
    table = SimpleUploadedFile("1.csv", b"question,A,B,C,D,answer,difficulty\nWho?,1,2,3,4,A,easy\n")
    batch = batches.upload_batch(world.annotator, world.project, [table])
    shown = reader(world.annotator)(url := f"/imports/{batch.pk}/", pseudo.TAG)
    assert not re.search(r">\s*(Type|Difficulty)\s*<", shown) and pseudo.pseudo("Easy") in shown
    browser = world.browser(world.annotator)
    fields = {each.name: each.value() or "" for each in browser.get(url).context["form"]}
    browser.post(url, fields | {"s0-question_type": pseudo.pseudo("Rule"), "action": "preview"})
    batch.refresh_from_db()
    assert [each["question_type"] for each in batch.options["defaults"].values()] == ["rule"]


def test_the_presets_words_come_translated_but_for_a_paragraph_that_was_edited(world):
    project = presets.start_project(world.admin, "nrityam", name="Preset", slug="preset")
    first, second = configuration.current_guideline(project.pk).text.split("\n\n")[:2]
    configuration.publish_guideline(world.admin, project, f"{first}\n\n{second} Ask us.")
    shown = reader(world.admin)("/p/preset/guidelines/", pseudo.TAG)
    assert pseudo.pseudo(first.lstrip("# ")) in shown and shown.count("Ask us.") == 2
    with speaking(pseudo.TAG):
        assert Vocabulary(project.pk).label("difficulty", "easy") == pseudo.pseudo("Easy")
        criterion = project.criteria.first()
        assert criterion.worded("text") == pseudo.pseudo(criterion.text)


def test_the_customs_preset_comes_translated_too(world):
    project = presets.start_project(world.admin, "customs", name="Preset", slug="preset")
    assert pseudo.pseudo("Look after yourself") in reader(world.admin)("/p/preset/guidelines/", pseudo.TAG)
    with speaking(pseudo.TAG):
        assert Vocabulary(project.pk).label("category", "gifts") == pseudo.pseudo("Gifts")
        assert all(each.worded("text") == pseudo.pseudo(each.text) for each in project.criteria.all())


def test_the_api_lists_and_writes_versions(world):
    api, url = world.api(world.admin), "/api/projects/dance/versions/de/"
    listed = next(each for each in api.get(url).json()["results"] if each["original"] == "Dance")
    assert (listed["subject"], listed["text"], listed["from_preset"]) == ("axes", "Tanz", True)

    def post(**changes):
        return api.post(url, listed | changes, format="json")

    assert post(text="Tanzform").json() == listed | {"text": "Tanzform", "from_preset": False}
    assert post(original="An older label").json()["stale"]
    assert post(text="").json() == listed
    for wrong in ({"field": "code"}, {"id": 2**30}, {"text": "x" * 161}):
        assert post(**wrong).status_code == 400


def test_an_announcement_is_read_and_mailed_in_each_language(world):
    reading = reader(world.annotator)
    sent = send_announcement(world.admin, world.project, text="Pay is on Friday.")
    write(world, "announcements", sent, "text", "भुगतान <b>शुक्रवार</b> को")
    for url in ("/p/dance/announcements/", f"/p/dance/announcements/{sent.pk}/"):
        assert "भुगतान &lt;b&gt;" in reading(url, "hi") and "भुगतान &lt;b&gt;" not in reading(url, "de")
    sent.refresh_from_db()
    with speaking("hi"):
        assert "भुगतान <b>" in render_to_string("mail/announcement.txt", {"announcement": sent})


@pytest.mark.parametrize("language", ["ar", "en"])
def test_a_lead_writes_only_the_languages_of_their_countries(world, language):
    lead, axis = world.person("lead", ["lead"], world.india), world.project.axes.get(code="dance")
    texts = {"label": ("नृत्य", fingerprint(axis.label))}
    save_version(lead, world.project, "axes", axis.pk, "hi", texts)
    with pytest.raises(PermissionDenied):
        save_version(lead, world.project, "axes", axis.pk, language, texts)
    axis.refresh_from_db()
    assert list(axis.versions) == ["hi"]
