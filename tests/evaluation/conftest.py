import json

import pytest
from django.core.management import call_command

from tests.evaluation.making import released
from tests.evaluation.server import ModelServer


@pytest.fixture
def model_server(monkeypatch):
    """A developer's real keys and addresses stay out of the tests."""
    for vendor in ("OPENAI", "ANTHROPIC"):
        monkeypatch.delenv(f"{vendor}_API_KEY", raising=False)
        monkeypatch.delenv(f"{vendor}_BASE_URL", raising=False)
    with ModelServer() as server:
        yield server


@pytest.fixture
def evaluate(world, model_server, tmp_path):
    """In this process, on a release of four questions."""
    released(world)

    def call(*flags, model="openai:m", output="out"):
        given = [
            "--project",
            "dance",
            "--release",
            "v1",
            "--model",
            model,
            "--output",
            str(tmp_path / output),
        ]
        call_command("evaluate", *given, "--base-url", model_server.base_url(model), *flags)
        return json.loads((tmp_path / output / "results.json").read_text())

    return call
