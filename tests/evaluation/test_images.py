"""What a model is sent of a picture."""

import base64
import io

import numpy
import pytest
from PIL import Image

from evaluation.providers.images import LONG_EDGE, encode_image


def sent(picture, format="PNG"):
    stream = io.BytesIO()
    picture.save(stream, format)
    media_type, data = encode_image(stream.getvalue)
    return media_type, len(data), Image.open(io.BytesIO(base64.b64decode(data)))


@pytest.mark.parametrize(("format", "dtype"), [("PNG", "<u2"), ("TIFF", "<u2"), ("TIFF", ">u2")])
def test_16_bit_greys_keep_their_shades(format, dtype):
    media_type, _size, seen = sent(Image.fromarray(numpy.array([[0, 16384, 32768, 65535]], dtype)), format)
    assert (media_type, numpy.asarray(seen)[0, :, 0].tolist()) == ("image/png", [0, 64, 128, 255])


@pytest.mark.parametrize("channels", [(), (3,)])
def test_a_grainy_photograph_stays_under_5_mb(channels):
    grain = numpy.random.default_rng(0).integers(0, 256, (LONG_EDGE, LONG_EDGE, *channels), numpy.uint8)
    media_type, size, seen = sent(Image.fromarray(grain), "BMP")
    assert (media_type, seen.format, seen.width) == ("image/jpeg", "JPEG", LONG_EDGE)
    assert size < 5_000_000
