import errno
import io
import struct
import zlib
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from PIL import ExifTags, Image, ImageChops, ImageStat

from annotation.core import pictures
from annotation.models import Source
from annotation.sources.collecting import earlier_copy
from nrityam.demo.diagrams import FORMATIONS, draw_formation
from tests import needs
from tests.world import picture

SOURCES = "/api/projects/dance/sources/"
PHOTOS = ["Kathakali-1", "Kathak-2", "Bihu-1", "Karma-1", "Portrait_1"]


def photo(name):
    return needs.data_file(f"public/images/{name}.jpg").read_bytes()


def opened(content):
    return Image.open(io.BytesIO(content))


def resized(content, scale, format="JPEG"):
    original, file = opened(content), io.BytesIO()
    original.resize([round(edge * scale) for edge in original.size]).save(file, format, quality=60)
    return file.getvalue()


def upload(world, content, name="photo.jpg"):
    file = io.BytesIO(content)
    file.name = name
    return world.api(world.annotator).post(SOURCES, {"locale": "IN-hi", "image": file}, format="multipart")


def claiming_size(width, height):
    """A tiny PNG whose header promises this many pixels."""
    content = picture().getvalue()
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.parametrize("name", ["Portrait_6", "Portrait_7"])
def test_photos_are_turned_upright(name):
    turned, upright = (opened(pictures.clean(photo(each)).content) for each in (name, "Portrait_1"))
    assert turned.size == upright.size == (1200, 1800)
    assert max(ImageStat.Stat(ImageChops.difference(turned, upright)).mean) < 6


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_location_and_author_are_stripped(world, format):
    exif = Image.Exif()
    exif[315] = "a private name"
    exif.get_ifd(0x8825)[1] = "N"
    original = picture(format=format, exif=exif).getvalue()
    assert b"a private name" in original
    reply = world.api(world.validator).get(upload(world, original).json()["image_url"])
    served = b"".join(reply.streaming_content)
    assert b"a private name" not in served
    assert not opened(served).getexif()


def test_data_after_the_end_of_a_jpeg_is_dropped():
    assert b"trailer" not in pictures.clean(picture(format="JPEG").getvalue() + b"trailer\xff\xd9").content


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_cleaning_twice_gives_the_same_bytes(format):
    once = pictures.clean(picture(size=(3000, 40), format=format).getvalue())
    assert once.width == pictures.MAX_EDGE
    assert pictures.clean(once.content).content == once.content


def test_a_huge_webp_is_halved_as_it_is_decoded_and_keeps_its_turn_and_transparency(monkeypatch):
    monkeypatch.setattr(pictures, "MAX_EDGE", 40)
    drawn, exif, file = Image.new("RGBA", (200, 100), "red"), Image.Exif(), io.BytesIO()
    drawn.paste((0, 0, 0, 0), (100, 0, 200, 100))
    exif[ExifTags.Base.Orientation] = 6
    drawn.save(file, "WEBP", lossless=True, exif=exif)
    cleaned = opened(pictures.clean(file.getvalue()).content)
    assert (cleaned.size, cleaned.getpixel((5, 5)), cleaned.getpixel((5, 35))[3]) == (
        (20, 40),
        (255, 0, 0, 255),
        0,
    )


def test_a_heic_photo_is_stored_as_jpeg():
    cleaned = pictures.clean((Path(__file__).parent / "red.heic").read_bytes())
    red, green, blue = opened(cleaned.content).getpixel((5, 5))
    assert (cleaned.extension, cleaned.width, red > 200, max(green, blue) < 60) == ("jpg", 64, True, True)


@pytest.mark.parametrize(
    ("mode", "colour"), [("I;16", 32768), ("CMYK", (0, 0, 0, 127)), ("LA", (128, 255)), ("L", 128)]
)
def test_other_colour_modes_keep_their_shade(mode, colour):
    file = io.BytesIO()
    Image.new(mode, (20, 20), colour).save(file, "JPEG" if mode == "CMYK" else "PNG")
    assert opened(pictures.clean(file.getvalue()).content).convert("L").getpixel((3, 3)) == pytest.approx(
        128, abs=3
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>', "SVG"),
        (b"plain words", "not a JPEG"),
        (picture(format="GIF").getvalue(), "not a JPEG"),
        (picture(size=(400, 400), format="JPEG").getvalue()[:1500], "damaged"),
        (claiming_size(8000, 8000), "megapixels"),
        (claiming_size(90_000, 90_000), "megapixels"),
        (b"\xff\xd8" + bytes(21 * 2**20), "20 MB"),
    ],
    ids=["svg", "text", "gif", "cut short", "many pixels", "bomb", "large"],
)
def test_an_unusable_picture_is_refused_with_its_cause(world, content, cause):
    response = upload(world, content)
    assert (response.status_code, cause in response.json()["image"][0]) == (400, True)
    assert not Source.objects.exists()


def test_a_repeated_photo_is_recognised_at_any_size_and_others_are_not(world):
    originals = [world.source(image=io.BytesIO(photo(name))) for name in PHOTOS]
    assert [earlier_copy(source) for source in originals] == [None] * len(PHOTOS)
    likenesses = [bytes(source.image.likeness) for source in originals]
    for at, name in enumerate(PHOTOS):
        assert upload(world, resized(photo(name), 0.5)).json()["repeats"] == originals[at].public_id
        for scale, format in ((0.2, "WEBP"), (1.3, "JPEG")):
            assert (
                pictures.closest(pictures.clean(resized(photo(name), scale, format)).likeness, likenesses)
                == at
            )


def test_different_diagrams_on_one_background_are_not_repeats():
    drawn = [draw_formation(name, 8) for name in FORMATIONS]
    likenesses = [pictures.clean(content).likeness for content in drawn]
    for at, content in enumerate(drawn):
        assert pictures.closest(likenesses[at], likenesses[:at] + likenesses[at + 1 :]) is None
        assert pictures.closest(pictures.clean(resized(content, 0.5)).likeness, likenesses) == at


def test_the_same_file_is_stored_once_by_its_hash_with_small_renditions(world):
    content = picture(size=(1600, 1200)).getvalue()
    first, again = (upload(world, content).json() for _ in range(2))
    assert first["id"] == again["id"]
    assert default_storage.exists(Source.objects.get().image.storage_name)
    small = world.api(world.annotator).get(
        first["image_url"].replace("original", "small"), HTTP_ACCEPT="image/webp"
    )
    assert opened(b"".join(small.streaming_content)).size == (240, 180)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"passage": " "}, "passage"),
        ({"passage": "x" * 30_001}, "passage"),
        ({"url": "javascript:alert(1)"}, "url"),
        ({"kind": "rumour"}, "kind"),
        ({"locale": "XX-xx"}, "locale"),
    ],
)
def test_a_bad_source_is_a_400_that_names_the_field(world, body, field):
    response = world.api(world.annotator).post(SOURCES, {"locale": "IN-hi", "passage": "Text", **body})
    assert (response.status_code, list(response.json())) == (400, [field])


def test_with_no_room_for_a_smaller_copy_the_original_is_served(world, monkeypatch):
    image = world.source(image=picture("no room")).image

    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("nrityam.storage.disk.DurableStorage._save", full)
    reply = world.api(world.annotator).get(f"/api/images/{image.sha256}/small/")
    assert (reply.status_code, reply["Content-Type"]) == (200, "image/png")
