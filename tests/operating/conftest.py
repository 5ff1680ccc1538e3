import pytest

from tests.operating import s3_server


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    with s3_server.running(tmp_path_factory.mktemp("s3")) as endpoint:
        yield endpoint
