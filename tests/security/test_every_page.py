"""One tour of the product, with markup in all its text and every connection recorded instead of made."""

import io
import re
import socket
import zipfile
from types import SimpleNamespace
from urllib.parse import urlsplit
from xml.etree import ElementTree

import pytest
from django.core import mail as django_mail
from django.core.files.storage import default_storage
from django.test import override_settings
from django.urls import reverse
from django.utils.module_loading import import_string
from markdown_it import MarkdownIt

from annotation.activity import mail
from annotation.items.history import add_comment
from annotation.jobs.chores import CHORES
from annotation.models import User
from evaluation.baseline.samples import draw_baseline
from exports.errata.entries import report_erratum
from review.quality.sensitivity import flag_item
from tests.evaluation.making import evaluated, release_url, released
from tests.evaluation.server import ModelServer, says
from tests.exports.making import built, finish_jobs, imported, sourced
from tests.matrix import routes_exports
from tests.matrix.scene import LOGGED_OUT, Scene
from tests.matrix.test_routes import ROUTES, undone
from tests.security.connections import connections_recorded
from tests.security.marking import MARK, Page, mark_everything
from tests.world import PromptWorld

FIELD = r'<(?:input|select|textarea)[^>]* name="([^"]+)"'
pytestmark = [pytest.mark.either_database, pytest.mark.django_db]


def filled(server, address):
    """The matrix's scene with more in it. Sources and a picture name `address`, which nothing may fetch."""
    scene = Scene()
    routes_exports.release("v1")(scene)
    scene.draft(source=scene.source(passage="Of bells.", url=address), dance=MARK)
    rows = [
        {"dance": MARK, "question_en": f"{MARK} ({n})", "source": sourced(n, url=address)} for n in (1, 2)
    ]
    scene.scored = released(scene, rows, "scored")
    evaluated(scene, scene.scored, server, respond=lambda request: says(f"A. {MARK}"))
    draw_baseline(scene.admin, scene.scored, size=1)
    report_erratum(
        scene.admin, scene.scored, scene.scored.held()[0].item.public_id, ["unclear-options"], MARK
    )
    scene.returned = scene.submitted(source=scene.pictured)
    scene.review("revise", scene.both, defects=["wrong-key"], note=MARK)
    add_comment(scene.annotator, scene.item, MARK)
    flag_item(scene.analyst, scene.returned, MARK)
    imported(scene, [{"image": f"{address}a.png", "source": sourced(3)}])
    scene.prompts = PromptWorld()
    scene.prompt, scene.sent_prompt = scene.prompts.draft(), scene.prompts.submitted()
    return scene


def visits(scene):
    """(route's name, reply) for every page, which is also sent markup in all its fields."""
    urls = [(route, reverse(route.name, args=route.arguments(scene))) for route in ROUTES]
    finish_jobs(scene)
    mark_everything()
    clients = {who: scene.browser(user) for who, user in scene.people.items()}
    for route, url in urls:
        if "GET" not in route.methods or (url.startswith("/api/") and route.name != "api_docs"):
            continue
        people = [who for who in ("admin", "author", *sorted(route.allowed)) if who in route.allowed]
        people = list(dict.fromkeys(who for who in people if who != LOGGED_OUT))
        for who in people[:2]:
            yield route.name, (reply := clients[who].get(url))
        if is_page(reply) and (names := set(re.findall(FIELD, reply.text)) - {"csrfmiddlewaretoken"}):
            send = clients[who].post if "POST" in route.methods else clients[who].get
            with undone():
                yield route.name, send(url, dict.fromkeys(names, MARK), follow=True)
    for who in ("author", "analyst"):
        yield "item", clients[who].get(reverse("item", args=[scene.returned.public_id]))
    yield (
        "claim",
        clients["validator"].post(reverse("claim", args=[scene.held.pk]), {"choice": 0}, follow=True),
    )


def prompt_visits(scene):
    author, validator = map(scene.browser, (scene.prompts.annotator, scene.prompts.validator))
    yield "editor", author.get(reverse("editor", args=["manners", scene.prompt.public_id]))
    yield "item", author.get(reverse("item", args=[scene.sent_prompt.public_id]))
    yield "items", author.get(reverse("items", args=["manners"]))
    yield "claim", validator.post(reverse("validation", args=["manners"]), follow=True)


def is_page(reply):
    return not reply.streaming and reply.get("Content-Type", "").startswith("text/html")


