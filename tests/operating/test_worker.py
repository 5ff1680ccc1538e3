import sys
from types import SimpleNamespace

import pytest

from nrityam.serving import worker


@pytest.mark.parametrize("held_a_model", [True, False])
def test_a_worker_is_replaced_only_when_it_has_held_a_local_model_and_is_idle(monkeypatch, held_a_model):
    now, left = SimpleNamespace(second=0, jobs=[1]), []
    monkeypatch.setattr(worker, "time", SimpleNamespace(monotonic=lambda: now.second))
    monkeypatch.setattr(worker, "sys", SimpleNamespace(modules={"torch": sys} if held_a_model else {}))
    monkeypatch.setattr(worker, "jobs_under_way", lambda: now.jobs)
    monkeypatch.setattr(worker, "run_chores", lambda: None)
    monkeypatch.setattr(worker, "leave", lambda: left.append(now.second))
    replacement = worker.Replacement()
    for now.second, now.jobs in [(100, [1]), (110, []), (140, [])]:
        replacement.leave_if_due()
    assert left == ([140] if held_a_model else [])
