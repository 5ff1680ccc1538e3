import random
import socket
import zipfile
from urllib.parse import urlsplit

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command

from annotation.models import Image
from nrityam import environment
from tests.operating.s3_server import KEYS, free_ports, storage, variables
from tests.world import picture


def test_files_are_kept_listed_replaced_and_deleted_under_their_own_names(s3):
    media, neighbour = storage(s3, prefix="one/"), storage(s3, prefix="one-more/")
    # Large enough to be sent in parts.
    large = ContentFile(random.Random(0).randbytes(9 * 2**20))
    files = {"a/b/large.zip": large, "a/नृत्य +%.csv": ContentFile(b"rows"), "a/empty": ContentFile(b"")}
    media.save("a/empty", ContentFile(b"earlier"))
    neighbour.save("other", ContentFile(b"other"))
    for name, content in files.items():
        assert media.save(name, content) == name
        with media.open(name) as file:
            assert (file.read(), media.size(name)) == (content.open().read(), content.size)
    assert (media.listdir(""), media.listdir("a/")) == ((["a"], []), (["b"], ["empty", "नृत्य +%.csv"]))
    with media.open("a/b/large.zip") as file:
        assert file.seekable() and not zipfile.is_zipfile(file)
    for _twice in range(2):
        media.delete("a/empty")
    assert (media.exists("a/empty"), media.exists("a/b/large.zip")) == (False, True)
    with pytest.raises(FileNotFoundError):
        media.open("a/empty")


def test_a_fault_is_an_os_error_that_names_its_cause_and_is_never_a_missing_file(s3, monkeypatch):
    monkeypatch.setattr("botocore.endpoint.time.sleep", lambda seconds: None)
    for media, cause in (
        (storage(s3, secret_key="wrong"), "SignatureDoesNotMatch"),
        (storage(s3, bucket="no-such-bucket"), "NoSuchBucket"),
        (storage(f"http://127.0.0.1:{free_ports(1)[0]}"), "cannot be reached"),
    ):
        for attempt in (media.open, media.listdir):
            with pytest.raises(OSError, match=cause) as caught:
                attempt("ready")
            assert not isinstance(caught.value, FileNotFoundError)
    with pytest.raises(OSError, match="refused"):
        storage(s3, secret_key="wrong").save("new", ContentFile(b"new"))


def test_only_the_operators_endpoint_and_keys_are_used(s3, monkeypatch, tmp_path):
    asked, resolve, ours = set(), socket.getaddrinfo, ("127.0.0.1", urlsplit(s3).port)

    def only_ours(host, port, *rest, **options):
        # Every connection starts here, so nothing leaves the process even if this test fails.
        asked.add((host, port))
        if (host, port) != ours:
            raise socket.gaierror("refused by the test")
        return resolve(host, port, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_ours)
    decoy = f"http://127.0.0.1:{free_ports(1)[0]}"
    (tmp_path / "config").write_text("This cannot be parsed.")
    for name in (
        "AWS_ENDPOINT_URL_S3",
        "AWS_EC2_METADATA_SERVICE_ENDPOINT",
        "AWS_CONTAINER_CREDENTIALS_FULL_URI",
        "http_proxy",
    ):
        monkeypatch.setenv(name, decoy)
    for name in (
        "AWS_ACCESS_KEY_ID",
        "AWS_SECRET_ACCESS_KEY",
        "AWS_SESSION_TOKEN",
        "AWS_PROFILE",
        "no_proxy",
    ):
        monkeypatch.setenv(name, "decoy")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    # This would make botocore ask a metadata service for its region.
    monkeypatch.setenv("AWS_DEFAULTS_MODE", "auto")
    media, headers = storage(s3), []
    media.client.meta.events.register(
        "before-send", lambda request, **_: headers.extend(request.headers.values())
    )
    assert media.exists("ready")
    assert asked == {ours}
    assert headers and "decoy" not in str(headers)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"NRITYAM_S3_URL": "s3://bucket"}, "must be like"),
        ({"NRITYAM_S3_URL": "https://s3.example.org"}, "must be like"),
        ({"NRITYAM_S3_URL": "https://key:secret@s3.example.org/bucket"}, "no keys"),
        ({"NRITYAM_S3_URL": "https://s3.example.org/bucket/../other"}, "must be like"),
        ({"NRITYAM_S3_ACCESS_KEY": ""}, "needs NRITYAM_S3_ACCESS_KEY"),
        ({"NRITYAM_S3_SECRET_KEY": ""}, "needs NRITYAM_S3_SECRET_KEY"),
        ({"DATABASE_URL": "postgres://", "NRITYAM_SECRET_KEY": ""}, "set NRITYAM_SECRET_KEY"),
    ],
)
def test_incomplete_settings_are_refused(monkeypatch, changes, cause):
    for name, value in (variables("https://s3.example.org", "dance") | changes).items():
        monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=cause):
        environment.media_storage()


@pytest.mark.either_database
def test_without_the_bucket_an_upload_is_refused_with_its_cause_and_text_work_goes_on(world, s3, settings):
    options = {"endpoint": s3, "bucket": "media", "prefix": "", "region": "us-east-1"}
    refusing = {
        "BACKEND": "nrityam.storage.bucket.OwnBucketStorage",
        "OPTIONS": options | KEYS | {"secret_key": "wrong"},
    }
    settings.STORAGES = settings.STORAGES | {"default": refusing}
    upload = {"locale": "IN-hi", "kind": "other", "image": picture()}
    client = world.api(world.annotator)
    client.raise_request_exception = False
    reply = client.post("/api/projects/dance/sources/", upload, format="multipart")
    assert (reply.status_code, "bucket refused" in reply.text, Image.objects.count()) == (503, True, 0)
    assert world.approved().state == "approved"
    with pytest.raises(CommandError, match="Media cannot be stored: The media bucket refused"):
        call_command("upgrade")
