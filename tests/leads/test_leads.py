import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.urls import reverse

from annotation import access
from annotation.models import AccessLink, Item, Reveal
from annotation.people import accounts, team
from annotation.projects import configuration
from review.onboarding.recording import record_eligibility
from review.pay import adjustments
from review.quality.gold import make_gold
from tests.translating import translation
from tests.world import PASSAGE


def text_of(world, user, route, *args, **query):
    response = world.browser(user).get(reverse(route, args=[world.slug, *args]), query)
    assert response.status_code == 200, route
    return b"".join(response.streaming_content).decode() if response.streaming else response.text


def readable(world, user):
    return set(access.items(access.get_member(user, world.slug)))


@pytest.mark.either_database
def test_a_lead_sees_nothing_of_a_country_in_which_they_only_write(world, lead):
    world.person("lead", ["annotator"], world.egypt)
    world.approved()
    abroad = world.submitted(world.admin, world.egypt)
    world.review(reviewer=world.foreigner)
    world.save(configuration.GLOSSARY, locale=world.egypt, english="drum", native="طبل")
    world.save(configuration.GLOSSARY, locale=world.india, english="drum", native="ढोल")
    pages = [
        "progress",
        "balance",
        "people_progress",
        "quality",
        "quality_people",
        "people",
        "glossary",
        "items",
    ]
    pages += ["api_quality", "api_members", "api_output", "api_weeks", "api_balance", "api_items"]
    tables = ["progress", "balance", "weeks", "output", "members"]
    for route, *args in [*((each,) for each in pages), *(("team_table", each, "csv") for each in tables)]:
        foreign = ["foreigner", abroad.public_id, "طبل", *([] if route == "items" else ["EG-ar"])]
        assert any(mark in text_of(world, world.admin, route, *args) for mark in foreign), route
        assert not [mark for mark in foreign if mark in text_of(world, lead, route, *args)], route
    for route, key in (("country", "EG-ar"), ("person", world.foreigner.pk)):
        assert world.browser(lead).get(reverse(route, args=[world.slug, key])).status_code == 404
    assert (
        world.api(lead).get(reverse("api_quality", args=[world.slug])).data["overall"]["first_pass"]["n"] == 1
    )


@pytest.mark.either_database
def test_a_lead_is_shown_no_pay_and_no_eligibility_of_others(world, lead):
    criterion = world.save(configuration.CRITERIA, text="Has a diploma")
    trainee = world.trainee()
    record_eligibility(trainee, world.project, trainee, {criterion.pk: False})
    bonus = {"activity": "bonus", "amount": 7731, "currency": "USD", "reason": "Thanks", "key": "once"}
    adjustments.adjust(world.admin, world.project, trainee, **bonus)
    secrets = ["77.31", "7731", "Has a diploma", "0 of 1 met", "every criterion"]
    for route, *args in [
        *((name, trainee.pk) for name in ("person", "api_person_onboarding")),
        *((name,) for name in ("pay", "ledger", "api_ledger", "api_earnings", "home", "api_inbox")),
        ("team_table", "earnings", "csv"),
    ]:
        assert any(each in text_of(world, world.admin, route, *args) for each in secrets), route
        assert not [each for each in secrets if each in text_of(world, lead, route, *args)], route
    with pytest.raises(PermissionDenied):
        record_eligibility(lead, world.project, trainee, {criterion.pk: True})


def test_a_lead_grants_only_local_roles_and_never_to_themselves(world, lead):
    def add(username="new", role="validator", locale=world.india):
        return team.add_member(lead, world.project, username=username, role=role, locale=locale)

    for beyond in (
        {"role": "lead"},
        {"role": "rater"},
        {"role": "admin", "locale": None},
        {"locale": world.egypt},
    ):
        with pytest.raises(PermissionDenied):
            add(**beyond)
    for user in (lead, world.admin, world.foreigner):
        with pytest.raises(ValidationError, match="taken"):
            add(user.username)
    assert add(world.annotator.username)[1] == ""
    added, secret = add()
    assert accounts.open_link(secret).user == added.user
    assert team.set_member_status(lead, added, "suspended").status == "suspended"


def test_a_lead_cannot_suspend_the_role_that_keeps_a_lead_blind(world, lead, blind_lead):
    for actor in (lead, blind_lead):
        with pytest.raises(PermissionDenied):
            team.set_member_status(actor, blind_lead.memberships.get(role="validator"), "suspended")
    with pytest.raises(PermissionDenied):
        team.set_member_status(lead, world.foreigner.memberships.first(), "suspended")


def test_a_lead_makes_links_only_to_unused_accounts_of_their_own_countries(world, lead):
    world.submitted()
    accounts.use_link(accounts.issue_link(world.both), "a long enough phrase")
    wider = world.person("analyst", ["validator"], world.india)
    for user in (world.annotator, world.both, wider, world.foreigner, lead):
        with pytest.raises(PermissionDenied):
            team.issue_password_link(lead, user.memberships.last())
    secret = team.issue_password_link(lead, world.validator.memberships.get())
    world.person("validator", ["annotator"], world.india)
    assert accounts.is_live_link(world.validator, secret)
    world.person("validator", ["admin"])
    assert not AccessLink.objects.filter(user=world.validator).exists()


