"""What is wrong with a catalogue."""

from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message
from django.conf import settings

from annotation.core import catalogues


def faults(path: Path, template: Catalog) -> Iterator[str]:
    """A file that corrects one of our catalogues need not be complete, and follows its plural rule."""
    written = catalogues.read(path)
    shipped = settings.CATALOGUE_DIRS[0] / path.name
    corrects = shipped.exists() and not shipped.samefile(path)
    rules = catalogues.read(shipped) if corrects else written
    for wanted in template:
        message = written.get(wanted.id, wanted.context)
        if not wanted.id or (corrects and not (message and any(catalogues.forms(message)))):
            continue
        if not message or message.id != wanted.id:
            yield f"{_named(wanted)} is missing"
        elif fault := catalogues.fault(message, rules):
            yield f"{_named(wanted)} {fault}"
    for message in written:
        unused = corrects and not any(catalogues.forms(message))
        if message.id and not unused and not template.get(message.id, message.context):
            yield f"{_named(message)} is not a message of this version"


def _named(message: Message) -> str:
    return repr(message.id[0] if message.pluralizable else message.id)
