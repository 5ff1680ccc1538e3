from annotation import access
from annotation.items.drafts import create_item
from annotation.items.records import draft_record
from annotation.items.sending import submit_item
from annotation.models import Item
from review.progress.counts import progress
from tests.world import question, short_answer

API = "/api/projects/dance"


def codes(item):
    return [finding["message_id"] for finding in item.draft.findings]


def test_lists_targets_and_balance_count_each_format(world):
    for key in (0, 0, 0, 1):
        world.submitted(format="true_false", answer_index=key)
    short = world.submitted(format="short_answer")
    world.configure(format_targets={"true_false": 5, "short_answer": 95})
    api = world.api(world.analyst)

    def cells(by):
        (spread,) = api.get(f"{API}/progress/balance/?by={by}&locale=IN-hi").json()["locales"]
        return {cell["term"]: (cell["count"], cell["target"]) for cell in spread["cells"]}

    assert cells("answer_format") == {"choice": (0, None), "true_false": (4, 3), "short_answer": (1, 57)}
    assert cells("true_or_false") == {"true": (3, None), "false": (1, None)}
    listed = api.get(f"{API}/items/?answer_format=short_answer").json()["results"]
    assert [item["id"] for item in listed] == [short.public_id]
    page = world.browser(world.analyst).get("/p/dance/countries/IN-hi/").text
    assert "of 57" in page and "(75%)" in page
    # The fourth statement is spare, so 56 short answers are still to write, and not 55 questions.
    assert progress(access.get_member(world.admin, world.project.pk), [world.india])[0].unwritten == 56


def test_a_repeat_with_other_answers_conflicts_but_tells_a_future_validator_nothing(world):
    world.configure(formats=["short_answer"])
    submit_item(world.annotator, create_item(world.annotator, world.india, short_answer()))
    other = short_answer(accepted=["पायल"], accepted_en=["Anklets"])
    assert codes(create_item(world.admin, world.india, other)) == ["conflicting-key"]
    assert codes(create_item(world.both, world.india, other)) == ["duplicate-item"]


def test_a_passage_that_is_part_of_the_question_tells_questions_apart(world):
    asked = question(question_en="According to the passage, what do the dancers wear?")

    def written(passage):
        return create_item(world.annotator, world.india, asked | {"source": world.source(passage=passage)})

    assert codes(written("They wear bells.")) == ["needs-passage"]
    assert codes(written("They wear masks.")) == ["needs-passage", "other-passage"]
    world.configure(passage_in_question=True)
    assert codes(written("They wear hats.")) == []
    assert codes(written("They wear hats.")) == ["duplicate-item"]
    assert codes(create_item(world.annotator, world.india, asked)) == ["lacks-passage"]


def test_the_editor_takes_fewer_options_within_the_range(world):
    world.configure(fewest_options=2)
    item = world.draft()
    fields = {f"options{end}.{at}": text for end in ("", "_en") for at, text in enumerate(["1", "2", "", ""])}
    reply = world.browser(world.annotator).post(
        f"/p/dance/write/{item.public_id}/", fields | {"version": item.version, "answer_index": "1"}
    )
    item = Item.objects.get()
    assert (reply.status_code, draft_record(item).english.options, codes(item)) == (302, ["1", "2"], [])
