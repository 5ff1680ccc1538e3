from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.urls import reverse
from django.utils import timezone

from annotation import access
from annotation.items.drafts import save_draft
from annotation.items.priority import set_priority
from annotation.items.sending import submit_item
from annotation.items.translation import take_translation
from annotation.models import Item, Notice
from annotation.people import team
from annotation.people.offboarding import reassign_drafts
from annotation.sources.collecting import decide_relevance
from annotation.sources.corrections import correct_source
from review.assignments.giving import cancel_assignment, give_assignment, move_due_date, review_assignments
from review.assignments.next_step import next_step
from review.assignments.standing import Standing
from review.models import Assignment
from review.reviewing.claims import skip_claim


def today(days=0):
    return timezone.now().date() + timedelta(days=days)


def give(world, actor=None, **asked):
    return give_assignment(
        actor or world.admin, world.project, **{"locale": world.india, "due": today(), **asked}
    )


def left(assignment):
    return Standing(Assignment.objects.get(pk=assignment.pk)).left


def mend(world, item):
    submit_item(world.annotator, save_draft(world.annotator, item, {"explanation_en": "They are bells."}))


def told(kind):
    return sorted(Notice.objects.filter(kind=kind).values_list("user__username", flat=True))


def test_only_new_items_that_fit_count_and_a_returned_one_counts_when_it_is_back(world, lead):
    world.approved()
    early_draft = world.draft()
    own = give(world, lead, user=world.annotator, count=2, tags={"question_type": "Rule"})
    shared = give(world, lead, count=5, format="choice", modality="text")
    assert give(world, lead, count=5, format="choice", modality="text") == shared
    submit_item(world.annotator, early_draft)
    world.submitted(question_type="history")
    world.submitted(world.both)
    world.submitted(format="true_false")
    world.submitted(world.trainee())
    world.submitted(world.foreigner, world.egypt)
    assert (left(own), left(shared)) == (0, 2)
    review_assignments()
    returned = world.review("revise")
    assert (left(own), left(shared)) == (1, 3)
    mend(world, returned)
    assert left(own) == 0
    assert told("assigned") == ["dance-annotator", "dance-annotator", "dance-both"]


def test_a_source_is_done_once_written_from_in_any_version_or_set_aside(world, lead):
    corrected, useless, untouched = (world.source(passage=f"Passage {n}") for n in range(3))
    world.submitted(source=corrected)
    assignment = give(world, lead, sources=[each.public_id for each in (corrected, useless, untouched)])
    assert left(assignment) == 3
    world.submitted(source=correct_source(lead, corrected, passage="A better passage"))
    decide_relevance(world.annotator, useless, relevant=False, reason="About food")
    assert list(Standing(assignment).sources_left()) == [untouched]


def test_assigned_items_come_first_and_their_validator_is_shown_only_a_count(world, lead):
    world.configure(quorum=2)
    _older, chosen, draft = world.submitted(), world.submitted(), world.draft()
    ids = [chosen.public_id, draft.public_id]
    own, shared = give(world, lead, user=world.validator, items=ids), give(world, lead, items=ids)
    assert (own.count, shared.count) == (1, 2)
    for route, *args in (("home",), ("assignment", own.pk), ("api_assignment", shared.pk), ("notices",)):
        shown = world.browser(world.validator).get(reverse(route, args=[world.slug, *args]))
        assert shown.status_code == 200 and chosen.public_id not in shown.text and "Kathak" not in shown.text
    assert chosen.public_id in world.browser(lead).get(Standing(own).url).text
    assert world.review() == chosen
    assert (left(own), left(shared)) == (0, 2)
    assert not world.review(reviewer=world.both).priority
    assert left(shared) == 1


def test_neither_a_skip_nor_an_import_of_finished_work_does_an_assignment(world, lead):
    writing = give(world, lead, count=2, tags={"dance": "Gaudiya Nritya"})
    imported, _written = (world.approved(dance="gaudiya nritya") for _each in range(2))
    Item.objects.filter(pk=imported.pk).update(imported_as_approved=True)
    asked = {"user": world.validator, "items": [world.submitted().public_id]}
    reviewing = give(world, lead, **asked)
    skip_claim(world.validator, world.claim())
    assert (left(writing), left(reviewing)) == (1, 1)
    assert not next_step(access.get_member(world.validator, world.slug), Standing(reviewing))
    with pytest.raises(ValidationError, match="None of these waits"):
        give(world, lead, **asked)
    world.review(reviewer=world.both)
    assert left(reviewing) == 0


