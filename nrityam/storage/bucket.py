"""Media in an S3-compatible bucket. Every failure is an OSError, as it would be on a disk."""

import errno
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from types import SimpleNamespace
from typing import Any

import boto3
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.configprovider import BOTOCORE_DEFAUT_SESSION_VARIABLES
from botocore.exceptions import BotoCoreError, ClientError
from botocore.session import Session
from django.core.files import File
from django.core.files.storage import Storage
from urllib3.exceptions import HTTPError

from nrityam.storage.bucket_owner import OWNER, claim_folder

IN_MEMORY = 2**20
OWNER_CHECK_SECONDS = 10
# "404" is all that the reply to a HEAD can say. A missing bucket is a fault, and not a missing file.
ABSENT = ("NoSuchKey", "404")


class BucketStorage(Storage):
    """An object is there whole, or not at all, before its row is written. A name is never altered."""

    def __init__(
        self, *, endpoint: str, bucket: str, prefix: str, region: str, access_key: str, secret_key: str
    ) -> None:
        self.bucket, self.prefix = bucket, prefix
        self.client = _client(endpoint, region, access_key, secret_key)

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _open(self, name: str, mode: str = "rb") -> File[bytes]:
        """A local copy: a ZIP is read out of order, and a slow download must not hold a thread."""
        copy = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        try:
            with _as_os_errors(name), closing(self.client.get_object(**self._object(name))["Body"]) as stream:
                shutil.copyfileobj(stream, copy, IN_MEMORY)
        except BaseException:
            copy.close()
            raise
        copy.seek(0)
        return File(copy, name)

    def _save(self, name: str, content: File[Any]) -> str:
        content.seek(0)
        # Given the file itself, the library would close it.
        reader = SimpleNamespace(read=content.read)
        with _as_os_errors(name):
            self.client.upload_fileobj(reader, **self._object(name), Config=TransferConfig(use_threads=False))
        return name

    def delete(self, name: str) -> None:
        with _as_os_errors(name):
            self.client.delete_object(**self._object(name))

    def size(self, name: str) -> int:
        with _as_os_errors(name):
            return int(self.client.head_object(**self._object(name))["ContentLength"])

    def exists(self, name: str) -> bool:
        try:
            self.size(name)
        except FileNotFoundError:
            return False
        return True

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        start = self.prefix + (f"{path.rstrip('/')}/" if path else "")
        folders: list[str] = []
        files: list[str] = []
        listing = self.client.get_paginator("list_objects_v2")
        with _as_os_errors(path or self.bucket):
            for page in listing.paginate(Bucket=self.bucket, Prefix=start, Delimiter="/"):
                folders += [entry["Prefix"][len(start) : -1] for entry in page.get("CommonPrefixes", [])]
                files += [entry["Key"][len(start) :] for entry in page.get("Contents", [])]
        # Some consoles mark a folder with an empty object of its own name.
        return folders, [name for name in files if name]

    def _object(self, name: str) -> dict[str, str]:
        return {"Bucket": self.bucket, "Key": self.prefix + name}


class OwnBucketStorage(BucketStorage):
    """Changes nothing in a folder that is another installation's, even one taken over while this runs."""

    next_check = 0.0

    def _save(self, name: str, content: File[Any]) -> str:
        if name != OWNER:
            self._require_ours()
        return super()._save(name, content)

    def delete(self, name: str) -> None:
        self._require_ours()
        super().delete(name)

    def _require_ours(self) -> None:
        if time.monotonic() >= self.next_check:
            claim_folder(self)
            self.next_check = time.monotonic() + OWNER_CHECK_SECONDS


def _client(endpoint: str, region: str, access_key: str, secret_key: str) -> Any:
    # Left alone, botocore reads AWS_* variables and ~/.aws, and these can send it to a metadata service.
    built_in = {name: (None, None, spec[2], None) for name, spec in BOTOCORE_DEFAUT_SESSION_VARIABLES.items()}
    no_files = dict.fromkeys(("config_file", "credentials_file"), (None, None, os.devnull, None))
    config = Config(
        signature_version="s3v4",
        s3={"addressing_style": "path"},
        proxies={},
        connect_timeout=3,
        read_timeout=30,
        retries={"mode": "standard", "total_max_attempts": 3},
        # Not every S3-compatible server knows Amazon's trailing checksums.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )
    return boto3.Session(botocore_session=Session(built_in | no_files)).client(
        "s3",
        endpoint_url=endpoint,
        region_name=region,
        aws_access_key_id=access_key,
        aws_secret_access_key=secret_key,
        config=config,
    )


@contextmanager
def _as_os_errors(name: str) -> Iterator[None]:
    """People see these messages, so they give no address."""
    try:
        yield
    except ClientError as error:
        code = error.response.get("Error", {}).get("Code", "")
        if code in ABSENT:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name) from error
        raise OSError(errno.EIO, f"The media bucket refused the request ({code})", name) from error
    except (BotoCoreError, HTTPError) as error:
        cause = f"The media bucket cannot be reached ({type(error).__name__})"
        raise OSError(errno.EIO, cause, name) from error
