"""What the settings take from environment variables and the data directory."""

import functools
import os
import re
import secrets
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from annotation.core.atomic_write import write_whole

SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}


def data_dir() -> Path:
    chosen = os.environ.get("NRITYAM_DATA_DIR")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("nrityam", False)


@functools.cache
def secret_key() -> str:
    if given := os.environ.get("NRITYAM_SECRET_KEY"):
        return given
    path = data_dir() / "secret-key"
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    # Web and worker start together, and must end up with the same key.
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            write_whole(path, [secrets.token_urlsafe(50).encode()], private=True)
    return path.read_text()


def database() -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL")
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": data_dir() / "nrityam.sqlite3",
            "OPTIONS": {
                # Without IMMEDIATE, a reader that starts to write fails at once instead of waiting.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                # Reading through a map spares large counts a system call for every page.
                "init_command": f"PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA mmap_size={2**28}",
            },
        }
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://. Unset it to use SQLite.")
    try:
        config: dict[str, Any] = environ.Env.db_url_config(url)
    except ValueError as error:
        raise ImproperlyConfigured("DATABASE_URL is not like postgres://USER:PASSWORD@HOST/NAME.") from error
    config.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
    config["OPTIONS"].setdefault("application_name", "nrityam")
    # Django reads a form's choices through one, across transactions, which a pooler such as PgBouncer breaks.
    config["DISABLE_SERVER_SIDE_CURSORS"] = True
    return config


def redis_url() -> str:
    url = os.environ.get("REDIS_URL", "")
    if url and not url.startswith(("redis://", "rediss://")):
        raise ImproperlyConfigured("REDIS_URL must start with redis:// or rediss://.")
    return url


def public_url() -> str:
    url = os.environ.get("NRITYAM_URL", "").rstrip("/")
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path):
        raise ImproperlyConfigured("NRITYAM_URL must be like https://benchmark.example.org, with no path.")
    return url


def mail() -> dict[str, Any]:
    """The SMTP server. With none, nothing is ever sent."""
    url = os.environ.get("NRITYAM_EMAIL_URL", "")
    if not url:
        return {}
    wrong = "NRITYAM_EMAIL_URL must be like smtp+tls://USER:PASSWORD@HOST:587, or start with smtp+ssl:// or smtp://."
    try:
        parts = urlsplit(url)
        port = parts.port or SMTP_PORTS.get(parts.scheme)
    except ValueError as error:
        raise ImproperlyConfigured(wrong) from error
    if parts.scheme not in SMTP_PORTS or not parts.hostname:
        raise ImproperlyConfigured(wrong)
    if not public_url():
        raise ImproperlyConfigured("NRITYAM_EMAIL_URL needs NRITYAM_URL too, for the links in the emails.")
    return {
        "scheme": parts.scheme,
        "host": parts.hostname,
        "port": port,
        "user": unquote(parts.username or ""),
        "password": unquote(parts.password or ""),
        "sender": os.environ.get("NRITYAM_EMAIL_FROM") or f"nrityam@{urlsplit(public_url()).hostname}",
    }


def media_storage() -> dict[str, Any]:
    if not (url := os.environ.get("NRITYAM_S3_URL")):
        return {"BACKEND": "nrityam.storage.disk.DurableStorage"}
    options = {**_bucket(url), "region": os.environ.get("NRITYAM_S3_REGION") or "us-east-1"}
    for option, variable in (
        ("access_key", "NRITYAM_S3_ACCESS_KEY"),
        ("secret_key", "NRITYAM_S3_SECRET_KEY"),
    ):
        options[option] = os.environ.get(variable, "")
        if not options[option]:
            raise ImproperlyConfigured(f"NRITYAM_S3_URL needs {variable} too. No other credentials are used.")
    if os.environ.get("DATABASE_URL") and not os.environ.get("NRITYAM_SECRET_KEY"):
        raise ImproperlyConfigured(
            "With DATABASE_URL and NRITYAM_S3_URL, set NRITYAM_SECRET_KEY too, or each machine would make "
            "its own. An existing installation has its key in the file secret-key of its data directory."
        )
    if not find_spec("boto3"):
        raise ImproperlyConfigured('NRITYAM_S3_URL needs the extra "s3": pip install ".[s3]"')
    return {"BACKEND": "nrityam.storage.bucket.OwnBucketStorage", "OPTIONS": options}


def _bucket(url: str) -> dict[str, str]:
    host = r"(?:[A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9A-Fa-f:]+\])(?::[0-9]{1,5})?"
    found = re.fullmatch(rf"(https?://{host})/(\w[\w.-]*)((?:/\w[\w.-]*)*)/?", url, re.ASCII)
    if not found:
        raise ImproperlyConfigured(
            "NRITYAM_S3_URL must be like https://HOST/BUCKET or https://HOST/BUCKET/FOLDER, with no keys."
        )
    endpoint, bucket, folder = found.groups()
    return {"endpoint": endpoint, "bucket": bucket, "prefix": f"{folder}/".lstrip("/")}
