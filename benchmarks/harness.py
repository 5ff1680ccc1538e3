"""What benchmarks share: a scratch installation, seeded items, timing, and figures beside targets.

Call `start_django` before importing anything that touches the models.
"""

import atexit
import itertools
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

from annotation.core.records import HUMAN_TRANSLATION, ORIGINAL, Record, SourceInfo, Wording
from tests.installation import Installation

PAPER_ITEMS = 9_260
FIRST_RELEASE = "f5d22e6"
REPOSITORY = Path(__file__).parent.parent
LATIN = [consonant + vowel for consonant in "bdghklmnprstv" for vowel in "aeiou"]
SYLLABLES = {
    "hi": [consonant + vowel for consonant in "कगचजतदनपबमरलस" for vowel in "ाेिोु"],
    "si": [consonant + vowel for consonant in "කගචජතදනපබමරලස" for vowel in "ාෙිුැ"],
    "th": [consonant + vowel for consonant in "กขคงจดตนบปมรส" for vowel in "าิีุู"],
    "ar": [first + second for first in "بتجدرسصعفقكلم" for second in "اوينه"],
    "am": [chr(0x1260 + offset) + chr(0x1218 + offset % 7) for offset in range(40)],
    "ja": [chr(0x304B + offset) + chr(0x4E10 + offset) for offset in range(60)],
    "zh": [chr(0x4E50 + offset) for offset in range(400)],
}
TAGS = {
    "question_type": ["history", "rule", "scenario"],
    "aspect": ["rules", "history", "location", "attire", "scenario", "artist", "posture"],
    "difficulty": ["easy", "medium", "hard"],
}


class Timing(NamedTuple):
    wall: float
    cpu: float


class Scoreboard:
    """Prints each figure beside its target. `finish` exits with 1 if one was missed."""

    def __init__(self) -> None:
        self.missed = False
        self.empty_ms = 0.0

    def compare_with(self, empty_ms: float) -> None:
        """From here on, each time in ms is also given as a multiple of this one."""
        self.note("An empty authenticated view", empty_ms, "ms")
        self.empty_ms = empty_ms

    def at_most(self, label: str, value: float, target: float, unit: str) -> None:
        self._judge(label, value, value <= target, f"at most {target:g} {unit}", unit)

    def at_least(self, label: str, value: float, target: float, unit: str) -> None:
        self._judge(label, value, value >= target, f"at least {target:g} {unit}", unit)

    def note(self, label: str, value: float, unit: str) -> None:
        print(f"{label:<58}{value:>9.1f} {unit}", flush=True)

    def finish(self) -> None:
        sys.exit(int(self.missed))

    def _judge(self, label: str, value: float, met: bool, target: str, unit: str) -> None:
        self.missed |= not met
        beside = f", {value / self.empty_ms:.1f} empty views" if unit == "ms" and self.empty_ms else ""
        verdict = "met" if met else "MISSED"
        print(f"{label:<58}{value:>9.1f} {unit:<6}{verdict} ({target}){beside}", flush=True)


def timed(work: Callable[[], object]) -> Timing:
    """CPU time includes that of child processes which have ended."""
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return Timing(time.perf_counter() - wall, sum(os.times()[:4]) - cpu)


def median_ms(work: Callable[[], object], times: int = 21) -> Timing:
    """Of this process, after one call to warm up."""
    work()
    runs = []
    for _ in range(times):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        runs.append((time.perf_counter() - wall, time.process_time() - cpu))
    return Timing(*(1000 * statistics.median(column) for column in zip(*runs, strict=True)))


def scratch_installation(demo: bool = True, **environment: str) -> Installation:
    """An empty demo that is removed at exit. With DATABASE_URL set, it gets a database of its own."""
    folder = Path(tempfile.mkdtemp(prefix="nrityam-bench-"))
    installation = Installation(folder / "data").__enter__()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    atexit.register(installation.__exit__)
    installation.env.update(environment)
    if demo:
        installation.demo("--empty")
    return installation


