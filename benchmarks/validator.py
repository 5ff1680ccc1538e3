"""Validates one item for each line that it reads, and prints what that cost. Its argument is an API token.

`validation_cost` runs it on two versions of the code, so it imports nothing of the project's.
"""

import json
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import django
from django.db import connection
from django.test import Client


def main() -> None:
    django.setup()
    # The API needs no static files.
    warnings.filterwarnings("ignore", "No directory at")
    api = Client(SERVER_NAME="localhost", headers={"Authorization": f"Token {sys.argv[1]}"})
    costs: dict[str, dict[str, float]] = {}

    def post(step: str, path: str, body: dict[str, Any]) -> Any:
        cost = costs[step] = {"statements": 0}

        def count(execute: Callable[..., Any], *arguments: Any) -> Any:
            cost["statements"] += 1
            return execute(*arguments)

        start = time.process_time()
        with connection.execute_wrapper(count):
            reply = api.post(f"/api/{path}", json.dumps(body), "application/json")
        cost["cpu"] = 1000 * (time.process_time() - start)
        assert reply.status_code == 200, reply.content
        return reply.json()

    for _line in sys.stdin:
        claim = post("claim", "projects/demo/claims/", {})["id"]
        post("answer", f"claims/{claim}/answer/", {"choice": 0})
        post("verdict", f"claims/{claim}/verdict/", {"decision": "approve", "note": "Checked."})
        print(json.dumps(costs), flush=True)


if __name__ == "__main__":
    main()
