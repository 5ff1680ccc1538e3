import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from evaluation.models import Prediction
from evaluation.results.public import public_boards, publish_rows
from evaluation.runs.scope import Scope, pinned
from evaluation.runs.starting import create_run
from evaluation.runs.states import recount
from exports.releases.freezing import freeze_release
from exports.releases.publishing import end_hidden_test, publish_release
from tests.evaluation.making import PICTURED, release_url, released, start, work
from tests.exports.making import finish_jobs, imported

pytestmark = pytest.mark.either_database


@pytest.fixture
def release(world):
    return released(
        world, [{}] * 110 + [PICTURED] * 2, pictures=["a.png"], withhold_keys=True, balance_keys=True
    )


def answered(world, release, label, right, blank_from=999):
    """Right on the first `right` questions, and the same wrong option on the others in any release."""
    run = create_run(world.admin, release, label, Scope(["en"]), spec="external:", state="done")
    rows = []
    for pk, position, record in pinned(release):
        wrong = record.english.options.index("Damaru")
        option = None if position >= blank_from else record.answer_index if position < right else wrong
        told = {"option": option, "outcome": "unparsed" if option is None else "answered"}
        asked = {"language": "en", "variant": "plain", "round": 1}
        rows.append(Prediction(run=run, pin_id=pk, correct=option == record.answer_index, **asked, **told))
    Prediction.objects.bulk_create(rows)
    recount(run)
    return run.pk


def test_the_public_reads_only_rounded_totals_of_chosen_rows_and_large_groups(world, release):
    chosen = [answered(world, release, "<b>z", 79), answered(world, release, "a", 40)]
    answered(world, release, "unchosen", 10)
    url, page = release_url(release, "leaderboard/"), f"/releases/{world.project.slug}/v1/"
    assert world.api(world.admin).put(url, {"runs": chosen}, format="json").status_code == 200
    assert Client().get(url).status_code == 401
    finish_jobs(world)
    publish_release(world.admin, release, True)
    boards = Client().get(url).json()
    # 79 of 110 is 71.8%, and 40 is 36.4%. The two image questions are too few.
    assert [(row["model"], row["total"]["accuracy"]) for row in boards["text"]] == [
        ("<b>z", 0.7),
        ("a", 0.35),
    ]
    rounded = {"accuracy": 0.7, "low": 0.6, "high": 0.85, "rounded_to": 0.05}
    assert (boards["text"][0]["total"], boards["image"]) == ({"n": 110, "chance": 0.25, **rounded}, [])
    shown = Client().get(page).content.decode()
    assert "&lt;b&gt;z" in shown and "70.0" in shown and "71.8" not in shown and "unchosen" not in shown
    publish_rows(world.admin, release, chosen[1:])
    assert [row.run.label for row in public_boards(release)["text"]] == ["a"]


def test_no_pair_of_rows_singles_out_a_few_keys(world, release):
    first = answered(world, release, "first", 50)
    near, same = answered(world, release, "near", 59), answered(world, release, "same", 50)
    with pytest.raises(ValidationError, match="differ on only 9 "):
        publish_rows(world.admin, release, [first, near])
    assert not public_boards(release)
    publish_rows(world.admin, release, [first, same, answered(world, release, "far", 60)])
    publish_rows(world.admin, release, [])
    with pytest.raises(ValidationError, match="differ on only 9 "):
        publish_rows(world.admin, release, [near])
    with pytest.raises(ValidationError, match="too few"):
        publish_rows(world.admin, release, [answered(world, release, "one answer", 1, blank_from=1)])
    imported(world, 1)
    later = freeze_release(world.admin, world.project, "v2", withhold_keys=True, balance_keys=True)
    with pytest.raises(ValidationError, match="on v1 differ on only 1 "):
        publish_rows(world.admin, later, [answered(world, later, "first", 50)])
    with pytest.raises(ValidationError, match="not a finished run of this release"):
        publish_rows(world.admin, later, [first])
    release = end_hidden_test(world.admin, release)
    with pytest.raises(ValidationError, match="differ on only 9 "):
        publish_rows(world.admin, release, [near])
    end_hidden_test(world.admin, later)
    publish_rows(world.admin, release, [near])
    assert [rows[0].total["accuracy"] for rows in public_boards(release).values()] == [0.536, 0]


def test_a_key_that_outweighs_the_others_is_not_hidden_among_them(world, release):
    first = answered(world, release, "first", 50, blank_from=101)
    # Nine blanks are filled, and one changed answer counts for two options.
    with pytest.raises(ValidationError, match="differ on only 10 "):
        publish_rows(world.admin, release, [first, answered(world, release, "heavy", 51)])


def test_a_shortcut_that_finds_most_keys_is_not_told_to_the_public(world, release):
    longest, first = (
        work(start(world, release, f"baseline:{name}", languages=["en"])) for name in ("longest", "first")
    )
    with pytest.raises(ValidationError, match="most of the withheld keys"):
        publish_rows(world.admin, release, [longest.pk])
    publish_rows(world.admin, release, [first.pk])
    assert public_boards(release)["text"][0].total["accuracy"] == 0.25


def test_answers_that_cancel_out_do_not_pad_a_group(world):
    world.configure(option_count=2)
    pair = {"options": ["डमरू", "घुँघरू"], "options_en": ["Damaru", "Ghungroo"]}
    release = released(world, [pair] * 101, withhold_keys=True)
    run = answered(world, release, "one key", 101)
    # Each option once earns one mark whatever the key, which leaves only the first question to count.
    rows = list(Prediction.objects.order_by("pk"))[1:]
    for row in rows:
        row.pk, row.language, row.option, row.correct = None, "hi", 1 - row.option, False
    Prediction.objects.bulk_create(rows)
    with pytest.raises(ValidationError, match="too few"):
        publish_rows(world.admin, release, [run])
