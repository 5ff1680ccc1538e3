"""A stand-in translator, and items that wait for it. Their text is model-written."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.jobs.running import finish_job
from annotation.machine_drafts.importing import import_drafts
from annotation.models import Item
from evaluation.drafting.asking import Order, start_drafts
from tests.evaluation.making import number, offer
from tests.evaluation.server import says
from tests.translating import WORDS


def words(language, n=None, /, **changes):
    question, options = WORDS[language]
    return {"question": question + (f" ({n})" if n else ""), "options": [*options], **changes}


def translates(request):
    language = request.prompt.partition("(")[2].partition(")")[0]
    return says(json.dumps(words(language, number(request)), ensure_ascii=False))


def hindi_only(world, **changes):
    return world.submitted(**{"question_en": "", "options_en": [], **changes})


def drafted(world, server, respond=translates, **order):
    server.respond = respond
    offer(server, order.setdefault("model", "m"))
    return finish_job(start_drafts(world.admin, world.project, Order(**order)))


def uploaded(world, language, *rows, **options):
    file = SimpleUploadedFile("drafts.jsonl", "\n".join(map(json.dumps, rows)).encode())
    return finish_job(import_drafts(world.admin, world.project, [file], language, **options))


def text(item):
    return Item.objects.get(pk=item.pk).draft.text
