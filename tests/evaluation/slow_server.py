"""For benchmarks: a server in a process of its own, like a real one, that shares no interpreter with us."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from string import ascii_uppercase


@dataclass
class SlowServer:
    """`times`, when each request arrived, and `most_at_once` are known once it has stopped."""

    port: int
    times: list[float] = field(default_factory=list)
    most_at_once: int = 0

    def base_url(self, spec: str) -> str:
        return f"http://127.0.0.1:{self.port}{'/v1' if spec.startswith('openai') else ''}"


@contextmanager
def slow_server(seconds: float) -> Iterator[SlowServer]:
    command = [sys.executable, "-m", __name__, str(seconds)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        server = SlowServer(int(process.stdout.readline()))
        yield server
        server.times, server.most_at_once = json.loads(process.communicate()[0])


def _serve(seconds: float) -> None:
    from tests.evaluation.server import ModelServer, says

    logprobs = {letter: -0.5 - rank for rank, letter in enumerate(ascii_uppercase[:20])}
    with ModelServer() as server:
        server.respond = lambda request: says("A", logprobs=logprobs, delay=seconds)
        print(server.server_port, flush=True)
        sys.stdin.read()
    print(json.dumps([[request.time for request in server.requests], server.most_at_once]))


if __name__ == "__main__":
    _serve(float(sys.argv[1]))