def test_a_lead_keeps_the_glossary_and_sources_of_their_countries(world, lead):
    def save(locale, row=None):
        values = {"locale": locale, "english": "bell", "native": "घंटी"}
        return configuration.save_row(lead, world.project, configuration.GLOSSARY, values, row)

    own = save(world.india)
    foreign = world.save(configuration.GLOSSARY, locale=world.egypt, english="drum", native="طبل")
    for locale, row in ((world.egypt, None), (world.egypt, own), (world.india, foreign)):
        with pytest.raises(PermissionDenied):
            save(locale, row)
    with pytest.raises(PermissionDenied):
        configuration.delete_row(lead, world.project, configuration.GLOSSARY, foreign)
    page = reverse("source", args=[world.source().public_id])
    assert world.browser(lead).post(page, {"action": "accept"})["Location"] == page
    adding = reverse("api_sources", args=[world.slug])
    statuses = [
        world.api(lead).post(adding, {"locale": code, "passage": "A"}).status_code
        for code in ("IN-hi", "EG-ar")
    ]
    assert statuses == [201, 403]


def test_a_lead_reads_their_items_but_no_gold_and_it_counts_as_seeing_the_key(world, lead):
    gold = world.approved()
    make_gold(world.admin, gold)
    item = world.submitted()
    assert readable(world, lead) == {item}
    world.browser(lead).get(reverse("item", args=[item.public_id]))
    assert Reveal.objects.filter(user=lead, item=item).exists()


def test_a_lead_who_validates_is_shown_no_item_and_no_passage_before_answering(world, lead, blind_lead):
    source = world.source()
    items = [world.approved(source=source), world.submitted(source=source)]
    marks = [PASSAGE, "Ghungroo", "Kathak dancers", *(item.public_id for item in items)]
    for route, query in [
        *((name, {"q": "Ghungroo"}) for name in ("items", "api_items")),
        *((name, {"measure": "blind"}) for name in ("quality_items", "api_quality_items")),
        ("items", {"reviewer": world.validator.username}),
        ("api_sources", {}),
        ("progress", {}),
    ]:
        marks = [each for each in marks if each != query.get("q")]
        assert any(each in text_of(world, lead, route, **query) for each in marks), route
        assert not [each for each in marks if each in text_of(world, blind_lead, route, **query)], route
    assert world.answered(blind_lead).first_exposure


def test_a_lead_who_validates_learns_no_open_verdict_and_no_gold_from_the_figures(world, lead, blind_lead):
    def figures(user):
        return world.api(user).get(reverse("api_quality", args=[world.slug])).data["overall"]

    make_gold(world.admin, world.approved())
    world.configure(quorum=2)
    world.submitted()
    before = figures(blind_lead)
    world.review("revise")
    assert figures(blind_lead) == before != figures(world.admin)
    world.configure(gold_percent=50)
    while not world.review(reviewer=blind_lead).copy_of_id:
        world.submitted()
    assert [figures(user)["gold"]["n"] for user in (lead, blind_lead)] == [1, 0]


def test_a_lead_who_validates_is_shown_no_count_of_true_statements(world, lead, blind_lead):
    world.submitted(format="true_false")
    for route, *args in (("country", "IN-hi"), ("balance",)):
        pages = (text_of(world, user, route, *args) for user in (lead, blind_lead))
        assert ["True and false statements" in page for page in pages] == [True, False]


def test_blindness_in_one_country_hides_the_same_questions_in_the_country_led(world, lead):
    source = world.source()
    shared, same_passage, local = (
        world.approved(source=source),
        world.approved(source=source),
        world.approved(),
    )
    translation(world, shared, world.egypt, "in_review", world.foreigner)
    assert readable(world, lead) == {shared, same_passage, local}
    world.person("lead", ["validator"], world.egypt)
    assert readable(world, lead) == {local}
    assert not access.sources(access.get_member(lead, world.slug)).exists()
    world.person("lead", ["rater"])
    assert not readable(world, lead) and Item.objects.count() == 4


def test_a_leads_home_lists_what_is_stuck_in_their_countries(world, lead):
    world.submitted(world.foreigner, world.egypt)
    world.draft()
    team.set_member_status(lead, world.annotator.memberships.get(), "suspended")
    sections = world.api(lead).get(reverse("api_inbox", args=[world.slug])).data["sections"]
    assert {entry["locale"] for section in sections for entry in section["entries"]} == {"IN-hi"}
    assert "Hand them on" in text_of(world, lead, "home")
    page = reverse("person", args=[world.slug, world.annotator.pk])
    world.browser(lead).post(page, {"action": "heir", "to": world.both.pk})
    assert world.both.items.count() == 1


def test_a_lead_is_sent_only_to_people_whom_they_can_open_and_help(world, lead, blind_lead):
    gone = world.person("gone", ["admin"])
    world.draft(gone)
    world.draft(world.admin)
    world.draft()
    team.set_member_status(world.admin, gone.memberships.get(), "suspended")
    for reader in (lead, blind_lead):
        pages = text_of(world, reader, "home") + text_of(world, reader, "country", "IN-hi")
        linked = [
            user
            for user in (gone, world.admin, world.annotator, world.validator)
            if reverse("person", args=[world.slug, user.pk]) in pages
        ]
        assert linked == [world.annotator, world.validator]
    sections = world.api(lead).get(reverse("api_inbox", args=[world.slug])).data["sections"]
    [invited] = (each["entries"] for each in sections if each["kind"] == "invitation")
    assert [each["user"] for each in invited] == ["dance-both", "dance-validator"]
