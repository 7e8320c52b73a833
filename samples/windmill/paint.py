"""Paints the textures. The ground's holds the shadows of all that stands on it."""

from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter  # type: ignore[import]

from shapes import Floats

GROUND_METRES = 23.0
GROUND_PIXELS = 1536
Point = tuple[float, float]


def rgb(color: str, brightness: float = 1) -> tuple[int, int, int]:
    red, green, blue = (min(255, int(value * brightness)) for value in bytes.fromhex(color[1:]))
    return red, green, blue


def courses(color: str, joint: str, columns: int, rows: int, radius: int, spread: float, gap: int = 3) -> Image.Image:
    """Staggered rows of rounded blocks that tile: stones, bricks, planks."""
    random = np.random.default_rng(columns * rows)
    picture = Image.new("RGB", (512, 512), joint)
    pen, width, height = ImageDraw.Draw(picture), 512 / columns, 512 / rows
    tones = random.uniform(1 - spread, 1 + spread, (rows, columns))
    for row in range(rows):
        for column in range(-1, columns):
            x, y = (column + row % 2 / 2) * width, row * height
            pen.rounded_rectangle((x + gap, y + gap, x + width - gap, y + height - gap), radius,
                                  rgb(color, tones[row, column]))
    return picture.reduce(2)


def shingles(color: str) -> Image.Image:
    picture = Image.new("RGB", (512, 512), color)
    pen = ImageDraw.Draw(picture)
    tones = np.random.default_rng(3).uniform(0.9, 1.1, (4, 4))
    for row in range(4, -2, -1):
        for column in range(-1, 4):
            x, y = (column + row % 2 / 2) * 128, row * 128
            pen.rounded_rectangle((x - 2, y - 90, x + 130, y + 142), 62, rgb(color, 0.66))
            pen.rounded_rectangle((x + 3, y - 90, x + 125, y + 128), 58, rgb(color, tones[row % 4, column]))
    return picture.reduce(2)


def stripes(colors: Sequence[str]) -> Image.Image:
    row = np.array([[rgb(color) for color in colors]], dtype=np.uint8)
    return Image.fromarray(row.repeat(16, axis=0).repeat(64, axis=1))


class Ground:
    """The island from above, drawn in metres."""

    def __init__(self) -> None:
        random = np.random.default_rng(7)
        patches = Image.fromarray(random.integers(0, 256, (14, 14), dtype=np.uint8))
        size = (GROUND_PIXELS, GROUND_PIXELS)
        self.picture = Image.composite(Image.new("RGB", size, "#9fcf5a"), Image.new("RGB", size, "#6fb548"),
                                       patches.resize(size, Image.Resampling.BICUBIC))
        self.pen = ImageDraw.Draw(self.picture)
        for x, z in random.uniform(-11, 11, (700, 2)):
            for lean in (-0.08, 0, 0.08):
                self.pen.line([self.pixel((x + lean / 2, z)), self.pixel((x + lean * 1.5, z - 0.16))], "#63a742", 2)
        for index, (x, z) in enumerate(random.uniform(-11, 11, (260, 2))):
            self.disc((x, z), 0.05, "#fffdf0" if index % 3 else "#ffe066")

    @staticmethod
    def pixel(point: Point) -> Point:
        return (point[0] / GROUND_METRES + 0.5) * GROUND_PIXELS, (point[1] / GROUND_METRES + 0.5) * GROUND_PIXELS

    def disc(self, centre: Point, radius: float, color: str) -> None:
        x, z = centre
        self.pen.ellipse([self.pixel((x - radius, z - radius)), self.pixel((x + radius, z + radius))], color)

    def stroke(self, start: Point, bend: Point, end: Point, radius: float, color: str) -> None:
        for t in np.linspace(0, 1, 120):
            x, z = (1 - t) ** 2 * np.array(start) + 2 * t * (1 - t) * np.array(bend) + t * t * np.array(end)
            self.disc((x, z), radius * (1 + 0.05 * np.sin(3 * x + 4 * z)), color)

    def with_shadows(self, triangles: Iterable[Floats]) -> Image.Image:
        cast, contact = Image.new("L", self.picture.size), Image.new("L", self.picture.size)
        cast_pen, contact_pen = ImageDraw.Draw(cast), ImageDraw.Draw(contact)
        for triangle in triangles:
            if triangle[:, 1].max() > 0.06:
                cast_pen.polygon([self.pixel((x + 0.5 * y, z - 0.12 * y)) for x, y, z in triangle], 255)
                if triangle[:, 1].min() < 1.2:
                    contact_pen.polygon([self.pixel((x, z)) for x, _, z in triangle], 255)
        picture = self.picture
        for mask, blur, tint in [(cast, 4, "#9db4c8"), (contact, 16, "#94a6b0")]:
            dark = ImageChops.multiply(picture, Image.new("RGB", picture.size, tint))
            picture = Image.composite(dark, picture, mask.filter(ImageFilter.GaussianBlur(blur)))
        return picture.resize((1024, 1024), Image.Resampling.LANCZOS)
