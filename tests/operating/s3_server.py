"""A real S3 server, SeaweedFS, on loopback."""

import json
import secrets
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress

from django.core.files.base import ContentFile

from nrityam.storage.bucket import BucketStorage
from tests import needs
from tests.installation import wait_for

KEYS = {"access_key": "tests", "secret_key": secrets.token_hex(16)}
BUCKET = "media"


def free_ports(count):
    with ExitStack() as held:
        return [
            held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)
        ]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def storage(endpoint, **changes):
    return BucketStorage(
        **{"endpoint": endpoint, "bucket": BUCKET, "prefix": "", "region": "us-east-1", **KEYS, **changes}
    )


def variables(endpoint, folder):
    return {
        "NRITYAM_S3_URL": f"{endpoint}/{BUCKET}/{folder}",
        "NRITYAM_S3_ACCESS_KEY": KEYS["access_key"],
        "NRITYAM_S3_SECRET_KEY": KEYS["secret_key"],
    }


@contextmanager
def running(folder):
    """Yields its address, once it takes writes."""
    credentials = [{"accessKey": KEYS["access_key"], "secretKey": KEYS["secret_key"]}]
    identity = {"name": "tests", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    options = dict(zip(names, free_ports(len(names)), strict=True)) | {
        "dir": ".",
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "master.telemetry": "false",
        "master.peers": "none",
        "master.volumeSizeLimitMB": 64,
        "volume.max": 30,
        "volume.minFreeSpace": "10MiB",
        "filer.localSocket": "filer.sock",
        "s3": "true",
        "s3.config": "s3.json",
        "s3.localSocket": "s3.sock",
        "s3.port.iceberg": 0,
    }
    command = [
        needs.program("weed"),
        "-logtostderr",
        "server",
        *(f"-{name}={value}" for name, value in options.items()),
    ]
    endpoint, log = f"http://127.0.0.1:{options['s3.port']}", folder / "log"
    env = {"HOME": str(folder)}
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)
    try:
        wait_for(lambda: server.poll() is not None or listens(options["s3.port"]))
        assert server.poll() is None, log.read_text()
        wait_for(lambda: _takes_writes(storage(endpoint)))
        yield endpoint
    finally:
        server.kill()
        server.wait()


def _takes_writes(media):
    from botocore.exceptions import ClientError

    with suppress(ClientError):
        media.client.create_bucket(Bucket=BUCKET)
    with suppress(OSError):
        return media.save("ready", ContentFile(b"x" * 4096))
