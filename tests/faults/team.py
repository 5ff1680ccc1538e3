"""People at work over HTTP. They note what they were told, and later hold the server to it."""

import hashlib
import io
import itertools
import json
import time
import zipfile
from collections import Counter

from tests.installation import wait_for
from tests.world import question

ADMIN, AUTHOR, VALIDATOR = "demo-admin", "in-annotator-1", "in-validator"
PROJECT = "projects/demo"
# An import commits 500 rows at a time.
ROWS, FIRST_CHUNK = 520, 500
# The first release has 20 questions, and each is asked in two languages.
QUESTIONS = 40


def until(condition):
    """Slower than `wait_for`, since each look is a request that takes time from the work."""
    return wait_for(lambda: condition() or time.sleep(0.15), 180)


class Team:
    def __init__(self, stack, model_server):
        self.stack, self.model_server, self.numbers = stack, model_server, itertools.count(1)
        self.written, self.approved, self.imports, self.releases, self.runs = [], [], {}, {}, []
        model = ("--model", "openai:m", "--base-url", model_server.base_url("openai"), "--concurrency", "2")
        stack.run("endpoints", "add", "m", *model)
        self.finished(self.confirm(self.upload(QUESTIONS // 2, state="approved"), QUESTIONS // 2))
        self.finished(self.freeze("first"))

    def admin(self, path, body=None):
        return self.stack.call(ADMIN, path, body)

    def listed(self, path):
        page = self.admin(f"{PROJECT}/{path}?page_size=200")
        assert not page["next"]
        return page["results"]

    def finished(self, job):
        return until(lambda: (now := self.admin(f"jobs/{job['id']}/"))["finished_at"] and now)

    def write(self, **changes):
        item = self.stack.call(AUTHOR, f"{PROJECT}/items/", question(next(self.numbers), **changes))
        self.stack.call(AUTHOR, f"items/{item['id']}/submit/", {})
        self.written.append(item["id"])

    def answer(self):
        claim = self.stack.call(VALIDATOR, f"{PROJECT}/claims/", {})
        choice = claim["options_en"].index("Ghungroo")
        self.stack.call(VALIDATOR, f"claims/{claim['id']}/answer/", {"choice": choice})
        return claim

    def approve(self, claim):
        verdict = self.stack.call(VALIDATOR, f"claims/{claim['id']}/verdict/", {"decision": "approve"})
        assert verdict["state"] == "approved"
        self.approved.append(claim["item"])

    def review(self, **changes):
        self.write(**changes)
        self.approve(self.answer())

    def table(self, rows):
        path = self.stack.folder.parent / "rows.jsonl"
        lines = (json.dumps(question(next(self.numbers), country="IN")) for _ in range(rows))
        path.write_text("\n".join(lines))
        return [("files", path)]

    def upload(self, rows=ROWS, **choices):
        batch = self.stack.call(ADMIN, f"{PROJECT}/imports/", files=self.table(rows))
        if choices:
            self.stack.call(ADMIN, f"imports/{batch['id']}/", choices, method="PATCH")
        return batch

    def confirm(self, batch, rows=ROWS):
        job = self.admin(f"imports/{batch['id']}/confirm/", {})["job"]
        self.imports[batch["id"]] = rows
        return job

    def freeze(self, name=None):
        name = name or f"v{next(self.numbers)}"
        release = self.admin(f"{PROJECT}/releases/", {"name": name, "withhold_keys": True})
        self.releases[name] = release["sha256"]
        return release["job"]

    def evaluate(self):
        [run] = self.admin(f"{PROJECT}/releases/first/runs/", {"models": ["m"]})["runs"]
        self.runs.append(run["id"])
        return run

    def check(self):
        """Once every job has ended, there is what they were told: no less, and no more."""
        until(lambda: all(job["finished_at"] for job in self.listed("jobs/")))
        assert not [job for job in self.listed("jobs/") if job["error"] and not job["retried_as"]]
        assert self.stack.json("verify")["ok"]
        self._check_items()
        self._check_releases()
        runs = {run["id"]: (run["state"], run["done"]) for run in self.listed("releases/first/runs/")}
        assert runs == dict.fromkeys(self.runs, ("done", QUESTIONS))
        for run in self.runs:
            lines = self.stack.fetch(f"/api/runs/{run}/predictions.jsonl", ADMIN)[1].splitlines()
            assert len(lines) == len({json.loads(line)["prompt"] for line in lines}) == QUESTIONS

    def _check_items(self):
        for batch, rows in self.imports.items():
            assert self.admin(f"imports/{batch}/")["job"]["result"] == {
                "created": rows,
                "skipped": 0,
                "errors": 0,
            }
        count = self.admin(f"{PROJECT}/items/?page_size=1")["count"]
        assert count == len(self.written) + sum(self.imports.values())
        assert all(self.admin(f"items/{item}/")["state"] == "approved" for item in self.approved)
        paid = Counter((entry["item"], entry["user"]) for entry in self.listed("ledger/"))
        assert paid == dict.fromkeys(itertools.product(self.approved, (AUTHOR, VALIDATOR)), 1)

    def _check_releases(self):
        assert {each["name"]: each["sha256"] for each in self.listed("releases/")} == self.releases
        for name, sha256 in self.releases.items():
            content = self.stack.fetch(f"/api/{PROJECT}/releases/{name}/files/full/", ADMIN)[1]
            items = zipfile.ZipFile(io.BytesIO(content)).read(f"demo-{name}/items.jsonl")
            assert hashlib.sha256(items).hexdigest() == sha256
