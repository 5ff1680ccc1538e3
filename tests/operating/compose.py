"""docker-compose.yml as Compose itself reads it, and its services as local processes."""

import json
import secrets
import subprocess
import sys

from tests import needs
from tests.installation import Installation
from tests.operating.facts import ROOT
from tests.operating.s3_server import free_ports

REQUIRED = {
    "NRITYAM_URL": "https://benchmark.example.org",
    "NRITYAM_SECRET_KEY": secrets.token_hex(32),
    "POSTGRES_PASSWORD": secrets.token_hex(16),
}


def compose_config(folder, variables, *flags):
    """It needs no engine, so it is pointed at none. `folder` stands in for the checkout, and holds .env."""
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    env = {"HOME": str(folder), "DOCKER_HOST": f"unix://{folder}/none.sock"}
    files = ("--file", ROOT / "docker-compose.yml", "--project-directory", folder)
    command = [needs.program("docker-compose"), *files, *flags, "config", "--format", "json"]
    return subprocess.run(command, env=env, capture_output=True, text=True)


def services(folder, variables, *flags):
    done = compose_config(folder, variables, *flags)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


class Container(Installation):
    """A service's own command and variables, with a data directory that no other process has."""

    def __init__(self, folder, service):
        super().__init__(folder)
        self.service, (self.port,) = service, free_ports(1)
        self.url = f"http://127.0.0.1:{self.port}"
        self.env |= service["environment"]

    def local(self, words):
        program = {"nrityam": self.command, "python": [sys.executable]}[words[0]]
        return [
            *program,
            *(w.replace("0.0.0.0", "127.0.0.1").replace("8000", str(self.port)) for w in words[1:]),
        ]

    def start(self):
        with self.log.open("w") as log:
            command = self.local(self.service["command"])
            self.server = subprocess.Popen(
                command, env=self.env, cwd=self.folder.parent, stdout=log, stderr=log
            )
        return self

    def is_healthy(self):
        kind, *words = self.service["healthcheck"]["test"]
        assert kind == "CMD"
        done = subprocess.run(self.local(words), env=self.env, cwd=self.folder.parent, capture_output=True)
        return done.returncode == 0
