import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from nrityam.demo.diagrams import FORMATIONS, MAX_DANCERS, MIN_DANCERS, draw_formation


def count_figures(png):
    """Counts separate dark shapes, so dancers who touch or fall off the picture are missed."""
    brightness = np.asarray(Image.open(io.BytesIO(png)).convert("L"))
    return ndimage.label(brightness < 160)[1]


@pytest.mark.parametrize("dancers", [MIN_DANCERS, 10, MAX_DANCERS])
@pytest.mark.parametrize("formation", FORMATIONS)
def test_picture_shows_as_many_dancers_as_asked(formation, dancers):
    assert count_figures(draw_formation(formation, dancers)) == dancers


@pytest.mark.parametrize("formation", [name for name in FORMATIONS if name != "circling_couples"])
def test_odd_dancer_is_not_left_out(formation):
    assert count_figures(draw_formation(formation, 7)) == 7


def test_picture_is_a_png_of_the_stated_size():
    image = Image.open(io.BytesIO(draw_formation("circle", 8)))
    assert (image.format, image.size) == ("PNG", (900, 675))


@pytest.mark.parametrize(
    ("formation", "dancers", "cause"),
    [
        ("spiral", 8, "Unknown formation 'spiral'"),
        ("circle", 3, "4 to 24 dancers, not 3"),
        ("circle", 25, "4 to 24 dancers, not 25"),
        ("circling_couples", 7, "even number"),
    ],
)
def test_impossible_formation_is_refused_with_its_cause(formation, dancers, cause):
    with pytest.raises(ValueError, match=cause):
        draw_formation(formation, dancers)
