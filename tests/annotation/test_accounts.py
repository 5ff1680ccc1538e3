"""A role goes to the person who was meant, and a password link stays theirs."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from annotation.importing.lists import start_list
from annotation.people import accounts, team

TAKEN = "An account with another name or email has this username"


@pytest.fixture
def dancer(world):
    details = {"name": "Kathak Dancer", "email": "kathak@example.org", "locale": world.india}
    return team.add_member(world.admin, world.project, username="dancer", role="annotator", **details)[0]


def roles(membership):
    return sorted(membership.user.memberships.values_list("role", flat=True))


def imported(world, row):
    table = SimpleUploadedFile("people.csv", f"username,name,email,role\n{row}\n".encode())
    return start_list(world.admin, world.project, "people", [table], world.india)


@pytest.mark.parametrize(
    ("name", "email"),
    [("Other Dancer", "other@example.org"), ("Other Dancer", ""), ("Kathak Dancer", "other@example.org")],
)
def test_another_person_with_the_same_username_is_refused_by_every_route(world, dancer, name, email):
    for role in ("admin", "annotator"):
        outcome = imported(world, f"Dancer,{name},{email},{role}")
        assert (outcome.added, outcome.unchanged, TAKEN in outcome.problems[0]) == (0, 0, True)
    fields = {"username": "dancer", "name": name, "email": email, "role": "admin"}
    for reply in (
        world.browser(world.admin).post("/p/dance/people/", fields),
        world.api(world.admin).post("/api/projects/dance/members/", fields),
    ):
        assert (reply.status_code, TAKEN in reply.text) == (400, True)
    assert roles(dancer) == ["annotator"]


def test_the_same_person_gets_another_role(world, dancer):
    assert imported(world, "dancer,kathak  dancer,Kathak@example.org,validator").added == 1
    assert imported(world, "dancer,,,rater").added == 1
    assert imported(world, "dancer,Kathak Dancer,,annotator").unchanged == 1
    assert roles(dancer) == ["annotator", "rater", "validator"]


def test_using_a_password_link_revokes_that_persons_tokens_alone(world, dancer):
    theirs, another = (accounts.create_token(user, "script")[1] for user in (dancer.user, world.admin))
    accounts.use_link(team.issue_password_link(world.admin, dancer), "ankle bells at dusk")
    assert (accounts.token_owner(theirs), accounts.token_owner(another)) == (None, world.admin)


def shown_secret(reply):
    return re.search(r"/welcome/([\w-]+)/", reply.text)[1]


def test_reloading_the_page_of_a_link_shows_the_same_link_until_it_is_used(world, dancer):
    admin = world.browser(world.admin)
    for path, fields in (
        (reverse("password_link", args=["dance", dancer.pk]), {}),
        ("/p/dance/people/", {"username": "newcomer", "role": "rater"}),
    ):
        made = admin.post(path, fields, follow=True)
        ((page, _status),) = made.redirect_chain
        assert shown_secret(admin.get(page)) == shown_secret(made)
        accounts.use_link(shown_secret(made), "ankle bells at dusk")
        assert admin.get(page).status_code == 302


def test_reloading_an_import_of_people_shows_its_unused_links_again_to_the_same_admin(world, dancer):
    def preview():
        table = SimpleUploadedFile("people.csv", b"username,role\nfirst,rater\nsecond,rater\n")
        page = admin.post(reverse("import_list", args=["dance"]), {"what": "people", "uploads": table})
        return re.search(r'name="people" value="(.+?)"', page.text)[1]

    def links(browser, people):
        page = browser.post(reverse("import_people", args=["dance"]), {"people": people})
        return re.findall(r"/welcome/([\w-]+)/", page.text)

    admin = world.browser(world.admin)
    seed, other = preview(), preview()
    first, second = links(admin, seed)
    assert links(admin, seed) == [first, second]
    assert links(admin, other) == links(world.browser(world.person("deputy", ["admin"])), seed) == []
    assert accounts.use_link(first, "ankle bells at dusk").username == "first"
    assert links(admin, seed) == [second]


def test_the_next_admin_at_the_same_browser_is_not_shown_the_link(world, dancer):
    browser = Client()
    browser.force_login(world.admin)
    page = browser.post(reverse("password_link", args=["dance", dancer.pk]))["Location"]
    browser.force_login(world.person("deputy", ["admin"]))
    assert browser.get(page).status_code == 302
