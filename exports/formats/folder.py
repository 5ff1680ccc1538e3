"""Writing a release folder step by step, so that an interrupted build keeps its finished steps."""

import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from annotation.core.threads import in_threads
from exports.formats import manifest
from exports.formats.about import ITEMS, About, Data, Progress, read_items, write_json
from exports.formats.card import write_card
from exports.formats.census import take_census
from exports.formats.croissant import write_croissant
from exports.formats.datasheet import write_datasheet
from exports.formats.harness_tasks import write_tasks
from exports.formats.parquet import write_parquet
from exports.formats.tables import write_credits, write_items_table

Step = Callable[[Path, About, Progress], Iterable[str]]
# A picture's bytes or, if it is stored on this machine, its file.
Pictures = Callable[[str], bytes | Path]


class Damaged(Exception):
    """A picture's bytes are not those that its name promises."""


def write_folder(
    folder: Path,
    about: About,
    lines: Iterable[bytes],
    picture: Pictures,
    pack: Callable[[Iterable[str]], None],
    progress: Progress,
) -> Data:
    """Returns the manifest. The journal of finished steps is kept beside the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    files: dict[str, str] = {}
    steps: list[Step] = [
        partial(_write_items, lines),
        partial(_write_pictures, picture),
        partial(write_items_table, "csv"),
        partial(write_items_table, "xlsx"),
        write_parquet,
        write_tasks,
        write_credits,
        partial(_write_documents, files),
    ]
    for place, step in enumerate(steps):

        def report(part: float, before: int = place) -> None:
            progress((before + part) / len(steps))

        journal = folder.with_name(f"{folder.name}-step-{place}.json")
        written = _finished(folder, journal)
        if written is None:
            written = _hashed(folder, step(folder, about, report))
            journal.write_text(json.dumps(written))
        files |= written
        pack(written)
    document = manifest.compose(about, files)
    pack([write_json(folder, manifest.NAME, document)])
    return document


def _hashed(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """A step that has hashed its files already gives them as a dict."""
    return names if isinstance(names, dict) else {name: manifest.file_hash(folder / name) for name in names}


def _finished(folder: Path, journal: Path) -> dict[str, str] | None:
    """Hashed again, because after a power cut the journal may be on disk when the files are not."""
    try:
        written: dict[str, str] = json.loads(journal.read_text())
        whole = all(manifest.file_hash(folder / name) == sha256 for name, sha256 in written.items())
    except (FileNotFoundError, ValueError):
        return None
    return written if whole else None


def _write_items(lines: Iterable[bytes], folder: Path, about: About, progress: Progress) -> list[str]:
    with (folder / ITEMS).open("wb") as file:
        file.writelines(lines)
    return [ITEMS]


def _write_pictures(picture: Pictures, folder: Path, about: About, progress: Progress) -> dict[str, str]:
    def write(name: str) -> None:
        if hashlib.sha256(_place(picture(name), folder / name)).hexdigest() != hashes[name]:
            raise Damaged(name)

    names = (data["image"] for data in read_items(folder, about, lambda part: None))
    hashes = {name: Path(name).stem for name in names if name}
    for parent in {name.rpartition("/")[0] for name in hashes}:
        (folder / parent).mkdir(parents=True, exist_ok=True)
    in_threads(write, list(hashes), lambda done, total: progress(done / total))
    return hashes


def _place(picture: bytes | Path, path: Path) -> bytes:
    """A link spares a copy. Whatever an interrupted build left goes first, as it may be such a link."""
    path.unlink(missing_ok=True)
    if isinstance(picture, Path):
        with suppress(OSError):
            path.hardlink_to(picture)
            return path.read_bytes()
        picture = picture.read_bytes()
    path.write_bytes(picture)
    return picture


def _write_documents(files: dict[str, str], folder: Path, about: About, progress: Progress) -> list[str]:
    census = take_census(read_items(folder, about, progress), about.kind_description.breakdowns)
    return [
        *write_datasheet(folder, about, census),
        write_card(folder, about, census, files),
        write_croissant(folder, about, census, files),
    ]