@pytest.mark.either_database
def test_an_assigned_draft_that_is_handed_on_is_left_until_it_is_sent(world, lead):
    draft = world.draft()
    assignment = give(world, lead, user=world.annotator, items=[draft.public_id])
    team.set_member_status(lead, world.annotator.memberships.get(), "suspended")
    reassign_drafts(lead, world.project, world.annotator, world.both)
    assert left(assignment) == 1
    submit_item(world.both, Item.objects.get(pk=draft.pk))
    assert left(assignment) == 0


def test_what_cannot_be_done_or_seen_cannot_be_assigned(world, lead, blind_lead):
    item, source = world.submitted(), world.source()
    for actor, asked, field in [
        (lead, {"count": 1, "due": today(-1)}, "due"),
        (lead, {"count": 0}, "count"),
        (lead, {"count": 1, "user": world.validator}, "user"),
        (lead, {"count": 1, "user": world.foreigner}, "user"),
        (lead, {"count": 1, "format": "long_answer"}, "format"),
        (lead, {"count": 1, "tags": {"difficulty": "awful"}}, "difficulty"),
        (lead, {"items": [item.public_id], "user": world.annotator}, "user"),
        (blind_lead, {"items": [item.public_id]}, "items"),
        (blind_lead, {"sources": [source.public_id]}, "sources"),
    ]:
        with pytest.raises(ValidationError) as refusal:
            give(world, actor, **asked)
        assert list(refusal.value.message_dict) == [field]
    foreign = give(world, count=1, locale=world.egypt)
    with pytest.raises(PermissionDenied):
        cancel_assignment(lead, foreign)


def test_an_overdue_assignment_reaches_the_lead_once_even_if_its_person_has_left(world, lead):
    def inbox(user):
        sections = world.api(user).get(reverse("api_inbox", args=[world.slug])).data["sections"]
        return [
            entry["locale"] for each in sections if each["kind"] == "overdue" for entry in each["entries"]
        ]

    done = give(world, lead, count=1)
    world.approved()
    late = give(world, lead, user=world.both, items=[world.submitted().public_id])
    give(world, count=1, locale=world.egypt)
    team.set_member_status(lead, world.both.memberships.get(role="validator"), "suspended")
    Assignment.objects.update(due=today(-1))
    review_assignments()
    review_assignments()
    assert told("overdue") == ["dance-admin", "dance-lead"]
    assert list(Assignment.objects.exclude(ended_at=None)) == [done]
    assert (inbox(lead), inbox(world.admin)) == (["IN-hi"], ["IN-hi", "EG-ar"])
    move_due_date(lead, late, today(3))
    assert not inbox(lead) and not late.overdue_told


def test_a_returned_item_comes_back_ahead_of_priority_and_priority_ahead_of_age(world, lead):
    returned, old, urgent = world.submitted(), world.submitted(), world.submitted()
    foreign = world.submitted(world.foreigner, world.egypt)
    mend(world, world.review("revise"))
    chosen = Item.objects.filter(pk__in=[urgent.pk, foreign.pk])
    assert set_priority(access.get_member(lead, world.slug), chosen, True) == 1
    listing = reverse("api_items", args=[world.slug])
    assert [
        world.api(each).get(listing, {"prioritised": "yes"}).data["count"] for each in (lead, world.admin)
    ] == [1, 1]
    assert [world.review() for _each in range(3)] == [returned, urgent, old]


def test_translators_take_an_item_with_priority_first(world, lead):
    _old, urgent = (world.submitted(question_en="", options_en=[]) for _each in range(2))
    reply = world.api(lead).post(reverse("api_priority", args=[world.slug]), {"items": [urgent.public_id]})
    assert reply.data == {"changed": 1}
    assert take_translation(world.both, world.project.pk) == urgent


def test_only_an_assignments_own_address_names_what_is_left(world):
    waiting = world.submitted().public_id
    given, api = give(world, items=[waiting]), world.api(world.admin)
    (listed,) = api.get(f"/api/projects/{world.slug}/assignments/").json()["results"]
    whole = api.get(f"/api/projects/{world.slug}/assignments/{given.pk}/").json()
    assert whole == listed | {"items_left": [waiting], "sources_left": []} and "items_left" not in listed
