"""The processes of a deployment: web, two workers and beat, on PostgreSQL and Redis."""

import json
import os
import resource
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.faults.servers import Postgres, Redis
from tests.installation import Installation, wait_for


def shorten_lease(installation):
    root = str(Path(__file__).resolve().parents[2])
    installation.env["DJANGO_SETTINGS_MODULE"] = "tests.faults.settings"
    installation.env["PYTHONPATH"] = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))


class Stack(Installation):
    def __enter__(self):
        self.workers, self.started, self.earlier_web_logs = [], [], ""
        with ExitStack() as undo:
            self.postgres, self.redis = undo.enter_context(Postgres()), undo.enter_context(Redis())
            undo.callback(self._kill_all)
            self.env = {name: value for name, value in self.env.items() if "OPENAI" not in name}
            self.env |= {"DATABASE_URL": self.postgres.url, "REDIS_URL": self.redis.url}
            shorten_lease(self)
            self.logins = {login["username"]: login for login in self.json("demo", "--empty")["users"]}
            self.beat = self.spawn("beat")
            self.mend()
            self.undo = undo.pop_all()
        return self

    def __exit__(self, *exception):
        self.undo.close()

    def _kill_all(self):
        self.kill(*self.started, *filter(None, [self.server]))

    def spawn(self, *arguments):
        with (self.folder.parent / f"process-{len(self.started)}.log").open("w") as log:
            streams = {"stdout": subprocess.DEVNULL, "stderr": log}
            process = subprocess.Popen([*self.command, *arguments], env=self.env, cwd=self.folder, **streams)
        self.started.append(process)
        return process

    def kill(self, *processes):
        for process in processes:
            process.kill()
        for process in processes:
            process.wait()

    def mend(self):
        """Start whatever is not running, as a container's restart policy would."""
        for server in (self.postgres, self.redis):
            if server.process.poll() is not None:
                server.start()
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        self.workers += [self.spawn("worker", "--queue", "default") for _ in range(2 - len(self.workers))]
        self.mend_web()
        wait_for(lambda: {worker.pid for worker in self.workers} <= self.heard_from())

    def mend_web(self):
        if not self.server or self.server.poll() is not None:
            self.earlier_web_logs += self._web_log() if self.server else ""
            self.serve("--no-worker")

    def heard_from(self):
        return set(self.postgres.column("SELECT pid FROM annotation_heartbeat"))

    def _web_log(self):
        """What follows the greeting, which is standard output."""
        return self.log.read_text().partition("stops it)\n")[2]

    def health(self):
        status, content = self.fetch("/healthz")
        return {"http": status, **json.loads(content)}

    def logs(self):
        others = (log.read_text() for log in sorted(self.folder.parent.glob("process-*.log")))
        return "".join([self.earlier_web_logs, self._web_log(), *others])

    @contextmanager
    def full_disk(self, room):
        """The kernel fails each write that takes a file past `room` bytes, part of the way through."""
        processes = [self.server, *self.workers]
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        for process in processes:
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (room, usual[1]))
        try:
            yield
        finally:
            for process in processes:
                resource.prlimit(process.pid, resource.RLIMIT_FSIZE, usual)
