import csv
import io
from collections import defaultdict

import krippendorff
import pytest

from annotation.access import enter
from exports.releases.publishing import end_hidden_test
from review.quality.report import QualityReport
from review.quality.samples import Design, draw_sample
from review.reviewing.claims import skip_claim
from review.reviewing.verdicts import record_verdict
from tests.exports.making import built

URL = "/api/projects/dance/tables/verdicts.csv"
DECISIONS = ["approve", "revise", "reject"]


def download(world, user):
    text = world.api(user).get(URL).getvalue().decode("utf-8-sig")
    return text, list(csv.DictReader(io.StringIO(text)))


def test_agreement_can_be_recomputed_from_the_table_and_it_names_nobody(world):
    world.configure(second_review_percent=100)
    for pair in ("aa", "aa", "av", "vv", "ja", "aa", "jj"):
        world.submitted()
        for reviewer, letter in zip((world.validator, world.both), pair, strict=True):
            decision = DECISIONS["avj".index(letter)]
            defects = [] if letter == "a" else ["unclear-options", "wrong-key"]
            claim = world.answered(reviewer, right=letter != "j")
            record_verdict(reviewer, claim, decision, defects=defects, note="Ask dance-both.")
    world.submitted()
    skip_claim(world.validator, world.answered(right=False))
    world.review(reviewer=world.analyst, stage="adjudication")
    text, rows = download(world, world.analyst)
    assert len(rows) == 16 and "dance-" not in text
    assert (rows[-1]["stage"], rows[-1]["pseudonym"]) == ("adjudication", world.analyst.pseudonym)
    assert {row["defects"] for row in rows} == {"", "unclear-options wrong-key"}
    assert {(row["blind_answer"] == "B", row["matched_key"]) for row in rows} == {(True, "1"), (False, "0")}

    validations, rounds = [row for row in rows if row["stage"] == "validation"], defaultdict(list)
    for row in (row for row in validations if row["decision"]):
        rounds[row["item"], row["round"]].append(DECISIONS.index(row["decision"]))
    first, second = zip(*rounds.values(), strict=True)
    agreed = sum(a == b for a, b in rounds.values()) / len(rounds)
    chance = sum(first.count(each) * second.count(each) for each in range(3)) / len(rounds) ** 2
    shown = QualityReport(enter(world.admin, "dance")).overall
    assert shown.kappa.value == pytest.approx((agreed - chance) / (1 - chance))
    assert shown.alpha.value == pytest.approx(
        krippendorff.alpha([first, second], level_of_measurement="nominal")
    )
    blind = [int(row["matched_key"]) for row in validations if row["first_exposure"] == "1"]
    assert (shown.blind.count, shown.blind.n) == (sum(blind), len(blind)) == (11, 15)


def test_it_gives_away_no_key_of_a_hidden_test_or_of_an_open_spot_check(world):
    world.approved()
    release = built(world, withhold_keys=True)
    assert [(row["blind_answer"], row["matched_key"]) for row in download(world, world.admin)[1]] == [
        ("", "1")
    ]
    end_hidden_test(world.admin, release)
    assert download(world, world.analyst)[1][0]["blind_answer"] == "B"
    draw_sample(world.admin, world.project, Design(size=1))
    assert [world.api(user).get(URL).status_code for user in (world.analyst, world.admin)] == [403, 200]
