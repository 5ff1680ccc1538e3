"""Locales of one country, and languages with no country."""

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation import access
from annotation.importing import lists
from annotation.items.drafts import create_item
from annotation.jobs.running import finish_job
from annotation.projects import configuration
from annotation.projects.terms import Vocabulary
from annotation.sources.collecting import add_source
from tests.translating import member
from tests.world import PASSAGE, picture, question


def test_locales_of_one_country_share_their_sources(world):
    source = world.source(image=picture(), licence="CC0-1.0", credit="A test")
    tamil = world.add_locale("IN", "ta")
    writer = member(world, tamil, "annotator")
    browser = world.browser(writer)
    assert source.public_id in browser.get(reverse("sources", args=[world.slug])).text
    assert browser.get(reverse("image", args=[source.image.sha256, "small"])).status_code == 200
    editor = browser.post(reverse("source", args=[source.public_id]), {"action": "accept"}, follow=True)
    assert editor.context["item"].locale == tamil and editor.context["item"].source == source
    body = {"question_en": "Which dance is this?", "source_id": source.public_id}
    reply = world.api(writer).post(reverse("api_items", args=[world.slug]), body, format="json")
    assert (reply.status_code, reply.json()["language"]) == (201, "ta")
    assert not access.sources(access.get_member(world.foreigner, world.slug)).exists()
    with pytest.raises(ValidationError, match="another country"):
        create_item(world.admin, world.egypt, {"source": source})


def test_languages_without_a_country_share_nothing(world):
    french, swahili = world.add_locale("", "fr"), world.add_locale("", "sw")
    source = add_source(world.admin, french, kind="other", passage=PASSAGE, image=picture())
    create_item(world.admin, french, question(dance="Bourrée", source=source))
    writer = member(world, swahili, "annotator")
    assert not access.sources(access.get_member(writer, world.slug)).exists()
    assert world.browser(writer).get(reverse("image", args=[source.image.sha256, "small"])).status_code == 404
    assert Vocabulary(world.project.pk).offered("dance", swahili.pk) == []


def test_locales_of_one_country_share_their_terms(world):
    world.draft(dance="Kathak")
    tamil, vocabulary = world.add_locale("IN", "ta"), Vocabulary(world.project.pk)
    assert [term.code for term in vocabulary.offered("dance", tamil.pk)] == ["Kathak"]
    assert vocabulary.offered("dance", world.egypt.pk) == []


def test_a_language_alone_is_a_locale_by_page_api_and_file(world):
    api, browser = world.api(world.admin), world.browser(world.admin)
    reply = api.post(reverse("api_locales", args=[world.slug]), {"language": "fr"}, format="json")
    assert (reply.status_code, reply.json()["locale"]) == (201, "fr")
    browser.post(
        reverse("locales", args=[world.slug]), {"language": "sw", "text_target": 0, "image_target": 0}
    )
    file = SimpleUploadedFile("countries.csv", b"locale,text items wanted\npt-BR,1\nfr,2\nin-ta,3\n")
    finish_job(lists.start_list(world.admin, world.project, "countries", [file], None, dry_run=False))
    targets = {each.code: each.text_target for each in world.project.locales.exclude(text_target=40)}
    assert targets == {"fr": 2, "sw": 0, "pt-BR": 1, "IN-ta": 3}
    with pytest.raises(ValidationError):
        world.save(configuration.LOCALES, language="fr")
    editor = browser.get(reverse("write", args=[world.slug]), {"locale": "fr"}, follow=True)
    assert str(editor.context["item"].locale) == "French"
    assert browser.get(reverse("country", args=[world.slug, "pt-BR"])).status_code == 200
    item = api.post(
        reverse("api_items", args=[world.slug]), {"locale": "fr", "question": "Qui ?"}, format="json"
    )
    assert (item.json()["country"], item.json()["language"]) == (None, "fr")
