"""Each condition on entering the demo without a password."""

import socket

import pytest
from django.test import Client

from annotation.models import Membership, Project, User
from annotation.people import accounts, second_step
from nrityam import presets
from nrityam.demo.entrance import PARTS, RELAYED
from nrityam.serving.web import is_private


@pytest.fixture
def demo(db, settings):
    settings.DEMO_SIGN_IN = True
    admin = accounts.create_user("demo-admin", is_demo=True, can_create_projects=True)
    project = presets.start_project(admin, slug="demo", name="Demo", is_demo=True)
    analyst = accounts.create_user("demo-analyst", is_demo=True)
    project.memberships.create(user=analyst, role="analyst")
    return project


def entered(role="analyst", **request):
    """Whom the button signs in. It is shown exactly when it works."""
    client = Client()
    shown = f'value="{role}"' in client.get("/login/", **request).text
    client.post("/login/demo/", {"role": role}, **request)
    pk = client.session.get("_auth_user_id")
    assert shown == bool(pk)
    return pk and User.objects.get(pk=pk).username


def test_a_button_enters_as_its_role_and_as_no_other_account(demo):
    assert [entered(role) for role in ("admin", "analyst")] == [PARTS["admin"][0], PARTS["analyst"][0]]
    assert not any(entered(role) for role in ("rater", "demo-admin", "1"))


@pytest.mark.parametrize(
    "change",
    [
        lambda demo, settings: setattr(settings, "DEMO_SIGN_IN", False),
        lambda demo, settings: presets.start_project(User.objects.first(), slug="real", name="Real"),
        lambda demo, settings: Project.objects.update(is_demo=False),
        lambda demo, settings: User.objects.update(is_demo=False),
        lambda demo, settings: User.objects.update(is_active=False),
        lambda demo, settings: demo.memberships.update(status=Membership.Status.SUSPENDED),
    ],
    ids=["no --demo", "another project", "a real project", "a real account", "erased", "suspended"],
)
def test_the_buttons_stop_at_once(demo, settings, change):
    assert entered()
    change(demo, settings)
    assert not entered()


def test_a_request_from_elsewhere_or_through_a_proxy_is_refused(demo):
    assert entered(REMOTE_ADDR="::1")
    assert not entered(REMOTE_ADDR="192.0.2.1")
    assert not any(entered(headers={header: "127.0.0.1"}) for header in RELAYED)


def test_another_site_cannot_press_a_button(demo):
    client = Client(enforce_csrf_checks=True)
    form = {"role": "admin", "csrfmiddlewaretoken": client.get("/login/").cookies["csrftoken"].value}
    assert client.get("/login/demo/", form).status_code == 405
    assert client.post("/login/demo/", {"role": "admin"}).status_code == 403
    assert client.post("/login/demo/", form, headers={"Origin": "http://example.org"}).status_code == 403
    assert client.post("/login/demo/", form, headers={"Host": "example.org"}).status_code == 400
    assert "_auth_user_id" not in client.session
    assert client.post("/login/demo/", form).url == "/"


def test_a_two_step_code_is_still_asked(demo, client, monkeypatch):
    monkeypatch.setattr(second_step, "is_on", lambda user: True)
    assert client.post("/login/demo/", {"role": "admin"}).url == "/login/code/"
    assert "_auth_user_id" not in client.session


@pytest.mark.parametrize(
    ("host", "url", "proxies", "private"),
    [
        ("127.0.0.1", "", 0, True),
        ("0.0.0.0", "", 0, False),
        ("127.0.0.1", "http://dance.example.org", 0, False),
        ("127.0.0.1", "", 1, False),
    ],
)
def test_only_a_loopback_server_with_no_address_or_proxy_is_private(settings, host, url, proxies, private):
    settings.PUBLIC_URL, settings.PROXIES = url, proxies
    with socket.socket() as bound:
        bound.bind((host, 0))
        assert is_private(bound) == private
