"""The real command line and server, in a data directory and a database of their own."""

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
from filelock import FileLock

MODULE = (sys.executable, "-m", "nrityam")
# Straight to our own server, whatever proxy the machine is set to use.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def administer(statement):
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as connection:
        connection.execute(statement)


def forget_demos():
    folder = Path(os.environ["TEST_DEMOS"])
    for record in folder.glob("*.json"):
        if database := json.loads(record.read_text())[1]:
            administer(f"DROP DATABASE {database}")
    shutil.rmtree(folder)


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return value


class Installation:
    def __init__(self, folder, command=MODULE):
        self.folder = folder
        self.command = list(command)
        self.env = {**os.environ, "NRITYAM_DATA_DIR": str(folder)}
        self.env.pop("DJANGO_SETTINGS_MODULE", None)
        self.database = None
        self.server = None
        self.log = folder.parent / f"{folder.name}.log"

    def __enter__(self):
        if url := os.environ.get("DATABASE_URL"):
            self.database = f"nrityam_{secrets.token_hex(6)}"
            administer(f"CREATE DATABASE {self.database}")
            self.env["DATABASE_URL"] = urlsplit(url)._replace(path=f"/{self.database}").geturl()
        if url := os.environ.get("REDIS_URL"):
            # Each test process gets a queue of its own.
            number = 1 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
            self.env["REDIS_URL"] = urlsplit(url)._replace(path=f"/{number}").geturl()
        return self

    def __exit__(self, *exception):
        self.stop()
        if self.database:
            administer(f"DROP DATABASE {self.database} WITH (FORCE)")

    def run(self, *arguments, expect=0):
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, cwd=self.folder.parent, capture_output=True, text=True)
        assert done.returncode == expect, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, *arguments, expect=0):
        return json.loads(self.run(*arguments, "--json", expect=expect).stdout)

    def demo(self, *flags):
        """In tests, a new installation with no settings of its own gets a copy of a demo made once."""
        if "TEST_DEMOS" in os.environ and self._is_plain():
            users = self._copy_demo(Path(os.environ["TEST_DEMOS"], f"demo{''.join(flags)}"), flags)
        else:
            users = self.json("demo", *flags)["users"]
        self.logins = {login["username"]: login for login in users}
        return self.logins

    def _is_plain(self):
        changed = {name for name, _value in self.env.items() - os.environ.items()}
        settings = {name for name in changed if name.startswith(("NRITYAM_S3", "NRITYAM_SECRET"))}
        same_server = bool(self.database) == ("DATABASE_URL" in self.env) == ("DATABASE_URL" in os.environ)
        return self.command == list(MODULE) and same_server and not settings and not self.folder.exists()

    def _copy_demo(self, original, flags):
        record = original.with_suffix(".json")
        with FileLock(original.with_suffix(".lock")):
            if not record.exists():
                first = Installation(original).__enter__()
                record.write_text(json.dumps([first.json("demo", *flags)["users"], first.database]))
        users, database = json.loads(record.read_text())
        shutil.copytree(original, self.folder)
        if database:
            administer(f"DROP DATABASE {self.database}")
            administer(f"CREATE DATABASE {self.database} TEMPLATE {database}")
        return users

    def serve(self, *flags):
        """Start the server, and return what it printed."""
        with self.log.open("w") as log:
            command = [*self.command, "serve", "--port", "0", *flags]
            self.server = subprocess.Popen(
                command, env=self.env, cwd=self.folder.parent, stdout=log, stderr=log
            )

        def address():
            assert self.server.poll() is None, self.log.read_text()
            return re.search(r"running at (\S+)/ ", self.log.read_text())

        self.url = wait_for(address)[1]
        return self.log.read_text()

    def worker_pid(self):
        found = subprocess.run(["pgrep", "-P", str(self.server.pid)], capture_output=True, text=True)
        return int(found.stdout.split()[0]) if found.stdout else None

    def stop(self, how=signal.SIGTERM):
        if self.server:
            self.server.send_signal(how)
            self.server.wait(30)
            self.server = None

    def fetch(self, path, user=None, body=None, method=None, files=None):
        """The status and the bytes. `files` is a list of (field, path)."""
        headers = {"Authorization": f"Token {self.logins[user]['token']}"} if user else {}
        data = None
        if files:
            headers["Content-Type"], data = _multipart(body or {}, files)
        elif body is not None:
            headers["Content-Type"], data = "application/json", json.dumps(body).encode()
        try:
            with OPENER.open(urllib.request.Request(self.url + path, data, headers, method=method)) as reply:
                return reply.status, reply.read()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read()

    def call(self, user, path, body=None, **options):
        """A call to the API that must succeed."""
        status, content = self.fetch(f"/api/{path}", user, body, **options)
        assert status < 300, content
        return json.loads(content) if content else None


def _multipart(fields, files):
    boundary = secrets.token_hex(16)
    parts = [(f'name="{name}"', str(value).encode()) for name, value in fields.items()]
    parts += [(f'name="{name}"; filename="{path.name}"', path.read_bytes()) for name, path in files]
    lines = [
        f"--{boundary}\r\nContent-Disposition: form-data; {head}\r\n\r\n".encode() + content
        for head, content in parts
    ]
    return f"multipart/form-data; boundary={boundary}", b"\r\n".join([*lines, f"--{boundary}--\r\n".encode()])