def first_release() -> Path:
    """The source of version 0.1.0, from git, in a folder that is removed at exit."""
    folder = Path(tempfile.mkdtemp(prefix="nrityam-bench-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=REPOSITORY)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder


def link_or_copy(source: str, target: str) -> None:
    """Pictures and releases' files never change, so a copy of a data directory can share them."""
    try:
        (os.link if "media" in Path(source).parts else shutil.copy2)(source, target)
    except OSError:
        shutil.copy2(source, target)


def start_django(copy_of: Path | None = None) -> Installation:
    """Set this process up on a scratch installation, which can also be served or given commands."""
    import django

    installation = scratch_installation(demo=not copy_of)
    if copy_of:
        shutil.copytree(copy_of, installation.folder, copy_function=link_or_copy)
        installation.demo()
    with mock.patch.dict(os.environ, installation.env, DJANGO_SETTINGS_MODULE="nrityam.settings"):
        django.setup()
    os.environ["NRITYAM_DATA_DIR"] = str(installation.folder)
    from nrityam.serving.assets import collect_if_changed

    collect_if_changed()
    return installation


def records(count: int, locales: Sequence[tuple[str, str]], seed: int = 0) -> Iterator[Record]:
    """Bilingual nonsense of realistic length, dealt round the (country, language) pairs, four to a source."""
    chance = random.Random(seed)

    def phrase(language: str, words: int) -> str:
        syllables = SYLLABLES.get(language, LATIN)
        return " ".join("".join(chance.choices(syllables, k=3)) for _ in range(words))

    def wording(language: str, origin: str) -> Wording:
        return Wording(f"{phrase(language, 11)}?", [phrase(language, 2) for _ in range(4)], "", origin)

    for number, (country, language) in zip(range(count), _four_each(locales), strict=False):
        if number % 4 == 0:
            source = SourceInfo(kind="wikipedia", passage=phrase("en", 70), licence="CC-BY-SA-4.0")
        tags = {axis: chance.choice(codes) for axis, codes in TAGS.items()}
        yield Record(
            country=country,
            language=language,
            native=wording(language, HUMAN_TRANSLATION),
            english=wording("en", ORIGINAL),
            answer_index=chance.randrange(4),
            tags=tags | {"dance": f"Dance {country} {chance.choice('ABC')}"},
            source=source,
        )


def _four_each(locales: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    return itertools.cycle([locale for locale in locales for _ in range(4)])


def load_items(count: int, state: str, *, author: str = "demo-admin", locale: str = "", seed: int = 0) -> Any:
    """Import seeded items into the demo by the real importer, and return the project.

    Use another `seed` for each call, or the rows are skipped as repeats.
    """
    from annotation.files import Row
    from annotation.models import Project, User

    project, user = Project.objects.get(slug="demo"), User.objects.get(username=author)
    pairs = [(at.country, at.language) for at in project.locales.all() if locale in ("", at.code)]
    rows = [Row(record, "seeded", "", number) for number, record in enumerate(records(count, pairs, seed), 1)]
    load_rows(project, user, state, rows)
    return project


def load_rows(project: Any, user: Any, state: str, rows: list[Any]) -> Any:
    """Returns the import's batch."""
    from annotation.importing.loading import Loader
    from annotation.models import Batch

    batch = Batch.objects.create(project=project, created_by=user, author=user, state=state, step="import")
    Loader(batch, rows, lambda row: {}).load(lambda done, total: None)
    return batch


def empty_view_ms() -> float:
    """The median time of a request that only authenticates, in this process."""
    client = signed_in("demo-admin")
    assert client.get("/api/ping/").status_code == 204
    return median_ms(lambda: client.get("/api/ping/")).wall


def signed_in(username: str) -> Any:
    """A client that calls the pages in this process."""
    from django.test import Client

    from annotation.models import User

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get(username=username))
    return client
