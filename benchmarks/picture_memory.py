"""Four pictures of the largest allowed size at once take 1.3 times the memory of one, and under 1 GB.

Each figure is the peak resident set of a process that has loaded the site, and cleans them in four threads
as the server would. The pictures lie on their side, and have transparency where the format allows it.
"""

import multiprocessing
import os
import resource
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from PIL import ExifTags, Image

from annotation.core import pictures
from benchmarks.harness import Scoreboard

WIDTH = 8320
KINDS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "JPEG": ("JPEG", "RGB", {"progressive": True, "subsampling": 0}),
    "PNG": ("PNG", "RGBA", {"compress_level": 1}),
    "PNG of 16-bit greys": ("PNG", "I;16", {"compress_level": 1}),
    "WebP": ("WEBP", "RGBA", {"method": 0}),
    "Lossless WebP": ("WEBP", "RGBA", {"lossless": True, "method": 1, "quality": 0}),
}


def draw(kind: str, path: Path) -> None:
    format, mode, options = KINDS[kind]
    bands = [Image.linear_gradient("L").rotate(90 * turn).resize((32, 32)) for turn in range(4)]
    small = Image.merge("RGBA", bands).convert(mode)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    size = (WIDTH, pictures.MAX_MEGAPIXELS * 10**6 // WIDTH)
    small.resize(size, Image.Resampling.NEAREST).save(path, format, exif=exif, **options)


def peaks(path: Path) -> list[float]:
    """In MB: after one picture, and after four more at once."""
    import django
    from django.urls import resolve

    os.environ |= {"DJANGO_SETTINGS_MODULE": "nrityam.settings", "NRITYAM_DATA_DIR": str(path.parent)}
    django.setup()
    resolve("/")
    found = []
    with ThreadPoolExecutor(4) as threads:
        for count in (1, 4):
            list(threads.map(lambda _: pictures.clean(path.read_bytes()), range(count)))
            found.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6)
    return found


def apart(work: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def main() -> None:
    board = Scoreboard()
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            apart(draw, kind, path := Path(folder, "picture"))
            one, four = apart(peaks, path)
            board.at_most(f"{kind}, four at once", four, 1000, "MB")
            board.at_most("  against one", four / one, 1.3, "times")
    board.finish()


if __name__ == "__main__":
    main()
