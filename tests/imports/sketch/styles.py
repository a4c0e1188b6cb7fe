"""Random coasts, drawn in random palettes, on random papers, and saved with random care."""

import colorsys
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

STYLES = ("relief", "two colours", "silhouette", "political", "pen")
PAPERS = ("#ffffff", "#f5ecd7", "#d8c49e", "#e8e8e8", "#c9b48a", "#fff8dc")
INKS = ("#000000", "#303030", "#4a2c10", "#1c2660")


def smooth_noise(rng, shape, across):
    """Waves of about `across` to the picture's width, with a deviation near 1."""
    coarse = rng.normal(size=(across // 2 + 1, across + 1)).astype(np.float32)
    return np.array(Image.fromarray(coarse).resize(shape[::-1], Image.Resampling.BICUBIC))


def coast(rng, shape):
    """Heights that are above 0 on about a quarter of the map, and seldom at its edge."""
    height = sum(smooth_noise(rng, shape, across) * 6 / across for across in (6, 12, 24, 48))
    y, x = (abs(np.linspace(-1, 1, n)) ** 8 for n in shape)
    height -= rng.choice([1.5, 5]) * (y[:, None] + x)
    return height - np.quantile(height, rng.uniform(0.65, 0.8))


def tint(rng, hues, saturations=(0.35, 0.9), values=(0.55, 0.95)):
    hsv = rng.uniform(*hues) / 360 % 1, rng.uniform(*saturations), rng.uniform(*values)
    return np.round(255 * np.array(colorsys.hsv_to_rgb(*hsv)))


def one_of(rng, names):
    return np.array(Image.new("RGB", (1, 1), str(rng.choice(names))).getpixel((0, 0)), float)


def painted(rng, style, height):
    """Each pixel's region, from 0 for the sea, and the regions' colours."""
    land, paper = height > 0, one_of(rng, PAPERS)
    blue = tint(rng, (185, 235), (0.2, 0.9), (0.45, 1))
    sea = blue if rng.random() < 0.5 else paper
    if style == "relief":
        colours = [sea, tint(rng, (85, 145)), tint(rng, (50, 62), (0.5, 0.9), (0.8, 1))]
        return np.digitize(height, (0, 0.6, 1)), [
            *colours,
            tint(rng, (15, 32), (0.6, 1), (0.4, 0.65)),
        ]
    if style == "political":
        seeds = rng.random((2, 24, 1, 1)) * np.reshape(height.shape, (2, 1, 1, 1))
        y, x = np.indices(height.shape, np.float32, sparse=True)
        country = np.hypot(y - seeds[0], x - seeds[1]).argmin(axis=0)
        count, first = rng.integers(3, 8), rng.uniform(0, 360)
        colours = [
            tint(rng, [first + 360 * k / count] * 2, (0.25, 0.6), (0.75, 0.95))
            for k in range(count)
        ]
        colours = [each for each in colours if abs(each - sea).max() > 45]
        return land * (1 + country), [sea, *(colours[k % len(colours)] for k in range(24))]
    pairs = {
        "two colours": [sea, tint(rng, (0, 360), (0.3, 0.9), (0.3, 0.95))],
        "silhouette": [paper, one_of(rng, INKS[:3])][:: rng.choice([1, -1])],
        "pen": [paper, paper],
    }
    # Nobody draws land that can hardly be told from the sea.
    if style != "pen" and abs(np.subtract(*pairs[style])).max() < 60:
        return painted(rng, style, height)
    return land.astype(int), pairs[style]


def edges(parts, weight):
    return ndimage.maximum_filter(parts, weight) != ndimage.minimum_filter(parts, weight)


def random_map(seed, style=None):
    """A picture, its land, where the picture shows that, and words on how it was made."""
    rng = np.random.default_rng(seed)
    style, width = style or rng.choice(STYLES), int(rng.choice([480, 640, 900]))
    height = coast(rng, (round(width / rng.choice([2, 2, 1.78, 1.5])), width))
    regions, colours = painted(rng, style, height)
    pixels, ink, said = np.array(colours)[regions], one_of(rng, INKS), [style]

    shown = np.ones(height.shape, bool)

    def sometimes(chance, what):
        said.extend([what] * (happens := rng.random() < chance))
        return happens

    if sometimes(1 if style == "pen" else 0.5, "outlined"):
        parts = regions if style == "political" else height > 0
        weight = int(rng.integers(2, 3 + width // 200))
        pixels[edges(parts, weight)] = ink
        # An outline in nearly the colour of one side can't be told from that side.
        if any(abs(ink - colour).max() < 80 for colour in colours):
            shown &= ~edges(height > 0, weight)
    if sometimes(0.15, "graticule"):
        pixels[20 :: len(pixels) // 6], pixels[:, 20 :: width // 12] = 2 * [
            0.5 * (ink + colours[0])
        ]
    picture = Image.fromarray(pixels.astype(np.uint8))
    if sometimes(0.4, "margin"):
        left, top, right, bottom = (rng.uniform(0.02, 0.1, 4) * width).astype(int)
        size = left + picture.width + right, top + picture.height + bottom
        paper = one_of(rng, PAPERS)
        page = Image.new("RGB", size, tuple(paper.astype(int)))
        is_alike = min(abs(paper - colour).max() for colour in colours) < 45
        if is_alike or sometimes(0.5, "frame"):
            box = left - 3, top - 3, size[0] - right + 2, size[1] - bottom + 2
            ImageDraw.Draw(page).rectangle(box, tuple(ink.astype(int)))
        page.paste(picture, (left, top))
        picture = page
    if sometimes(0.3, "title"):
        place = picture.width * 0.4, 0
        ImageDraw.Draw(picture).text(
            place, "The World", tuple(ink.astype(int)), font_size=width / 50
        )
    if sometimes(0.4, "blurred"):
        picture = picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.5, 1.2)))
    pixels = np.array(picture, float)
    if sometimes(0.3, "stained"):
        stains = sum(smooth_noise(rng, pixels.shape[:2], n) for n in (4, 16, 64))
        pixels *= 1 + rng.uniform(0.005, 0.025) * stains[..., None]
    if sometimes(0.25, "photographed"):
        y, x = (np.linspace(0, 1, n) - rng.random() for n in pixels.shape[:2])
        pixels *= 0.9 * np.exp(-rng.uniform(0.2, 0.6) * (y[:, None] ** 2 + x**2))[..., None]
        pixels += rng.normal(0, rng.uniform(1, 6), pixels.shape)
    picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    if sometimes(0.5, "jpeg"):
        picture.save(file := BytesIO(), "JPEG", quality=int(rng.integers(25, 95)))
        picture = Image.open(file)
    return picture, height > 0, shown, ", ".join(said)
