"""Where media and static files are kept."""

from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage
from whitenoise.storage import CompressedManifestStaticFilesStorage

from annotation.core.atomic_write import write_whole


class DurableStorage(FileSystemStorage):
    """A file is on disk whole, or not at all, before its row is written. A name is never altered."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: File[Any]) -> str:
        target = Path(self.path(name))
        target.parent.mkdir(parents=True, exist_ok=True)
        write_whole(target, content.chunks(), private=True)
        return name


class StaticStorage(CompressedManifestStaticFilesStorage):
    # Our scripts import each other, and must do so by their hashed names.
    support_js_module_import_aggregation = True
