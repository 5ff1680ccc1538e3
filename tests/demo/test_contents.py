"""The demo as the real command makes it, and as the real server shows it."""

import json
import urllib.request
from collections import Counter
from datetime import date, timedelta

import pytest

from annotation.core.answer_formats import FORMATS
from evaluation.providers.specs import BASELINES
from tests.installation import OPENER, wait_for

ADMIN = "demo-admin"


def has_buttons(installation, **headers):
    with OPENER.open(urllib.request.Request(f"{installation.url}/login/", headers=headers)) as reply:
        return b"/login/demo/" in reply.read()


@pytest.mark.either_database
def test_the_demo_is_made_once_and_shows_weeks_of_sound_work(installation, tmp_path):
    def read(path):
        return installation.call(ADMIN, f"projects/demo/{path}")

    logins = installation.demo()
    roles = Counter(login["role"] for login in logins.values())
    assert roles == {"annotator": 24, "validator": 12, "admin": 1, "analyst": 1, "rater": 1, "lead": 1}
    assert installation.json("demo")["users"] == list(logins.values())
    assert logins[ADMIN]["password"] in installation.serve("--demo")
    assert has_buttons(installation)
    assert not has_buttons(installation, **{"X-Forwarded-For": "127.0.0.1"})

    slowest, *others = locales = read("progress/")["locales"]
    assert all(any(row["states"][state] for row in locales) for state in slowest["states"])
    assert (slowest["locale"], slowest["causes"][0]["code"]) == ("ET-am", "no_validator")
    assert max(date.fromisoformat(row["finish"]) for row in others) < date.today() + timedelta(weeks=8)
    inbox = {each["kind"]: each["entries"] for each in read("inbox/")["sections"]}
    assert inbox["overdue"][0]["message"].startswith("Write 6 questions: 1 of 6 is left")
    # By chance, both analysts may have seen India's translated question.
    assert {entry["locale"] for entry in inbox["unstaffed"]} - {"IN-hi"} == {"ET-am"}
    assert sorted(each["status"] for each in read("samples/")["results"]) == ["open", "passed"]
    quality = read("quality/")["overall"]
    assert quality["seconds"]["low"] > 30 and quality["kappa"]["value"] > 0.5

    release = "releases/sample/"
    wait_for(lambda: all(run["state"] == "done" for run in read(f"{release}runs/")["results"]))
    names = {run["label"] for run in read(f"{release}runs/")["results"]}
    assert {name for name in names if not name.startswith("Made-up")} == set(BASELINES)
    _status, report = installation.fetch(f"/api/projects/demo/{release}audit/report.jsonl", ADMIN)
    statuses = Counter(json.loads(line)["status"] for line in report.splitlines())
    assert (statuses["defective"], statuses["sound"]) == (1, 4)

    everything = tmp_path / "all.jsonl"
    installation.run("export_items", "--project", "demo", "--state", "all", "--output", everything)
    records = [json.loads(line) for line in everything.read_text().splitlines()]
    assert len({record["country"] for record in records if record["image"]}) == 12
    assert all(read(f"items/?state=approved&answer_format={code}")["count"] for code in FORMATS)
    assert sum("original_id" in record for record in records) == 5
    installation.run("verify")

    installation.stop()
    installation.env["NRITYAM_PROXIES"] = "1"
    installation.serve("--demo", "--no-worker")
    assert not has_buttons(installation)
