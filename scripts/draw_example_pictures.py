"""Draws the example corpus's picture of a frozen harbour, and the cropped, mirrored copy that a claim recycles."""

import random
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageOps

FOLDER = Path(__file__).parents[1] / "examples" / "pictures"


def harbour():
    chance = random.Random(1996)
    picture = Image.merge(
        "RGB", [Image.linear_gradient("L").point(lambda x, low=low: low + x // 4) for low in (150, 170, 190)]
    )
    picture = picture.resize((720, 480))
    pen = ImageDraw.Draw(picture)

    def colour(low, high):
        return tuple(chance.randint(low, high) for _ in range(3))

    left = 0
    while left < 720:
        width, top = chance.randint(35, 70), chance.randint(70, 190)
        pen.rectangle((left, top, left + width, 270), colour(70, 190))
        pen.polygon([(left, top), (left + width // 2, top - chance.randint(12, 35)), (left + width, top)], "snow")
        for _ in range(7):
            x, y = chance.randint(left + 3, left + width - 10), chance.randint(top + 6, 250)
            pen.rectangle((x, y, x + 6, y + 10), chance.choice(["khaki", "black"]))
        left += width + 2
    for _ in range(260):
        x, y = chance.randint(0, 720), chance.randint(280, 480)
        floe = [(x + chance.randint(-35, 35), y + chance.randint(-9, 9)) for _ in range(4)]
        pen.polygon(floe, colour(215, 250), "slategray")
    for x, y in [(120, 340), (330, 400), (520, 330), (610, 430)]:
        pen.polygon([(x - 55, y), (x + 55, y), (x + 35, y + 24), (x - 40, y + 24)], colour(20, 140))
        pen.line((x, y, x + 4, y - 90), "black", 3)
    grain = Image.frombytes("L", (240, 160), chance.randbytes(240 * 160)).resize(picture.size).convert("RGB")
    return Image.blend(picture, grain, 0.12).filter(ImageFilter.GaussianBlur(0.6))


if __name__ == "__main__":
    original = harbour()
    original.save(FOLDER / "harbour-1996.jpg", quality=80)
    ImageOps.mirror(original.crop((90, 40, 660, 460))).save(FOLDER / "post.jpg", quality=60)