def files(scene):
    client, found = scene.api(scene.admin), {}
    for name in ("table.tex", "leaderboard.tex", "heat.svg", "bars.svg"):
        reply = client.get(release_url(scene.scored, f"results/files/{name}"), {"by": "dance"})
        found[name] = reply.getvalue().decode()
    release = built(scene, "marked", description=MARK, licence=MARK)
    with default_storage.open(release.archives["full"]["stored"]) as file:
        archive = zipfile.ZipFile(io.BytesIO(file.read()))
    return found | {n: archive.read(n).decode() for n in archive.namelist() if n.endswith((".md", ".svg"))}


def do_chores():
    User.objects.update(email="someone@example.org", daily_email=True)
    for chore in CHORES:
        (import_string(chore) if isinstance(chore, str) else chore)()


def emails(scene):
    django_mail.outbox = []
    scene.project.refresh_from_db()
    with override_settings(SENDS_MAIL=True):
        mail.send_links(scene.project, {scene.rater.username: "secret"})
        mail.send_daily_emails()
    return list(django_mail.outbox)


@pytest.fixture(scope="module")
def tour(django_db_setup, django_db_blocker):
    with (
        django_db_blocker.unblock(),
        undone(),
        pytest.MonkeyPatch.context() as patch,
        ModelServer() as server,
        socket.create_server(("127.0.0.1", 0)) as unused,
    ):
        patch.delenv("OPENAI_API_KEY", raising=False)
        with connections_recorded(server.server_port) as attempts:
            scene = filled(server, f"http://127.0.0.1:{unused.getsockname()[1]}/")
            replies = [*visits(scene), *prompt_visits(scene)]
            made = files(scene)
            do_chores()
        pages = [(name, reply, Page(reply.text)) for name, reply in replies if is_page(reply)]
        return SimpleNamespace(
            replies=replies, pages=pages, files=made, emails=emails(scene), attempts=attempts
        )


def test_markup_stays_text_on_every_page(tour):
    assert {name: page.faults for name, _reply, page in tour.pages if page.faults} == {}
    # The frame shows the project's and the person's name, so only more than that is the page's own text.
    assert len({name for name, _reply, page in tour.pages if page.text.count(MARK) > 3}) > 40


def test_the_page_reader_sees_what_it_should():
    assert len(Page(f'<p title="{MARK}"><a href=" JavaScript:x"></a><script>x</script>').faults) == 4


def test_every_reply_forbids_inline_and_foreign_content(tour):
    for name, reply in tour.replies:
        policy = reply["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "unsafe" not in policy and "http" not in policy, name
        assert reply["X-Content-Type-Options"] == "nosniff", name


def test_markup_stays_text_in_figures(tour):
    figures = {name: text for name, text in tour.files.items() if name.endswith(".svg")}
    assert len(figures) > 2 and "x-attr" in figures["heat.svg"]
    for name, text in figures.items():
        for element in ElementTree.fromstring(text).iter():
            assert "x-tag" not in element.tag and "x-attr" not in element.attrib, name


def test_markup_stays_text_in_latex(tour):
    for name in ("table.tex", "leaderboard.tex"):
        assert r"\textbackslash{}input\{x\} \$x\$" in tour.files[name]
        assert "\\input" not in tour.files[name]


def test_markup_stays_text_in_the_dataset_card_and_datasheet(tour):
    documents = [text for name, text in tour.files.items() if name.endswith(".md")]
    # As the least careful reader would show them: raw HTML and any link allowed.
    reader = MarkdownIt("commonmark", {"html": True}).enable("table")
    reader.validateLink = lambda url: True
    pages = [Page(reader.render(re.sub(r"(?s)\A---\n.*?\n---\n", "", text))) for text in documents]
    assert sum(MARK in page.text for page in pages) >= 2
    assert not any(page.faults for page in pages)


def test_emails_are_plain_text(tour):
    assert len(tour.emails) >= 2
    for email in tour.emails:
        assert email.message().get_content_type() == "text/plain" and MARK in email.body


def test_nothing_is_contacted_that_the_operator_did_not_set_up(tour):
    assert tour.attempts == []
    loads = {address for _name, _reply, page in tour.pages for address in page.loads}
    assert loads and [address for address in loads if urlsplit(address).netloc] == []


def test_an_attempt_would_be_recorded_and_not_made():
    with socket.create_server(("127.0.0.1", 0)) as ours, connections_recorded() as attempts:
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(ours.getsockname())
        assert attempts == [ours.getsockname()]
