"""Opening pages in a language, and finding the English on them."""

import html
import re

from django.apps import apps
from django.db import models
from rest_framework.test import APIClient

from annotation.people import accounts
from tests.world import sign_in

NAMES = "API CSV English NRITYAM US UTC USD XLSX"
UNREAD = re.compile(
    r'(?s)<(script|kbd|footer)\b.*?</\1>|<form [^>]*class="languages".*?</form>|<a\s[^>]*hreflang.*?</a>'
    r'|<p [^>]*lang="en"[^>]*><code>@misc.*?</p>'
)
# Scripts take their messages from data attributes.
SPOKEN = re.compile(
    r' (?:alt|title|placeholder|aria-label|data-label|data-[\w-]+(?=="[A-Z][a-z]+[ .…]))="([^"]*)"'
)


def reader(user):
    """Gives a function that opens an address in a language."""
    client = APIClient()
    if user:
        sign_in(client, user)

    def page(url, language, query=None):
        if user:
            accounts.choose_language(user, language)
        if url.startswith("/welcome/"):
            query = {"language": language}
        reply = client.get(url, query, follow=True, headers={"Accept-Language": language})
        assert reply.status_code == 200, (url, user, language)
        assert f'<html lang="{language.lower()}"' in reply.text or "<html" not in reply.text
        return reply.text

    return page


def words(text):
    return set(re.findall(r"[A-Za-z]{2,}", text))


def english_on(*pages):
    """The Latin words that nobody typed."""
    shown = UNREAD.sub(" ", " ".join(pages))
    found = words(html.unescape(" ".join([re.sub(r"<[^>]*>", " ", shown), *SPOKEN.findall(shown)])))
    found -= words(NAMES)
    typed = (models.CharField, models.TextField, models.JSONField)
    for model in apps.get_models():
        columns = [each.name for each in model._meta.fields if isinstance(each, typed) and not each.choices]
        if found and columns and model.__name__ not in ("Permission", "ContentType"):
            found -= words(str(list(model._default_manager.values_list(*columns))))
    return found
