"""What the processes write to standard error: lines for a terminal, and otherwise a JSON object a line."""

import json
import logging
import sys
import threading
from datetime import UTC, datetime
from typing import Any

# What a record may carry beside its message. Libraries attach whole requests and task arguments too.
FIELDS = ("job", "kind", "attempt", "error", "status_code")
# They warn of what is normal: a 404, a busy moment, and an in-memory broker with no host name.
CHATTY = ("django.request", "waitress.queue", "kombu.connection")


def configuration() -> dict[str, Any]:
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"safe": {"()": ReadableFormatter if on_terminal else JsonFormatter}},
        "handlers": {"stderr": {"()": Handler, "formatter": "safe"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {name: {"level": "ERROR"} for name in CHATTY},
    }


def log_uncaught() -> None:
    """For a long-running process: Python's own reports would go round the formatter."""

    def report(kind: type[BaseException], error: BaseException | None, _traceback: object) -> None:
        if kind is not SystemExit:
            logging.getLogger("nrityam").critical("Uncaught exception", exc_info=error)

    sys.excepthook = report
    threading.excepthook = lambda thread: report(thread.exc_type, thread.exc_value, None)
    logging.captureWarnings(True)


class Handler(logging.StreamHandler[Any]):
    def handleError(self, record: logging.LogRecord) -> None:
        """Python would print the record's arguments as they are."""
        if not isinstance(sys.exception(), OSError):
            place = {"name": record.name, "levelname": record.levelname}
            self.emit(
                logging.makeLogRecord(place | {"msg": f"Bad log call at {record.pathname}:{record.lineno}"})
            )


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(self.entry(record))

    def entry(self, record: logging.LogRecord) -> dict[str, Any]:
        # Most commands log nothing, and are spared compiling the patterns.
        from nrityam.redacting import redact

        request = getattr(record, "request", None)
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
            **{name: getattr(record, name, None) for name in FIELDS},
            **{name: getattr(request, name, None) for name in ("method", "path")},
            "traceback": self.formatException(record.exc_info) if record.exc_info else None,
        }
        return {
            name: value if isinstance(value, int) else redact(str(value))
            for name, value in fields.items()
            if value is not None
        }


class ReadableFormatter(JsonFormatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = self.entry(record)
        time, level, logger, message = (entry[name] for name in ("time", "level", "logger", "message"))
        facts = "".join(f" {name}={entry[name]}" for name in (*FIELDS, "method") if name in entry)
        lines = [f"{time[:19]}Z {level} {logger}: {message}{facts}", *entry.get("traceback", "").splitlines()]
        # Users' text must not start a line of its own, or steer the terminal.
        return "\n  ".join("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in lines)
