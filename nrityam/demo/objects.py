"""Everyday things, drawn as pictures for the demo's open prompts. None holds any writing."""

import io
import math
from collections.abc import Callable

from PIL import Image, ImageDraw

# Drawn on a square this wide, and halved, because Pillow does not antialias shapes.
SIDE = 1000
BACKDROP, INK, WHITE = "#e6dccb", "#2b2622", "#ffffff"
RED, WOOD, BLUE, GREEN, GOLD = "#c8281e", "#8a5a33", "#2f5d8f", "#2f6b45", "#d9a53a"
Pen = ImageDraw.ImageDraw


def clock(pen: Pen) -> None:
    pen.circle((500, 500), 380, WOOD)
    pen.circle((500, 500), 335, WHITE)
    for hour in range(12):
        across, down = math.sin(math.tau * hour / 12), -math.cos(math.tau * hour / 12)
        ends = [(500 + reach * across, 500 + reach * down) for reach in (265, 315)]
        pen.line(ends, INK, 10 if hour % 3 else 22)
    pen.line([(500, 500), (360, 405)], INK, 26)
    pen.line([(500, 500), (715, 375)], INK, 16)
    pen.circle((500, 500), 24, RED)


def chopsticks_in_rice(pen: Pen) -> None:
    pen.line([(465, 90), (480, 470)], WOOD, 20)
    pen.line([(545, 90), (525, 470)], WOOD, 20)
    pen.ellipse((230, 420, 770, 720), WHITE)
    for grain in range(36):
        x, y = 330 + grain * 47 % 330, 470 + grain * 29 % 90
        pen.ellipse((x, y, x + 26, y + 11), outline="#c9c2b4", width=3)
    pen.rectangle((400, 840, 600, 900), BLUE)
    pen.pieslice((200, 280, 800, 870), 0, 180, BLUE)


def red_pen(pen: Pen) -> None:
    pen.rectangle((110, 560, 760, 900), WHITE)
    pen.line([(170 + step * 4, 760 + 45 * math.sin(step / 5)) for step in range(62)], RED, 10, "curve")
    pen.polygon([(415, 745), (455, 630), (525, 695)], "#b9bcc2")
    pen.line([(490, 662), (860, 250)], RED, 96)
    pen.line([(745, 290), (625, 425)], "#b9bcc2", 18)


def white_envelope(pen: Pen) -> None:
    pen.rectangle((120, 260, 880, 740), WHITE, "#8f8a80", 6)
    pen.line([(120, 740), (410, 495)], "#c9c2b4", 6)
    pen.line([(880, 740), (590, 495)], "#c9c2b4", 6)
    pen.line([(120, 260), (500, 565), (880, 260)], "#8f8a80", 6)


def umbrella(pen: Pen) -> None:
    pen.line([(500, 110), (500, 810)], INK, 20)
    pen.pieslice((110, 150, 890, 830), 180, 360, BLUE)
    for left in range(110, 890, 195):
        pen.ellipse((left, 440, left + 195, 545), BACKDROP)
    pen.line([(500, 440), (500, 810)], INK, 20)
    pen.arc((370, 730, 511, 890), 0, 180, WOOD, 24)


def wine(pen: Pen) -> None:
    pen.rectangle((325, 110, 415, 420), GREEN)
    pen.rectangle((320, 100, 420, 220), "#6d1526")
    pen.rounded_rectangle((250, 350, 490, 900), 110, GREEN, corners=(True, True, False, False))
    pen.rectangle((250, 560, 490, 780), WHITE)
    for x, y in ((335, 630), (370, 630), (405, 630), (352, 665), (388, 665), (370, 700)):
        pen.circle((x, y), 18, "#6d1526")
    pen.pieslice((580, 330, 800, 700), 0, 180, WHITE)
    pen.chord((588, 338, 792, 692), 20, 160, "#6d1526")
    pen.line([(690, 695), (690, 885)], WHITE, 16)
    pen.ellipse((610, 870, 770, 900), WHITE)


def sandals(pen: Pen) -> None:
    for middle in (330, 670):
        pen.ellipse((middle - 135, 120, middle + 135, 600), WOOD)
        pen.rounded_rectangle((middle - 105, 380, middle + 105, 880), 105, WOOD)
        pen.line([(middle - 115, 520), (middle, 270), (middle + 115, 520)], GOLD, 40, "curve")
        pen.circle((middle, 265), 26, INK)


def books(pen: Pen) -> None:
    for at, (colour, shift) in enumerate(((BLUE, 0), (RED, 50), (GREEN, 15), (GOLD, 70))):
        left, top = 160 + shift, 700 - 145 * at
        pen.rounded_rectangle(
            (left, top, left + 620, top + 140), 45, colour, corners=(True, False, False, True)
        )
        pen.rectangle((left + 50, top + 22, left + 620, top + 118), WHITE)
        for line in range(top + 42, top + 118, 19):
            pen.line([(left + 70, line), (left + 620, line)], "#c9c2b4", 4)


def black_shirt(pen: Pen) -> None:
    left = [(385, 170), (270, 205), (90, 400), (215, 500), (295, 420), (295, 850)]
    pen.polygon([*left, *((SIDE - x, y) for x, y in reversed(left))], "#111111")
    pen.ellipse((390, 90, 610, 255), BACKDROP)


OBJECTS: dict[str, Callable[[Pen], None]] = {
    draw.__name__: draw
    for draw in (
        clock,
        chopsticks_in_rice,
        red_pen,
        white_envelope,
        umbrella,
        wine,
        sandals,
        books,
        black_shirt,
    )
}


def draw_object(name: str) -> bytes:
    image = Image.new("RGB", (SIDE, SIDE), BACKDROP)
    OBJECTS[name](ImageDraw.Draw(image))
    output = io.BytesIO()
    image.reduce(2).save(output, "PNG")
    return output.getvalue()
