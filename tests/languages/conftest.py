import pytest
from django.conf import settings

from annotation.core import catalogues
from tests.languages import pseudo


@pytest.fixture(scope="package", autouse=True)
def further_language():
    """Added as a team would add a thirteenth."""
    path = settings.CATALOGUE_DIRS[1] / f"{pseudo.TAG}.po"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(pseudo.catalogue())
    catalogues.offered.cache_clear()
    yield
    path.unlink()
    catalogues.offered.cache_clear()
