"""Draw the pictures of docs/moons.md: python tools/bodies.py"""

from pathlib import Path

import numpy as np
from PIL import Image

import worldgen
from worldgen.sphere.geometry import to_lat_lon
from worldgen.surface.barren import overprint_of

IMAGES = Path(__file__).parents[1] / "docs/images"
SEEDS = {"moon": 24, "mars": 2, "venus": 1, "mercury": 1, "ice_moon": 1, "lava": 1}
SIDE = 600


def save(pictures: list[Image.Image], name: str) -> None:
    """Three to a row."""
    arrays = [np.asarray(picture.convert("RGB")) for picture in pictures]
    rows = [np.hstack(arrays[first : first + 3]) for first in range(0, len(arrays), 3)]
    Image.fromarray(np.vstack(rows)).save(IMAGES / name, quality=85, method=6)


def globe_of(world: worldgen.World) -> Image.Image:
    """Turned so that a giant volcano, if there is one, stands in the evening light."""
    elevation = world["elevation"]
    if elevation.max() < 22_000:
        return worldgen.render_globe(world, size=2 * SIDE)
    lat, lon = (float(world[name].flat[elevation.argmax()]) for name in ("lat", "lon"))
    return worldgen.render_globe(world, size=2 * SIDE, lat=min(max(lat, -20), 20), lon=lon - 28)


def close_up(world: worldgen.World, size_km: float, crater_km: float) -> Image.Image:
    """Centred on one of the youngest craters of about this width."""
    found = overprint_of(world).craters.listed(crater_km)
    fitting = np.flatnonzero(found.diameter_km < 1.3 * crater_km)
    lat, lon = map(float, to_lat_lon(found.points[:, fitting[found.age_gyr[fitting].argsort()[0]]]))
    return worldgen.render_map(world, "satellite", lat=lat, lon=lon, size_km=size_km, width=SIDE)


if __name__ == "__main__":
    worlds = {name: worldgen.generate(name, seed=seed) for name, seed in SEEDS.items()}
    globes = [globe_of(world) for world in worlds.values()]
    save([globe.reduce(2) for globe in globes], "bodies.webp")
    moon = worlds["moon"]
    soil = worldgen.render_map(moon, "satellite", lat=10, lon=-20, size_km=1, width=SIDE)
    save([close_up(moon, 300, 80), close_up(moon, 20, 10), soil], "craters.webp")
