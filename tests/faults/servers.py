"""A PostgreSQL and a Redis of a test's own, on loopback, to stop and start at will."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import redis

from tests import needs
from tests.installation import wait_for


class Server:
    def __init__(self):
        # Not under pytest's folder, which only its owner may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="nrityam-faults-"))
        self.password = secrets.token_hex(8)
        self.process = None
        self.account = {}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        log = self.folder / "log"
        with log.open("a") as file:
            self.process = subprocess.Popen(
                self.command, stdout=file, stderr=file, cwd=self.folder, **self.account
            )

        def ready():
            assert self.process.poll() is None, log.read_text()
            return self.answers()

        wait_for(ready)

    def crash(self):
        self.process.send_signal(self.CRASH)
        self.process.wait(60)


class Postgres(Server):
    # No checkpoint is written, so the next start must recover from the log.
    CRASH = signal.SIGQUIT

    def __init__(self):
        debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/postgres")), reverse=True)
        program = Path(needs.program("postgres", *debian))
        super().__init__()
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            self.account = {"user": "postgres"}
            shutil.chown(self.folder, "postgres")
        options = [
            "-D",
            "data",
            "-U",
            "nrityam",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        ]
        initdb = [program.with_name("initdb"), *options]
        subprocess.run(initdb, cwd=self.folder, check=True, capture_output=True, **self.account)
        self.command = [program, "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.url = f"postgres://nrityam:{self.password}@127.0.0.1:{self.port}/postgres"

    def connect(self):
        return psycopg.connect(self.url, autocommit=True)

    def answers(self):
        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True

    def column(self, query, *values):
        with self.connect() as connection:
            return [row[0] for row in connection.execute(query, values or None)]


class PgBouncer(Server):
    """In front of the server that `url` names. Each transaction gets another connection, if there is one."""

    CRASH = signal.SIGKILL

    def __init__(self, url, pool_size):
        program, behind = needs.program("pgbouncer", "/usr/sbin/pgbouncer"), urlsplit(url)
        super().__init__()
        if os.geteuid() == 0:
            self.account = {"user": "postgres"}
            shutil.chown(self.folder, "postgres")
        lines = [
            "[databases]",
            f"* = host={behind.hostname} port={behind.port} user={behind.username}",
            "[pgbouncer]",
            "listen_addr = 127.0.0.1",
            f"listen_port = {self.port}",
            "unix_socket_dir =",
            "auth_type = any",
            "pool_mode = transaction",
            "server_round_robin = 1",
            f"default_pool_size = {pool_size}",
        ]
        (self.folder / "pgbouncer.ini").write_text("\n".join([*lines, ""]))
        self.command = [program, "pgbouncer.ini"]
        self.url = behind._replace(netloc=f"{behind.username}@127.0.0.1:{self.port}").geturl()

    connect, answers = Postgres.connect, Postgres.answers


class Redis(Server):
    """It saves nothing, so every start is an empty one."""

    CRASH = signal.SIGKILL

    def __init__(self):
        program = needs.program("redis-server")
        super().__init__()
        self.command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.command += ["--requirepass", self.password]
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def ask(self, *command):
        with redis.Redis.from_url(self.url) as client:
            return client.execute_command(*command)

    def answers(self):
        try:
            return self.ask("PING")
        except redis.ConnectionError:
            return False
