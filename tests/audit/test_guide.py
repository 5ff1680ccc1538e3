"""docs/auditing.md, from its commands to its corrected release."""

import csv
import io
import json
import re
import shlex
from pathlib import Path

import pytest
from django.core.management import call_command
from rest_framework.test import APIClient

from annotation.models import User
from exports.models import Release

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/auditing.md").read_text()
RELEASE = "/api/projects/demo/releases/v1/"
PAGE = "/p/demo/results/v1/audit/"


def signed_in(username):
    client = APIClient()
    client.force_login(User.objects.get(username=username))
    return client


def review(client, stage):
    """As the guide says to. Returns the question."""
    claim = client.post("/api/projects/demo/claims/", {"stage": stage}, format="json").json()
    shown, url = claim["options_en"], f"/api/claims/{claim['id']}/"
    client.post(f"{url}answer/", {"choice": 0}, format="json")
    verdict = {"decision": "approve", "note": "I guessed."}
    for word, right in (("violin", "Four"), ("gamelan", "Indonesia")):
        if word in claim["question_en"]:
            verdict = {
                "decision": "revise",
                "defects": ["wrong-key"],
                "fix": {"answer_index": shown.index(right)},
            }
    if "brass" in claim["question_en"]:
        fix = {"options_en": [option.replace("Trombone", "Flute") for option in shown]}
        verdict = {"decision": "revise", "defects": ["several-right-options"], "fix": fix}
    reply = client.post(f"{url}verdict/", verdict, format="json")
    assert reply.status_code == 200, reply.content
    return claim["question_en"]


def lines(client, table):
    return [json.loads(line) for line in client.get(f"{RELEASE}audit/{table}.jsonl").getvalue().splitlines()]


@pytest.mark.django_db
def test_the_guide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    for command in "".join(re.findall(r"```sh\n(.*?)```", GUIDE, re.DOTALL)).replace("\\\n", "").splitlines():
        call_command(*shlex.split(command)[1:])
    admin, validator, analyst = map(signed_in, ("demo-admin", "in-validator", "demo-analyst"))
    assert "Open an audit" in admin.get(PAGE).text
    assert admin.post(f"{RELEASE}audit/").status_code == 201

    asked = [review(validator, "audit") for _ in range(5)]
    assert all(word in " ".join(asked[:3]) for word in ("violin", "gamelan", "brass"))
    outcome = admin.get(f"{RELEASE}audit/outcome/").json()
    assert outcome["progress"]["curve"] == [[0, 0], [1, 1], [2, 2], [3, 3], [4, 3], [5, 3]]
    assert outcome["bound"] is None
    assert "3 of 5" in (page := admin.get(PAGE).text) and "At most" not in page
    whole = lines(admin, "tags")[0]
    assert (whole["questions"], whole["low"], whole["high"]) == (12, 3 / 12, 10 / 12)

    assert admin.post(PAGE, {"action": "check", "size": 150}, format="multipart").status_code == 302
    assert analyst.get(f"{RELEASE}audit/report.jsonl").status_code == 403
    assert [analyst.get(PAGE + path).status_code for path in ("", "tags/", "scores/")] == [200, 403, 403]
    assert len({*asked, *(review(analyst, "spot_check") for _ in range(7))}) == 12
    assert re.search("^> (.*)", GUIDE, re.MULTILINE)[1] in analyst.get(PAGE).text

    report = {line["external_id"]: line for line in lines(analyst, "report")}
    assert [name for name, line in report.items() if line["status"] != "sound"] == ["q7", "q9", "q10"]
    assert [report["q7"][name] for name in ("defects", "original_answer", "corrected_answer")] == [
        *(["wrong-key"], "A", "C")
    ]
    assert report["q9"]["corrected_options_en"] == ["Trumpet", "Cello", "Flute", "Oboe"]
    assert report["q9"]["corrected_answer"] is report["q9"]["corrected_question_en"] is None
    table = analyst.get(f"{RELEASE}audit/report.csv").getvalue().decode("utf-8-sig")
    assert [row["corrected_answer"] for row in csv.DictReader(io.StringIO(table))][6] == "C"
    by_tag = [(line["term"], line["low"], line["high"]) for line in lines(analyst, "tags")]
    assert by_tag == [("", 0.25, 0.25), ("music", 0.5, 0.5), ("dance", 0, 0)]
    scores = [
        (
            line["model"],
            line["accuracy_before"],
            line["rank_before"],
            line["accuracy_after"],
            line["rank_after"],
        )
        for line in lines(analyst, "scores")
    ]
    assert sorted(scores) == [
        ("made-up-alpha", 9 / 12, 2, 1, 1),
        ("made-up-beta", 10 / 12, 1, 1, 1),
        ("made-up-gamma", 8 / 12, 3, 10 / 11, 3),
    ]
    assert (
        "2 → 1" in analyst.get(f"{PAGE}scores/").text and "Music" in analyst.get(f"{PAGE}tags/").text.title()
    )

    assert admin.post(PAGE, {"action": "correct", "name": "v1"}, format="multipart").status_code == 400
    assert admin.post(PAGE, {"action": "correct", "name": "v2"}, format="multipart").status_code == 302
    corrected = Release.objects.get(name="v2")
    assert "".join(pin.record["answer"] for pin in corrected.held()) == "ABCDABCDABCB"
    assert "3 were corrected" in corrected.description and "at most 0 of these 12" in corrected.description
    assert admin.get(f"{RELEASE}errata/").json()["count"] == 3
